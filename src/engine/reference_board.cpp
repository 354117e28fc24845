// The reference on a bounded board. Every other engine is judged by it, so it is written to be
// checked by eye, and shares no stepping or edge code with them.

#include <algorithm>
#include <optional>

#include "engine/byte_array_board.hpp"

namespace tilelife::detail {
namespace {

/// The cell seen at a position one step outside the board; nothing if that is dead.
std::optional<Point> seen_outside(const Topology& topology, std::int64_t x, std::int64_t y) {
  const auto w = static_cast<std::int64_t>(topology.width());
  const auto h = static_cast<std::int64_t>(topology.height());
  const bool left = x < 0;
  const bool right = x == w;
  const bool above = y < 0;
  const bool below = y == h;
  const Boundary boundary = topology.boundary();

  if (boundary == Boundary::dead) return std::nullopt;
  if ((boundary == Boundary::cross || boundary == Boundary::sphere) && (left || right) &&
      (above || below)) {
    return Point{std::clamp<std::int64_t>(x, 0, w - 1), std::clamp<std::int64_t>(y, 0, h - 1)};
  }
  if (boundary == Boundary::sphere) {
    if (above) return Point{0, x};
    if (below) return Point{w - 1, x};
    return Point{y, left ? 0 : w - 1};
  }
  const auto [across, down] = joins_of(topology);
  if (above) x = across.mirrored ? w - 1 - across.shift - x : x - across.shift;
  if (below) x = across.mirrored ? w - 1 - across.shift - x : x + across.shift;
  if (left) y = down.mirrored ? h - 1 - down.shift - y : y - down.shift;
  if (right) y = down.mirrored ? h - 1 - down.shift - y : y + down.shift;
  return Point{floor_mod(x, w), floor_mod(y, h)};
}

class ReferenceBoard final : public ByteArrayBoard {
 public:
  ReferenceBoard(Context& context, const Rect& board, const CellSet& cells)
      : ByteArrayBoard(context, board, cells, /*two_copies=*/true) {
    paint(cells, board);
  }

  [[nodiscard]] Engine engine() const noexcept override { return Engine::reference; }

  std::uint64_t advance(std::uint64_t /*remaining*/, StopToken stop) override {
    const std::int64_t width = board().right;
    const std::int64_t height = board().bottom;
    const Topology topology = context().topology;
    const Rule rule = context().rule;
    const auto* const cells = static_cast<const std::uint8_t*>(front().data());
    auto* const next = static_cast<std::uint8_t*>(back().data());

    const auto cell = [&](std::int64_t x, std::int64_t y) -> unsigned {
      if (x >= 0 && x < width && y >= 0 && y < height) [[likely]] {
        return cells[y * width + x];
      }
      const std::optional<Point> seen = seen_outside(topology, x, y);
      return seen ? cells[seen->y * width + seen->x] : 0;
    };

    for (std::int64_t y = 0; y < height; ++y) {
      if (stop.requested()) return 0;
      for (std::int64_t x = 0; x < width; ++x) {
        unsigned neighbourhood = 0;
        // Left to itself, GCC keeps these loops and the reference takes twice as long.
#pragma GCC unroll 3
        for (int dy = -1; dy <= 1; ++dy) {
#pragma GCC unroll 3
          for (int dx = -1; dx <= 1; ++dx) {
            neighbourhood = neighbourhood << 1 | cell(x + dx, y + dy);
          }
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
