#pragma once

#include <bit>
#include <optional>

#include "rule/rule_table.hpp"

namespace tilelife::detail {

/// A rule in terms of live neighbours: bit n says what happens to a cell that has n of them.
struct Totalistic {
  unsigned birth = 0;
  unsigned survival = 0;

  [[nodiscard]] constexpr bool next_state(unsigned cells, unsigned neighbours) const noexcept {
    const unsigned counts = (cells & around::kCentre) != 0 ? survival : birth;
    return (counts >> std::popcount(cells & neighbours) & 1U) != 0;
  }

  friend constexpr bool operator==(Totalistic, Totalistic) = default;
};

inline constexpr Totalistic kLife{.birth = 0b1000, .survival = 0b1100};

/// Nothing unless the rule just counts how many of `neighbours` are alive.
std::optional<Totalistic> as_totalistic(const Rule& rule, unsigned neighbours) noexcept;

}  // namespace tilelife::detail
