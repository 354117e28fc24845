#pragma once

// Copying between stored cells and a caller's array, with the vector kernels.

#include "cells/cell_set.hpp"
#include "cells/states.hpp"
#include "engine/surface.hpp"
#include "parallel/executor.hpp"

namespace tilelife::detail {

/// As read_cells. With a null executor, it stays on the calling thread.
void copy_to_array(const Kernels& kernels, const Executor* executor, const CellSet& cells,
                   Point origin, CellView out);

/// The cells of a valid array, whose elements are states if there are more than two.
/// Errors: limit past the default memory cap.
SharedCells copy_of_array(const Kernels& kernels, ConstCellView cells, unsigned states);

}  // namespace tilelife::detail
