#pragma once

#include <memory>

#include "core/cell_set.hpp"

namespace tilelife::detail {

/// `cells` moved by (dx, dy), without a copy. Errors: limit if a live cell would leave the plane.
std::shared_ptr<const CellSet> move_cells(std::shared_ptr<const CellSet> cells, Int128 dx,
                                          Int128 dy);

}  // namespace tilelife::detail
