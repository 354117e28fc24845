#include "engine/sparse/across_edges.hpp"

#include <algorithm>
#include <optional>

#include "topology/edges.hpp"

namespace tilelife::detail {
namespace {

/// How many positions from `at` on show adjacent cells of one tile, on an axis of this length.
std::int64_t unbroken_run(std::int64_t at, std::uint64_t length) {
  const auto side = static_cast<std::int64_t>(length);
  const std::int64_t seen = side == 0 ? at : floor_mod(at, side);
  const std::int64_t to_tile_end = TileCells::kSide - floor_mod(seen, TileCells::kSide);
  return side == 0 ? to_tile_end : std::min(to_tile_end, side - seen);
}

/// Calls visit(positions off the board, the cell that the first of them shows). Each piece shows a
/// rectangle of one tile.
template <class Visit>
void for_each_piece_across(const Topology& topology, const SparseTile& tile, const Visit& visit) {
  if (topology.boundary() == Boundary::dead) return;
  const Rect board = within_edges(topology);
  const std::int64_t depth = deepest_pass(topology);
  const Rect view = tile.area().intersection(board).grown(depth, depth);
  if (is_twisted(topology)) {
    for (std::int64_t y = view.top; y < view.bottom; ++y) {
      for (std::int64_t x = view.left; x < view.right; ++x) {
        if (board.contains(Point{x, y})) {
          x = board.right - 1;
        } else if (const std::optional<Point> seen = cell_seen_at(topology, {x, y})) {
          visit(Rect{x, y, x + 1, y + 1}, *seen);
        }
      }
    }
    return;
  }
  for (Rect piece = view; piece.top < view.bottom; piece.top = piece.bottom) {
    piece.bottom = std::min(view.bottom, piece.top + unbroken_run(piece.top, topology.height()));
    for (piece.left = view.left; piece.left < view.right; piece.left = piece.right) {
      piece.right = std::min(view.right, piece.left + unbroken_run(piece.left, topology.width()));
      if (board.contains(piece)) continue;
      visit(piece, Point{topology.width() == 0 ? piece.left : floor_mod(piece.left, board.right),
                         topology.height() == 0 ? piece.top : floor_mod(piece.top, board.bottom)});
    }
  }
}

}  // namespace

Rect within_edges(const Topology& topology) noexcept {
  constexpr std::int64_t kRoom = 1024;
  return cells_of(topology).grown(topology.width() == 0 ? kRoom : 0,
                                  topology.height() == 0 ? kRoom : 0);
}

unsigned deepest_pass(const Topology& topology) noexcept {
  return is_twisted(topology) ? 1 : TileCells::kHalo;
}

void for_each_place_across(const Topology& topology, const SparseTile& tile,
                           FunctionRef<void(Point place)> visit) {
  std::optional<Point> last;
  for_each_piece_across(topology, tile, [&](const Rect& /*piece*/, Point seen) {
    if (last != place_of(seen)) visit(*(last = place_of(seen)));
  });
}

EdgeCells edge_cells_of(const Topology& topology, const TileMap& tiles,
                        const SparseTile& tile) noexcept {
  const Rect padded = tile.area().grown(TileCells::kHalo, TileCells::kHalo);
  const auto columns_of = [&](const Rect& piece) {
    return low_bits(static_cast<std::size_t>(piece.width())) << (piece.left - padded.left);
  };
  EdgeCells edges{.board = {}, .seen = {}, .walls = topology.boundary() == Boundary::dead};
  const Rect inside = padded.intersection(within_edges(topology));
  std::fill_n(edges.board.rows.begin() + (inside.top - padded.top), inside.height(),
              columns_of(inside));

  const SparseTile* source = &tile;
  Point place = tile.place;
  for_each_piece_across(topology, tile, [&](const Rect& piece, Point seen) {
    if (place != place_of(seen)) source = &tiles[tiles.find(place = place_of(seen))];
    const std::int64_t skipped = TileCells::kHalo + floor_mod(seen.x, TileCells::kSide);
    const std::uint64_t* from =
        source->cells[tiles.front()].rows.data() + floor_mod(seen.y, TileCells::kSide);
    std::uint64_t* to = edges.seen.rows.data() + (piece.top - padded.top);
    for (std::int64_t y = piece.top; y < piece.bottom; ++y) {
      *to++ |= *from++ >> skipped << (piece.left - padded.left) & columns_of(piece);
    }
  });
  return edges;
}

}  // namespace tilelife::detail
