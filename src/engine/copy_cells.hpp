#pragma once

#include <memory>

#include "core/bitmap.hpp"
#include "engine/context.hpp"

namespace tilelife::detail {

/// The cells of a bounded board in a new bitmap, filled in parallel. `held_bytes`, which the caller
/// already has, count towards the memory cap.
std::shared_ptr<Bitmap> copy_to_bitmap(const Context& context, const CellSet& cells,
                                       Uint128 held_bytes);

}  // namespace tilelife::detail
