#pragma once

#include "engine/context.hpp"
#include "engine/tile_grid.hpp"
#include "tilelife/cell_view.hpp"

namespace tilelife::detail {

/// The bytes engine's stepping, one generation a pass, for views whose cells are adjacent bytes.
class BytePass {
 public:
  /// Counts no tiles yet, since the board may still be refused as too large.
  BytePass(Context& context, const Rect& board, bool in_place);

  [[nodiscard]] const TileGrid& tiles() const noexcept { return tiles_; }
  [[nodiscard]] unsigned threads() const noexcept {
    return static_cast<unsigned>(std::min<std::size_t>(threads_, tiles_.count()));
  }

  /// Returns false, leaving `to` useless, if a stop request cut the pass short.
  bool step(ConstCellView from, CellView to, StopToken stop = {}) const;

  /// In place, the tiles are bands of whole rows.
  [[nodiscard]] Uint128 in_place_scratch_bytes() const noexcept;
  void step_in_place(CellView cells, std::uint8_t* scratch) const;

 private:
  /// The row at y, or beyond the edge the one seen there: null if that is dead.
  [[nodiscard]] const std::uint8_t* row_at(ConstCellView cells, std::int64_t y) const noexcept;

  /// `count` rows of `tile`, whose pointers are still to be filled in.
  [[nodiscard]] ByteRows rows_of(const Rect& tile, std::size_t count) const noexcept;

  Context& context_;
  Rect board_;
  TileGrid tiles_;
  unsigned threads_;
};

}  // namespace tilelife::detail
