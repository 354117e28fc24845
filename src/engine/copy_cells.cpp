#include "engine/copy_cells.hpp"

#include "engine/blocks.hpp"

namespace tilelife::detail {

std::shared_ptr<Bitmap> copy_to_bitmap(const Context& context, const CellSet& cells,
                                       Uint128 held_bytes) {
  const Rect board = cells.extent();
  context.cap.require(held_bytes + Bitmap::bytes_needed(board.right, board.bottom),
                      "the board with a snapshot of it");
  auto bitmap = std::make_shared<Bitmap>(board.right, board.bottom);
  const Blocks blocks = Blocks::for_scanning(board);
  context.executor.run(blocks.count(),
                       [&](std::size_t i, unsigned /*slot*/) { bitmap->paint(cells, blocks[i]); });
  return bitmap;
}

}  // namespace tilelife::detail
