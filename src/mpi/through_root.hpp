#pragma once

// The formats that only one process can read or write. All here is collective.

#include "mpi/split_board.hpp"

namespace tilelife::detail::mpi {

/// All of the board but its cells. Not collective.
Pattern world_of(const SplitBoard& board);

/// All that a file holds of rank 0's pattern, but its cells.
Pattern broadcast_world(const Communicator& ranks, const Pattern& pattern);

/// Places the cells of rank 0's pattern on a dead board.
void scatter_cells(SplitBoard& board, const Pattern& pattern);

/// Calls `use` on rank 0 with the whole board as a pattern. Its cells stay with their owners, who
/// hand out a few rows at a time until `use` returns.
void lend_to_root(const SplitBoard& board, FunctionRef<void(const Pattern&)> use);

}  // namespace tilelife::detail::mpi
