#pragma once

#include "core/cell_set.hpp"

namespace tilelife::detail {

/// As Pattern::densities.
void read_densities(const CellSet& cells, Point origin, int log2_scale, CellView out);

}  // namespace tilelife::detail
