#include "engine/packed/node_rows.hpp"

#include <numeric>

namespace tilelife::detail {

unsigned threads_per_node(const std::vector<Processor>& threads) noexcept {
  std::size_t divisor = 0;
  for (std::size_t i = 1; i < threads.size(); ++i) {
    if (threads[i].node != threads[i - 1].node)
      divisor = std::gcd(std::gcd(divisor, i), threads.size());
  }
  return static_cast<unsigned>(divisor);
}

void for_each_node(const Tiling& tiling, const std::vector<Processor>& threads,
                   FunctionRef<void(const Rect& rows, unsigned node)> action) {
  if (tiling.task_count() != threads.size()) return;
  for (std::size_t first = 0, last = 0; last < threads.size(); ++last) {
    if (last + 1 < threads.size() && threads[last + 1].node == threads[last].node) continue;
    action(tiling.region(first).cells.hull(tiling.region(last).cells), threads[last].node);
    first = last + 1;
  }
}

}  // namespace tilelife::detail
