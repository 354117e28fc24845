#pragma once

// One thread's part of a twisted board's border.
//
//     +---------------+     +---------------+  The border depends on a frame twice as deep. That is
//     | a a a a a a a |     | a a a a a a a |  held as two strips: the board without its middle
//     | c           d |     | b b b b b b b |  rows, and the transposed board without its own.
//     | c           d |     +---------+-----+  Each edge is then a row of bits. The cut in a strip
//     | b b b b b b b |     | a c c b |        spoils only the inner half of the frame.
//     +---------------+     | a d d b |
//                           +---------+
//
// A piece keeps only two stretches of each edge, which are each other's mirror image. Put end to
// end, they are joined just as whole edges are, and the cuts spoil only a margin.

#include <array>
#include <cstdint>
#include <vector>

#include "cells/bitmap.hpp"
#include "engine/context.hpp"
#include "engine/packed/edge_strip.hpp"

namespace tilelife::detail {

/// What one of several pieces has of an edge.
class EdgeShare {
 public:
  /// It allows for the depth of a pass, even if each crossing of an edge shifts by one cell.
  static constexpr std::int64_t kMargin = 40;

  /// Positions along the edge. They are `kept_at` in the piece.
  struct Stretch {
    std::int64_t begin;
    std::int64_t end;
    std::int64_t kept_at;
  };

  EdgeShare(std::int64_t edge, std::int64_t piece, std::int64_t pieces) noexcept;

  [[nodiscard]] std::int64_t length() const noexcept { return length_; }

  /// With their margins, and without.
  [[nodiscard]] const std::array<Stretch, 2>& kept() const noexcept { return kept_; }
  [[nodiscard]] const std::array<Stretch, 2>& owned() const noexcept { return owned_; }

  [[nodiscard]] std::int64_t on_edge(std::int64_t position) const noexcept {
    const Stretch& stretch = kept_[position < kept_[1].kept_at ? 0 : 1];
    return stretch.begin + position - stretch.kept_at;
  }

 private:
  std::int64_t length_;
  std::array<Stretch, 2> kept_;
  std::array<Stretch, 2> owned_;
};

class BorderPiece {
 public:
  /// The most generations in a pass.
  static constexpr std::int64_t kDepth = EdgeStrip::kMostLines / 4;

  BorderPiece(const Context& context, const Rect& board, std::int64_t piece, std::int64_t pieces);

  /// Computes what its part of the border becomes.
  void advance(const Bitmap& board, std::uint64_t generations) noexcept;

  /// Writes its part of a row that lies within kDepth of the top or the bottom.
  void write_row(Bitmap& board, std::int64_t y) const noexcept;

  /// Writes both ends of those of its rows that do not.
  void write_row_ends(Bitmap& board) const noexcept;

 private:
  void read(const Bitmap& board) noexcept;
  void fetch_ghosts() noexcept;
  void fetch_across(EdgeStrip& strip, Join join) noexcept;
  [[nodiscard]] bool edge_cell(Point cell) const noexcept;

  const Context& context_;
  Joins joins_;
  EdgeShare across_;
  EdgeShare down_;
  EdgeStrip rows_;
  EdgeStrip columns_;
  std::array<Point, 4> corners_;  // The cells seen at the outside corners, in reading order.
  std::vector<std::uint64_t> reversed_;
};

}  // namespace tilelife::detail
