#pragma once

#include <cstdint>

#include "engine/backend.hpp"

namespace tilelife::detail {

// As in Universe, for every engine.

void count_blocks(const Context& context, const Backend& cells, Point origin, std::uint64_t side,
                  CellView out);

/// The view is valid, has cells, and lies on the board.
void count_neighbours(const Context& context, const Backend& cells, Point origin, CellView out);

}  // namespace tilelife::detail
