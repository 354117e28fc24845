#pragma once

// Course material often gives a board's size above its rows, and the order of the two numbers
// varies.

#include <optional>
#include <string_view>

#include "tilelife/geometry.hpp"

namespace tilelife::detail {

/// Removes `20 30`, `20x30`, the two numbers on lines of their own, or the side of a square.
std::optional<Size> cut_stated_size(std::string_view& text);

/// Errors: bad_input if `text`, which follows any size, starts with numbers that are no row.
void refuse_stray_numbers(std::string_view text);

/// Errors: bad_input unless `found` is the stated size, in either order.
void require_stated_size(Size stated, Size found);

}  // namespace tilelife::detail
