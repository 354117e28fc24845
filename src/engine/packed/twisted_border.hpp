#pragma once

// Twisted edges for which no halo can stand in: beyond a mirrored edge a rule without symmetry runs
// mirrored too, and the corners of a sphere do not unfold onto the plane at all. Passes of one
// generation, which have no halos, come here too.
//
// A pass takes the edges for dead ones, which spoils a border as deep as the pass. The border is
// computed again on its own, a generation at a time, with ghost cells fetched across the edges.

#include <cstdint>
#include <deque>

#include "engine/packed/border_piece.hpp"

namespace tilelife::detail {

class TwistedBorder {
 public:
  /// The most generations in a pass.
  static constexpr std::uint64_t kDepth = BorderPiece::kDepth;

  /// Check bytes_needed() against the memory cap first.
  TwistedBorder(const Context& context, const Rect& board);

  [[nodiscard]] static Uint128 bytes_needed(const Rect& board) noexcept;

  /// Computes what the border of `board` becomes.
  void advance(const Bitmap& board, std::uint64_t generations);

  /// Writes that over the result of a pass.
  void write(Bitmap& board) const;

 private:
  const Context& context_;
  std::deque<BorderPiece> pieces_;
};

}  // namespace tilelife::detail
