#include "cells/soup.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/bits.hpp"
#include "base/split_mix.hpp"

namespace tilelife::detail {

Soup::Soup(std::int64_t width, std::int64_t height, double density, std::uint64_t seed) noexcept
    : extent_{0, 0, width, height},
      full_(density >= 1),
      threshold_(full_ ? 0 : static_cast<std::uint64_t>(std::ldexp(density, 64))),
      seed_key_(split_mix(seed, 0)) {}

// Each cell has a 64-bit random number and is alive if that is below the threshold. Draw i holds
// binary digit i, from the top, of 64 cells' numbers. Each digit settles half the cells that are
// still tied with the threshold, so about eight draws settle the word, at any density.
std::uint64_t Soup::word(std::uint64_t key) const noexcept {
  if (full_) return ~std::uint64_t{0};
  std::uint64_t alive = 0;
  std::uint64_t tied = ~std::uint64_t{0};
  std::uint64_t index = 0;
  for (std::uint64_t rest = threshold_; rest != 0 && tied != 0;) {
    // Four digits between tests, because the end of this loop cannot be predicted.
    for (int i = 0; i < 4; ++i, ++index, rest <<= 1) {
      const std::uint64_t threshold_digit = 0 - (rest >> 63);
      const std::uint64_t settled = tied & (split_mix(key, index) ^ threshold_digit);
      alive |= settled & threshold_digit;
      tied ^= settled;
    }
  }
  return alive;
}

void Soup::visit(const Rect& window, SpanVisitor visitor) const {
  const Rect part = window.intersection(extent_);
  if (part.empty()) return;
  const auto width = static_cast<std::uint64_t>(extent_.right);
  const std::uint64_t end = ceil_div(static_cast<std::uint64_t>(part.right), 64);
  std::array<std::uint64_t, 256> words;
  for (std::int64_t y = part.top; y < part.bottom; ++y) {
    const std::uint64_t row_key = split_mix(seed_key_, static_cast<std::uint64_t>(y));
    for (auto first = static_cast<std::uint64_t>(part.left / 64); first < end;
         first += words.size()) {
      const std::size_t count = std::min<std::uint64_t>(words.size(), end - first);
      for (std::size_t i = 0; i < count; ++i) words[i] = word(split_mix(row_key, first + i));
      words[count - 1] &= low_bits(width - 64 * (first + count - 1));
      visitor({static_cast<std::int64_t>(64 * first), y, {words.data(), count}});
    }
  }
}

}  // namespace tilelife::detail
