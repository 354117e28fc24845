#pragma once

// Advancing one tile by several generations.
//
// A tile is copied into scratch together with a halo as deep as the pass. Nothing is known beyond
// the halo, so each generation spoils one more ring of it, and the last leaves exactly the tile.
// Such tiles need nothing from each other during a pass. Linked tiles have no halo above or below,
// and take the rows that the next tile has computed instead; see sliced_tile.cpp.

#include <cstddef>
#include <cstdint>

#include "engine/packed/surface.hpp"

namespace tilelife::detail {

/// What lies beyond the board, as far as tiles are concerned.
struct Edges {
  bool has_halo = false;  ///< Cells that can be read. Otherwise all is dead there.

  /// Whether those cells are the opposite edge's, with no twist, so that a kernel can wrap round.
  bool wraps_x = false;
  bool wraps_y = false;

  static constexpr Edges of_torus_if(bool torus) noexcept { return {torus, torus, torus}; }
  friend bool operator==(const Edges&, const Edges&) = default;
};

struct Tile {
  Rect cells;

  /// The cells that a pass may read: `cells` with their halo. It stops at a dead edge, and has no
  /// halo in a direction in which the kernel itself wraps round the torus.
  Rect with_halo;

  /// For the sliced layout, how many segments lie side by side, from with_halo.left on.
  int segments_across = 0;
};

/// Told of cells that a pass has finished, in absolute coordinates, and of their generation. It is
/// called every few microseconds from each thread.
using RowsObserver = FunctionRef<void(const Rect& area, std::uint64_t generation)>;

/// Where a pass lies in space and time.
struct PassPosition {
  Point origin;                  ///< Of the surfaces' cell (0, 0).
  std::uint64_t generation = 0;  ///< That of the cells before the pass.
  const RowsObserver* observer = nullptr;

  void report(const Rect& area, std::uint64_t generations) const noexcept {
    if (observer != nullptr) (*observer)(area.moved(origin.x, origin.y), generation + generations);
  }
};

/// What all the tiles of a pass have in common.
struct Pass {
  void write(const Rect& area, BitRows rows) const noexcept {
    to.write(area, rows);
    position.report(area, static_cast<std::uint64_t>(generations));
  }

  const Kernels& kernels;
  const KernelRule& rule;
  Rect board;
  PassPosition position;
  Edges edges;
  std::int64_t generations;
  const Surface& from;
  Surface& to;  ///< The same as `from` to step in place.
  bool prefetch;
};

// These two read tile.with_halo from `source`, and write tile.cells to pass.to.

void advance_sliced_tile(const Pass& pass, const Tile& tile, const CellSource& source,
                         std::uint8_t* scratch) noexcept;
void advance_narrow_tile(const Pass& pass, const Tile& tile, const CellSource& source,
                         std::uint8_t* scratch) noexcept;

/// One of the tiles into which a whole strip is cut from top to bottom, when they are linked.
struct Link {
  std::int64_t index;
  std::int64_t count;

  /// Each tile has its own scratch, which it needs from its first round to its last.
  std::uint8_t* scratch;
  const std::uint8_t* next_scratch;  ///< That of the tile below, or for the last the first's.
};

/// Does one round of a linked tile's work. The next tile must have done all but the round before.
void advance_linked_tile(const Pass& pass, const Tile& strip, const Link& link, std::int64_t round,
                         const CellSource& source) noexcept;
std::int64_t count_linked_rounds(const Pass& pass, const Tile& strip, std::int64_t tiles) noexcept;

/// Scratch for tiles of up to `height` rows, and passes of up to `depth` generations.
std::size_t sliced_scratch_bytes(std::int64_t height, std::int64_t depth) noexcept;

/// Scratch for tiles of up to this size, halo included.
std::size_t narrow_scratch_bytes(std::int64_t width, std::int64_t height,
                                 std::size_t lanes) noexcept;

}  // namespace tilelife::detail
