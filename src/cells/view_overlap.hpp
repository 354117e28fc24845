#pragma once

#include "tilelife/cell_view.hpp"

namespace tilelife::detail {

/// Whether two valid views with cells have a byte in common. Views that only interleave, such as
/// the two halves of each row or two channels of an image, do not.
bool views_overlap(ConstCellView a, ConstCellView b) noexcept;

}  // namespace tilelife::detail
