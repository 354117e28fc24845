// The reference on a bounded board. Every other engine is judged by it, so it is written to be
// checked by eye, and shares no stepping or edge code with them.

#include "engine/byte_array_board.hpp"

namespace tilelife::detail {
namespace {

class ReferenceBoard final : public ByteArrayBoard {
 public:
  ReferenceBoard(Context& context, const Rect& board, const CellSet& cells)
      : ByteArrayBoard(context, board, cells, /*two_copies=*/true) {
    paint(cells, board);
  }

  std::uint64_t advance(std::uint64_t /*remaining*/, StopToken stop) override {
    const std::int64_t width = board().right;
    const std::int64_t height = board().bottom;
    const bool torus = context().torus;
    const Rule rule = context().rule;
    const auto* const cells = static_cast<const std::uint8_t*>(front().data());
    auto* const next = static_cast<std::uint8_t*>(back().data());

    const auto cell = [&](std::int64_t x, std::int64_t y) -> unsigned {
      if (x >= 0 && x < width && y >= 0 && y < height) return cells[y * width + x];
      return torus ? cells[(y + height) % height * width + (x + width) % width] : 0;
    };

    for (std::int64_t y = 0; y < height; ++y) {
      if (stop.requested()) return 0;
      for (std::int64_t x = 0; x < width; ++x) {
        unsigned neighbourhood = 0;
        for (int dy = -1; dy <= 1; ++dy) {
          for (int dx = -1; dx <= 1; ++dx)
            neighbourhood = neighbourhood << 1 | cell(x + dx, y + dy);
        }
        next[y * width + x] = rule.next_state(neighbourhood) ? 1 : 0;
      }
    }
    swap_buffers();
    return 1;
  }
};

}  // namespace

std::unique_ptr<Board> make_reference_board(Context& context, const Rect& board,
                                            const CellSet& cells) {
  return std::make_unique<ReferenceBoard>(context, board, cells);
}

}  // namespace tilelife::detail
