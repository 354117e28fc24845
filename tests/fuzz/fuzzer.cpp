// libFuzzer's entry points. `--target=NAME` picks the parser; with none, the names are listed.

#include <cstdint>
#include <cstdlib>
#include <iostream>

#include "fuzz/targets.hpp"

namespace {

const tilelife::test::FuzzTarget* chosen_target = nullptr;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer chose the names.

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  for (const auto& target : tilelife::test::fuzz_targets()) {
    for (const char* const argument : std::span(*argv, static_cast<std::size_t>(*argc))) {
      if (argument == "--target=" + std::string(target.name)) chosen_target = &target;
    }
  }
  if (chosen_target != nullptr) return 0;
  for (const auto& target : tilelife::test::fuzz_targets()) std::cout << target.name << '\n';
  std::cout.flush();
  std::_Exit(*argc == 1 ? 0 : 2);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen_target->run({reinterpret_cast<const char*>(data), size});
  return 0;
}

// NOLINTEND(readability-identifier-naming)
