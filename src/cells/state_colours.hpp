#pragma once

// The colours of states, which the program's pictures and Python's share.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "tilelife/export.hpp"
#include "tilelife/rule.hpp"

namespace tilelife::detail {

/// 0xRRGGBB.
using Colour = std::uint32_t;
inline constexpr Colour kWhite = 0xFFFFFF;

TILELIFE_API Colour blend(Colour from, Colour to, std::size_t step, std::size_t steps);

/// One for each state: the rule's own, if it has any. Otherwise state 0 is white, or black if
/// `inverted`. A lone live state is the opposite, and several have colours that show on both.
TILELIFE_API std::vector<Colour> state_colours(const Rule& rule, bool inverted);

}  // namespace tilelife::detail
