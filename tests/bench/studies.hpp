#pragma once

#include <string_view>

#include "tilelife/bench.hpp"

namespace tilelife::test {

inline BenchOptions quick() {
  return BenchOptions().set_generations(6).set_repeats(2).set_engine_options(
      Options().set_max_memory(16 << 20));
}

inline bool mentions(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

}  // namespace tilelife::test
