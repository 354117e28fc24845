#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "engine/packed/fold.hpp"
#include "engine/packed/tile.hpp"

namespace tilelife::detail {

/// Keeps the cells just beyond the board's dead edges dead in a sliced tile. What happens further
/// out cannot get past them. The west edge needs no help, since the seams bring in dead cells
/// there.
class Walls {
 public:
  Walls(const Pass& pass, const Tile& tile, const Fold& fold) noexcept
      : ring_rows_(fold.ring_rows) {
    if (pass.edges.has_halo) return;
    const int across = tile.segments_across;
    const unsigned first_band = (1U << across) - 1;
    const std::int64_t above = fold.closes_board ? ring_rows_ - 1 : -1 - fold.top;
    for (const std::int64_t index : {above, pass.board.bottom - fold.top}) {
      if (index < 0 || index >= ring_rows_) continue;
      // A band runs on into the next ones, so several may meet the same wall.
      for (std::int64_t band = 0; band < fold.bands; ++band) {
        const std::int64_t row = floor_mod(index - fold.offset - band * fold.band_rows, ring_rows_);
        if (row >= fold.band_rows + pass.generations) continue;
        rows_[row_count_++] = {row, static_cast<std::uint8_t>(first_band << band * across)};
      }
    }
    const std::int64_t east = pass.board.right - tile.with_halo.left;
    if (east < std::int64_t{across} * sliced::kSegmentCells) {
      const unsigned first_of_each_band = 0xFF / first_band;
      column_ = sliced::column_offset(static_cast<int>(east % sliced::kSegmentCells));
      column_bits_ = static_cast<std::uint8_t>(first_of_each_band << east / sliced::kSegmentCells);
    }
  }

  /// `data` holds the rows [first, end).
  void clear(std::uint8_t* data, std::int64_t first, std::int64_t end) const noexcept {
    constexpr std::int64_t kRowBytes = sliced::kRowBytes;
    for (std::size_t i = 0; i < row_count_; ++i) {
      const std::uint8_t bits = rows_[i].bits;
      for (std::int64_t row = rows_[i].row; row < end; row += ring_rows_) {
        if (row < first) continue;
        std::uint8_t* const bytes = data + (row - first) * kRowBytes;
        for (std::int64_t at = 0; at < kRowBytes; ++at) bytes[at] &= ~bits;
      }
    }
    if (const std::uint8_t bits = column_bits_; bits != 0) {
      std::uint8_t* const column = data + column_;
      for (std::int64_t row = 0; row < end - first; ++row) column[row * kRowBytes] &= ~bits;
    }
  }

 private:
  struct WallRow {
    std::int64_t row;
    std::uint8_t bits;
  };

  std::int64_t ring_rows_;
  std::array<WallRow, std::size_t{2} * sliced::kSegments> rows_{};
  std::size_t row_count_ = 0;
  std::size_t column_ = 0;
  std::uint8_t column_bits_ = 0;
};

}  // namespace tilelife::detail
