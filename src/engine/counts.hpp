#pragma once

// Numbers for a caller's other fields. The arguments and errors are those of Universe's members.

#include <cstdint>

#include "engine/backend.hpp"

namespace tilelife::detail {

void count_blocks(const Context& context, const CellSet& cells, Point origin, std::uint64_t side,
                  CellView out);

/// The view is valid and not empty, and its cells lie on the board.
void count_neighbours(const Context& context, const Backend& cells, Point origin, CellView out);

}  // namespace tilelife::detail
