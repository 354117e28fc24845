#pragma once

#include <algorithm>
#include <cstdint>

namespace tilelife::detail {

/// Covers `generations` with calls of `advance(step)`, or with one call if `step` is 0.
template <class Advance>
void in_steps(std::uint64_t generations, std::uint64_t step, const Advance& advance) {
  while (generations != 0) {
    const std::uint64_t now = step == 0 ? generations : std::min(step, generations);
    advance(now);
    generations -= now;
  }
}

}  // namespace tilelife::detail
