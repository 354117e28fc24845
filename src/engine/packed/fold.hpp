#pragma once

#include <cstdint>

#include "base/rect.hpp"
#include "kernel/sliced_layout.hpp"

namespace tilelife::detail {

/// How a tile's rows, with those of its halo, go into the sliced layout.
///
/// A tile less than eight segments wide is cut into bands, which lie side by side in the rows of
/// scratch. Each band continues into the next, and the last into the first: the rows form a ring.
/// The bands therefore need no halos of their own, and a tile as tall as the board needs none at
/// all, since the ring is its torus, or holds one dead row that is both its walls.
struct Fold {
  /// `rows` is the tile, of which only the top and bottom matter.
  Fold(const Rect& rows, int segments_across, std::int64_t generations, std::int64_t board_height,
       bool torus) noexcept
      : bands(sliced::kSegments / segments_across) {
    const std::int64_t height = rows.height();
    closes_board = height == board_height && (!torus || height % (2 * bands) == 0);
    is_ring = closes_board || bands > 1;
    top = closes_board ? 0 : rows.top - generations;
    const std::int64_t needed = closes_board ? height + (torus ? 0 : 1) : height + 2 * generations;
    band_rows = round_up(ceil_div(needed, bands), 2);
  }

  [[nodiscard]] std::int64_t total_rows() const noexcept { return bands * band_rows; }

  std::int64_t bands;
  bool closes_board;

  /// A single band with halos is better left open: each generation then has two rows fewer.
  bool is_ring;

  std::int64_t top;        ///< The board's row that comes first.
  std::int64_t band_rows;  ///< Even, because rows are stepped in pairs.
};

}  // namespace tilelife::detail
