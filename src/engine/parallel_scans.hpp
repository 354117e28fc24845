#pragma once

// Work on every cell of a board from (0, 0), on the context's threads.

#include <memory>

#include "cells/bitmap.hpp"
#include "engine/context.hpp"

namespace tilelife::detail {

Uint128 scan_population(const Context& context, const CellSet& board);
Rect scan_bounds(const Context& context, const CellSet& board);
std::uint64_t scan_digest(const Context& context, const CellSet& board);

/// `held_bytes`, which the caller already has, count towards the memory cap.
std::shared_ptr<Bitmap> copy_to_bitmap(const Context& context, const CellSet& board,
                                       Uint128 held_bytes);

}  // namespace tilelife::detail
