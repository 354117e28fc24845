#pragma once

// Advancing one tile by several generations.
//
// A tile is copied into scratch together with a halo as deep as the pass. Nothing is known beyond
// the halo, so each generation spoils one more ring of it, and the last leaves exactly the tile.
// Tiles therefore need nothing from each other during a pass.

#include <cstddef>
#include <cstdint>

#include "engine/surface.hpp"

namespace tilelife::detail {

struct Tile {
  Rect cells;

  /// The cells that a pass may read: `cells` with their halo. It stops at a dead edge, and has no
  /// halo in a direction in which the kernel itself wraps round the torus.
  Rect reach;

  /// For the sliced layout, how many segments lie side by side, from reach.left on.
  int segments_across = 0;
};

/// What all the tiles of a pass have in common.
struct Pass {
  const Kernels& kernels;
  const KernelRule& rule;
  Rect board;
  bool torus;
  std::int64_t generations;
  const Surface& from;
  Surface& to;  ///< The same as `from` to step in place.
  bool prefetch;
};

// These two read tile.reach from `source`, and write tile.cells to pass.to.

void advance_sliced_tile(const Pass& pass, const Tile& tile, const CellSource& source,
                         std::uint8_t* scratch) noexcept;
void advance_narrow_tile(const Pass& pass, const Tile& tile, const CellSource& source,
                         std::uint8_t* scratch) noexcept;

/// Scratch for tiles of up to `height` rows, and passes of up to `depth` generations.
std::size_t sliced_scratch_bytes(std::int64_t height, std::int64_t depth) noexcept;

/// Scratch for tiles whose reach is up to this size.
std::size_t narrow_scratch_bytes(std::int64_t width, std::int64_t height,
                                 std::size_t lanes) noexcept;

}  // namespace tilelife::detail
