#pragma once

// Copying between stored cells and a caller's array, with the vector kernels.

#include "cells/cell_set.hpp"
#include "engine/surface.hpp"
#include "parallel/executor.hpp"

namespace tilelife::detail {

/// As read_cells. With a null executor, it stays on the calling thread.
void copy_to_array(const Kernels& kernels, const Executor* executor, const CellSet& cells,
                   Point origin, CellView out);

}  // namespace tilelife::detail
