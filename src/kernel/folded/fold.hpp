#pragma once

// The layout of every packed board.
//
// A board is cut into as many patches as a vector has bits, and the patches are stacked: vector
// (x, y) holds cell (x, y) of every patch. A cell's neighbours are then the same bit of the vectors
// around it, so a generation is nothing but aligned loads, gates and stores.
//
//     a board in four patches         its stored rows, with four bits in a vector
//
//     a0 a1 a2 | b0 b1 b2             g  g   g   g   g
//     a3 a4 a5 | b3 b4 b5             g  v0  v1  v2  g       v0 = a0 b0 c0 d0
//     ---------+---------             g  v3  v4  v5  g
//     c0 c1 c2 | d0 d1 d2             g  g   g   g   g
//     c3 c4 c5 | d3 d4 d5
//
// Only the frame of ghost vectors knows that the patches touch. The ghost to the right of v2 is v0
// with each bit moved to the patch on its left. Where a side does not divide evenly, the later
// patches are one cell shorter, and their ghosts lie in the last column or row of vectors.
//
// A vector may hold the patches of several boards, down to one patch for each. With more than two
// states, a stored row has a plane for each of their bits, and each plane has its own ghosts.

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "base/rect.hpp"
#include "kernel/kernel_rule.hpp"

namespace tilelife::detail {

/// A vector's worth of bits, one for each patch. Patch n has bit n / lanes of word n % lanes, so
/// that a transposed square of 64 vectors has the patches' words in order.
using PatchBits = std::array<std::uint64_t, kMostLanes>;

constexpr bool have_common_patch(const PatchBits& a, const PatchBits& b) noexcept {
  std::uint64_t both = 0;
  for (std::size_t i = 0; i < a.size(); ++i) both |= a[i] & b[i];
  return both != 0;
}

/// One side of a board, cut into patches. The first `full` have `length` cells, and the others one
/// fewer. No patch is empty.
struct FoldAxis {
  constexpr FoldAxis(std::int64_t side, std::int64_t parts) noexcept
      : cells(side),
        patches(parts),
        length(ceil_div(side, parts)),
        full(side - parts * (length - 1)) {}

  [[nodiscard]] constexpr std::int64_t start_of(std::int64_t patch) const noexcept {
    return patch * (length - 1) + std::min(patch, full);
  }
  [[nodiscard]] constexpr std::int64_t patch_of(std::int64_t cell) const noexcept {
    return cell < full * length ? cell / length : (cell - full) / (length - 1);
  }

  friend constexpr bool operator==(const FoldAxis&, const FoldAxis&) = default;

  std::int64_t cells;
  std::int64_t patches;  ///< A power of two.
  std::int64_t length;
  std::int64_t full;
};

/// Gives each patch the bit of its neighbour on one side, or 0 at a dead edge. With the vector's
/// words in the order `source`, that is (words << left & from_left) | (words >> right &
/// from_right).
struct Hop {
  alignas(64) std::array<std::uint32_t, 2 * kMostLanes> source;  ///< Counts halves of words.
  PatchBits left;
  PatchBits from_left;
  PatchBits right;
  PatchBits from_right;
};

/// Where a fold keeps each cell.
///
/// The patches that lie side by side make a line. Board b has the lines from b * down.patches on,
/// and the patch in column c of line l has the number c * lines + l.
struct FoldPlaces {
  [[nodiscard]] Rect extent() const noexcept { return {0, 0, across.cells, down.cells}; }
  [[nodiscard]] std::int64_t vector_bytes() const noexcept {
    return static_cast<std::int64_t>(8 * lanes);
  }

  /// How many bits after the first of vector (0, 0) a patch's cell is. It may be a ghost.
  [[nodiscard]] std::int64_t bit_of(std::int64_t column, std::int64_t line,
                                    Point cell) const noexcept {
    const auto patch = static_cast<std::size_t>(column * lines + line);
    const std::size_t in_vector = 64 * (patch & (lanes - 1)) + (patch >> std::countr_zero(lanes));
    return 8 * (cell.y * pitch + cell.x * vector_bytes()) + static_cast<std::int64_t>(in_vector);
  }

  /// The same for a cell of a board.
  [[nodiscard]] std::int64_t bit_of(Point cell, std::int64_t board = 0) const noexcept {
    const std::int64_t column = across.patch_of(cell.x);
    const std::int64_t row = down.patch_of(cell.y);
    return bit_of(column, board * down.patches + row,
                  {cell.x - across.start_of(column), cell.y - down.start_of(row)});
  }

  FoldAxis across;
  FoldAxis down;
  std::int64_t lines;
  std::int64_t planes;
  std::int64_t plane_pitch;  ///< The bytes from one plane of a stored row to the next.
  std::int64_t pitch;        ///< The bytes from one stored row to the next.
  std::size_t lanes;
};

/// Which edges are joined straight across. The others are dead.
struct Wraps {
  bool sides = false;
  bool ends = false;

  friend constexpr bool operator==(Wraps, Wraps) = default;
};

/// A fold's places, and the constants that the kernels need.
struct Fold : FoldPlaces {
  /// The patches across and down multiply to at most 64 * `words`; more boards take the rest.
  Fold(FoldAxis columns, FoldAxis rows, std::size_t words, Wraps edges,
       std::int64_t state_bits = 1) noexcept;

  /// The patches in these columns (left, right) and lines (top, bottom).
  [[nodiscard]] PatchBits patches_in(const Rect& grid) const noexcept;

  [[nodiscard]] PatchBits patches_of(std::int64_t board) const noexcept {
    return patches_in({0, board * down.patches, across.patches, (board + 1) * down.patches});
  }

  friend bool operator==(const Fold& a, const Fold& b) noexcept {
    return a.across == b.across && a.down == b.down && a.lanes == b.lanes && a.wraps == b.wraps &&
           a.planes == b.planes && a.pitch == b.pitch;
  }

  Hop west;
  Hop east;
  Hop north;
  Hop south;
  PatchBits wide;  ///< The patches of full width.
  PatchBits tall;
  PatchBits first_board;
  Wraps wraps;
};

}  // namespace tilelife::detail
