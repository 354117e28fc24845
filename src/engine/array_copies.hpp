#pragma once

// Copying between stored cells and a caller's array, with the vector kernels.

#include <cstdint>

#include "cells/cell_set.hpp"
#include "engine/surface.hpp"
#include "parallel/executor.hpp"

namespace tilelife::detail {

// With a null executor, these stay on the calling thread.

/// As read_cells.
void copy_to_array(const Kernels& kernels, const Executor* executor, const CellSet& cells,
                   Point origin, CellView out);

/// The view is valid, and the rows of bits are whole words.
void copy_to_bits(const Kernels& kernels, const Executor* executor, ConstCellView cells,
                  BitRows to);

}  // namespace tilelife::detail
