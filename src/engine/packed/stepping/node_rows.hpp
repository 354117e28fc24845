#pragma once

#include <cstdint>
#include <vector>

#include "base/function_ref.hpp"
#include "engine/bands.hpp"
#include "engine/packed/board/folded_board.hpp"
#include "platform/hardware.hpp"

namespace tilelife::detail {

/// Names the rows that each NUMA node's threads step. There are none unless the pinned threads have
/// one tile each, and lie on several nodes.
void for_each_node(Band rows, std::int64_t tiles, const std::vector<Processor>& threads,
                   FunctionRef<void(Band rows, unsigned node)> action);

/// Binds a new board's pages to those nodes.
void move_to_nodes(const FoldedBoard& board, std::int64_t tiles,
                   const std::vector<Processor>& threads);

}  // namespace tilelife::detail
