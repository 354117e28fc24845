#pragma once

#include "tilelife/rule.hpp"

namespace tilelife::detail {

/// A rule in terms of live neighbours: bit n says what happens to a cell that has n of them.
struct Totalistic {
  unsigned birth = 0;
  unsigned survival = 0;

  friend constexpr bool operator==(Totalistic, Totalistic) = default;
};

inline constexpr Totalistic kLife{.birth = 0b1000, .survival = 0b1100};

Totalistic totalistic(const Rule& rule) noexcept;

}  // namespace tilelife::detail
