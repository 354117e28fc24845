#pragma once

// Twisted edges on the packed engine.
//
// No halo can stand in for them: beyond a mirrored edge a rule without symmetry runs mirrored too,
// and the corners of a sphere or a cross-surface do not unfold onto the plane at all. So a pass
// takes the edges for dead ones, which spoils a border as deep as the pass, and the border is
// computed again on its own, a generation at a time, with ghost cells fetched across the edges each
// time.
//
//     +---------------+     +---------------+  The border depends on a frame twice as deep. That is
//     | a a a a a a a |     | a a a a a a a |  held as two strips: the board without its middle
//     | c           d |     | b b b b b b b |  rows, and the transposed board without its own.
//     | c           d |     +---------+-----+  Each edge is then a row of bits. The cut in a strip
//     | b b b b b b b |     | a c c b |        spoils only the inner half of the frame.
//     +---------------+     | a d d b |
//                           +---------+

#include <array>
#include <cstdint>
#include <vector>

#include "cells/bitmap.hpp"
#include "engine/context.hpp"
#include "engine/packed/edge_strip.hpp"

namespace tilelife::detail {

class TwistedBorder {
 public:
  /// The most generations in a pass.
  static constexpr std::uint64_t kDepth = EdgeStrip::kMostLines / 4;

  /// Check bytes_needed() against the memory cap first.
  TwistedBorder(const Context& context, const Rect& board);

  [[nodiscard]] static Uint128 bytes_needed(const Rect& board) noexcept;

  /// Computes what the border of `board` becomes.
  void advance(const Bitmap& board, std::uint64_t generations) noexcept;

  /// Writes that over the result of a pass.
  void write(Bitmap& board) const noexcept;

 private:
  void read(const Bitmap& board) noexcept;
  void fetch_ghosts() noexcept;
  void fetch_across(EdgeStrip& strip, Join join) noexcept;
  [[nodiscard]] bool edge_cell(Point cell) const noexcept;

  const Context& context_;
  Joins joins_;
  EdgeStrip rows_;
  EdgeStrip columns_;
  std::array<Point, 4> corners_;  // The cells seen at the outside corners, in reading order.
  std::vector<std::uint64_t> reversed_;
};

}  // namespace tilelife::detail
