#pragma once

#include <cstdint>
#include <vector>

#include "base/integers.hpp"
#include "tilelife/export.hpp"
#include "tilelife/pattern.hpp"

namespace tilelife::detail {

/// For pictures: the commonest live state in each of some blocks, row after row, or 0 where there
/// is no life. A block has 2^log2_scale cells a side, and block (0, 0) starts at the cell (0, 0).
/// Errors: those of for_each_state_word.
TILELIFE_API std::vector<std::uint8_t> commonest_states(const Pattern& pattern, int log2_scale,
                                                        Int128 first_column, Int128 first_row,
                                                        Size blocks);

}  // namespace tilelife::detail
