#pragma once

// One target for each parser that the project wrote. libFuzzer drives them in fuzzer.cpp, and
// replay_test.cpp gives them the inputs that are kept.

#include <span>
#include <string_view>

namespace tilelife::test {

struct FuzzTarget {
  std::string_view name;

  /// Returns whether the parser accepted the bytes. Throws std::logic_error if it misbehaved.
  bool (*run)(std::string_view bytes);
};

std::span<const FuzzTarget> fuzz_targets();

}  // namespace tilelife::test
