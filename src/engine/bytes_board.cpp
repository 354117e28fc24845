#include "engine/byte_array_board.hpp"
#include "engine/byte_tiles.hpp"

namespace tilelife::detail {
namespace {

class BytesBoard final : public ByteArrayBoard {
 public:
  BytesBoard(Context& context, const Rect& board, const CellSet& cells)
      : ByteArrayBoard(context, board, cells, /*two_copies=*/!context.options.in_place()),
        in_place_(context.options.in_place()),
        stepping_(context, board, in_place_) {
    if (in_place_) {
      const Uint128 bytes = stepping_.in_place_scratch_bytes();
      context.cap.require(Uint128(board.right) * board.bottom + bytes,
                          "the board with its scratch");
      scratch_ = Buffer(static_cast<std::size_t>(bytes));
    }
    // By the threads that will step each tile, so that its pages are near them.
    const Blocks& tiles = stepping_.tiles();
    context.executor.run_with_affinity(
        tiles.count(), [&](std::size_t task, unsigned /*slot*/) { paint(cells, tiles[task]); });
  }

  std::uint64_t advance(std::uint64_t /*remaining*/, StopToken stop) override {
    if (in_place_) {
      stepping_.step_in_place(front(), scratch_.data());
      return 1;
    }
    if (!stepping_.step(front(), back(), stop)) return 0;
    swap_buffers();
    return 1;
  }

  [[nodiscard]] unsigned threads() const noexcept override { return stepping_.threads(); }

 private:
  bool in_place_;
  ByteTiles stepping_;
  Buffer scratch_;
};

}  // namespace

std::unique_ptr<Board> make_bytes_board(Context& context, const Rect& board, const CellSet& cells) {
  return std::make_unique<BytesBoard>(context, board, cells);
}

}  // namespace tilelife::detail
