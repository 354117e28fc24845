#pragma once

// Keeping each pinned thread's rows on its own NUMA node.

#include <vector>

#include "engine/packed/tiling.hpp"
#include "platform/hardware.hpp"

namespace tilelife::detail {

/// The greatest number that divides each node's count of threads; 0 if all are on one node.
unsigned threads_per_node(const std::vector<Processor>& threads) noexcept;

/// Calls `action(rows, node)` for each node's whole rows, if each of the threads has one task.
void for_each_node(const Tiling& tiling, const std::vector<Processor>& threads,
                   FunctionRef<void(const Rect& rows, unsigned node)> action);

}  // namespace tilelife::detail
