#pragma once

#include <memory>

#include "core/cell_set.hpp"

namespace tilelife::detail {

/// The cells of `board` that are dead in `cells`, without a copy.
/// Errors: limit if the board would not fit in memory, because visiting it could take for ever.
std::shared_ptr<const CellSet> invert_cells(std::shared_ptr<const CellSet> cells, const Rect& board,
                                            const MemoryCap& cap);

}  // namespace tilelife::detail
