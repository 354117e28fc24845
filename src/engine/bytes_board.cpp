#include <vector>

#include "core/view_access.hpp"
#include "engine/byte_array_board.hpp"
#include "engine/byte_tiles.hpp"

namespace tilelife::detail {
namespace {

/// The next states of a board's outermost cells, which the tiles get wrong at twisted edges.
class OuterCells {
 public:
  OuterCells(const Context& context, const Rect& board) : context_(context), board_(board) {
    if (!is_twisted(context.topology)) return;
    next_.resize(static_cast<std::size_t>(2 * (board.right + board.bottom)));
  }

  void compute(ConstCellView cells) {
    for_each([&](Point cell, std::size_t index) {
      unsigned neighbourhood = 0;
      for (int i = 0; i < 9; ++i) {
        const Point at{cell.x + i % 3 - 1, cell.y + i / 3 - 1};
        const Point seen = board_.contains(at) ? at : *cell_seen_at(context_.topology, at);
        neighbourhood = neighbourhood << 1 | *address_of(cells, seen);
      }
      next_[index] = context_.rule.next_state(neighbourhood);
    });
  }

  void write(CellView cells) const {
    for_each(
        [&](Point cell, std::size_t index) { *address_of(cells, cell) = next_[index] ? 1 : 0; });
  }

 private:
  template <class Action>
  void for_each(const Action& action) const {
    if (next_.empty()) return;
    std::size_t index = 0;
    for (std::int64_t x = 0; x < board_.right; ++x) {
      for (const std::int64_t y : {board_.top, board_.bottom - 1}) action({x, y}, index++);
    }
    for (std::int64_t y = 0; y < board_.bottom; ++y) {
      for (const std::int64_t x : {board_.left, board_.right - 1}) action({x, y}, index++);
    }
  }

  const Context& context_;
  Rect board_;
  std::vector<bool> next_;
};

class BytesBoard final : public ByteArrayBoard {
 public:
  BytesBoard(Context& context, const Rect& board, const CellSet& cells)
      : ByteArrayBoard(context, board, cells, /*two_copies=*/!context.options.in_place()),
        in_place_(context.options.in_place()),
        stepping_(context, board, in_place_),
        outer_(context, board) {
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
    outer_.compute(front());
    if (in_place_) {
      stepping_.step_in_place(front(), scratch_.data());
    } else {
      if (!stepping_.step(front(), back(), stop)) return 0;
      swap_buffers();
    }
    outer_.write(front());
    return 1;
  }

  [[nodiscard]] Engine engine() const noexcept override { return Engine::bytes; }
  [[nodiscard]] unsigned threads() const noexcept override { return stepping_.threads(); }

 private:
  bool in_place_;
  ByteTiles stepping_;
  OuterCells outer_;
  Buffer scratch_;
};

}  // namespace

std::unique_ptr<Board> make_bytes_board(Context& context, const Rect& board, const CellSet& cells) {
  return std::make_unique<BytesBoard>(context, board, cells);
}

}  // namespace tilelife::detail
