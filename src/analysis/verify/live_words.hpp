#pragma once

#include <bit>
#include <compare>
#include <cstdint>
#include <vector>

#include "core/integers.hpp"
#include "core/rect.hpp"
#include "tilelife/pattern.hpp"

namespace tilelife::detail {

/// A pattern's live cells in one canonical form, whatever stores them: the aligned 64-cell words
/// that hold any, in reading order. Two of them compare by merging, and a cell is a binary search.
class LiveWords {
 public:
  struct Place {
    std::int64_t y;
    std::int64_t x;  // A multiple of 64.

    // NOLINTNEXTLINE(modernize-use-nullptr): the 0 is the compiler's own.
    friend auto operator<=>(const Place&, const Place&) = default;
  };
  struct Word {
    Place place;
    std::uint64_t bits;
  };

  /// Errors: limit past the default memory cap.
  explicit LiveWords(const Pattern& pattern);

  [[nodiscard]] const std::vector<Word>& words() const noexcept { return words_; }
  [[nodiscard]] Uint128 population() const noexcept { return population_; }
  [[nodiscard]] const Rect& bounds() const noexcept { return bounds_; }
  [[nodiscard]] bool contains(Point cell) const noexcept;

  /// Whether `test` holds for every live cell. It goes in reading order, and stops when it knows.
  template <class Test>
  [[nodiscard]] bool all_of(const Test& test) const {
    for (const auto& [place, bits] : words_) {
      for (std::uint64_t rest = bits; rest != 0; rest &= rest - 1) {
        if (!test(Point{place.x + std::countr_zero(rest), place.y})) return false;
      }
    }
    return true;
  }

 private:
  std::vector<Word> words_;
  Uint128 population_ = 0;
  Rect bounds_;
};

}  // namespace tilelife::detail
