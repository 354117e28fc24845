#include "engine/packed/stepping/node_rows.hpp"

#include <algorithm>

#include "engine/packed/stepping/scheduler.hpp"

namespace tilelife::detail {

void for_each_node(Band rows, std::int64_t tiles, const std::vector<Processor>& threads,
                   FunctionRef<void(Band rows, unsigned node)> action) {
  if (tiles != std::ssize(threads)) return;
  for (std::int64_t first = 0, last = 0; last < tiles; ++last) {
    if (last + 1 < tiles && threads[last + 1].node == threads[last].node) continue;
    if (last - first + 1 == tiles) return;
    action({rows.part(first, tiles).top, rows.part(last, tiles).bottom}, threads[last].node);
    first = last + 1;
  }
}

void move_to_nodes(const FoldedBoard& board, std::int64_t tiles,
                   const std::vector<Processor>& threads) {
  if (board.bytes_held() <= kHugePage) return;
  // A huge page goes to the node that has its first byte.
  const auto page_at = [&](std::int64_t row) {
    std::uint8_t* const first = board.row(row);
    return first + -reinterpret_cast<std::uintptr_t>(first) % kHugePage;
  };
  for_each_node(Tiling::tiled_rows(board.fold()), tiles, threads, [&](Band rows, unsigned node) {
    const auto bytes = static_cast<std::size_t>(page_at(rows.bottom) - page_at(rows.top));
    if (bytes != 0) Hardware::here().move_to_node(page_at(rows.top), bytes, node);
  });
}

}  // namespace tilelife::detail
