#include "engine/parallel_scans.hpp"

#include <functional>
#include <numeric>
#include <vector>

#include "cells/digest.hpp"
#include "cells/queries.hpp"
#include "engine/tile_grid.hpp"

namespace tilelife::detail {
namespace {

/// Measures tiles of the board and combines the results. T{} is the measure of nothing.
template <class T, class Measure, class Combine>
T scan(const Context& context, const CellSet& board, const Measure& measure, Combine combine) {
  const TileGrid tiles = TileGrid::for_scanning(board.extent());
  if (tiles.count() == 1) return measure(board, tiles[0]);
  std::vector<T> totals(context.executor.slots());
  context.executor.run(tiles.count(), [&](std::size_t i, unsigned slot) {
    totals[slot] = combine(totals[slot], measure(board, tiles[i]));
  });
  return std::accumulate(totals.begin(), totals.end(), T{}, combine);
}

}  // namespace

Uint128 scan_population(const Context& context, const CellSet& board) {
  const auto count = [&](const CellSet& cells, const Rect& tile) {
    return count_live(cells, tile, context.kernels.count_bits);
  };
  return scan<Uint128>(context, board, count, std::plus());
}

Rect scan_bounds(const Context& context, const CellSet& board) {
  return scan<Rect>(context, board, live_bounds, std::mem_fn(&Rect::hull));
}

std::uint64_t scan_digest(const Context& context, const CellSet& board) {
  return scan<std::uint64_t>(context, board, digest_of, add_digests);
}

std::shared_ptr<Bitmap> copy_to_bitmap(const Context& context, const CellSet& board,
                                       Uint128 held_bytes) {
  const Rect extent = board.extent();
  context.cap.require(held_bytes + Bitmap::bytes_needed(extent.right, extent.bottom),
                      "the board with a snapshot of it");
  auto bitmap = std::make_shared<Bitmap>(extent.right, extent.bottom);
  const TileGrid tiles = TileGrid::for_scanning(extent);
  context.executor.run(tiles.count(),
                       [&](std::size_t i, unsigned /*slot*/) { bitmap->paint(board, tiles[i]); });
  return bitmap;
}

}  // namespace tilelife::detail
