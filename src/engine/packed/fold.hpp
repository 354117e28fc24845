#pragma once

#include <cstdint>

#include "engine/packed/tile.hpp"
#include "kernel/sliced_layout.hpp"

namespace tilelife::detail {

/// How a tile's rows, with those of its halo, go into the sliced layout.
///
/// A tile less than eight segments wide is cut into bands, which lie side by side in the rows of
/// scratch. Each band continues into the next, and the last into the first: the rows form a ring.
/// The bands therefore need no halos of their own, and a tile as tall as the board needs none at
/// all, since the ring is its torus, or holds one dead row that is both its walls. Linked tiles
/// share one ring, of which each has a part.
struct Fold {
  /// Of `rows`, only the top and bottom matter.
  Fold(const Rect& rows, int segments_across, std::int64_t generations, std::int64_t board_height,
       const Edges& edges, std::int64_t part = 0, std::int64_t parts = 1) noexcept
      : bands(sliced::kSegments / segments_across) {
    const std::int64_t height = rows.height();
    const std::int64_t unit = 2 * bands;
    closes_board =
        height == board_height && (!edges.has_halo || (edges.wraps_y && height % unit == 0));
    is_ring = closes_board || bands > 1 || parts > 1;
    top = closes_board ? 0 : rows.top - generations;
    const std::int64_t needed =
        closes_board ? height + (edges.has_halo ? 0 : 1) : height + 2 * generations;
    const std::int64_t units = ceil_div(needed, unit);
    ring_rows = units * unit;
    offset = even_split(units, parts, part) * unit;
    band_rows = (even_split(units, parts, part + 1) * unit - offset) / bands;
    least_band_rows = units / parts * 2;
  }

  std::int64_t bands;
  bool closes_board;

  /// A single band with halos is better left open: each generation then has two rows fewer.
  bool is_ring;

  std::int64_t top;  ///< The board's row that comes first in the ring.
  std::int64_t ring_rows;
  std::int64_t offset;           ///< Where in the ring this part starts.
  std::int64_t band_rows;        ///< Even, because rows are stepped in pairs.
  std::int64_t least_band_rows;  ///< Of any part.
};

}  // namespace tilelife::detail
