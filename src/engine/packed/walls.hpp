#pragma once

#include <array>
#include <bit>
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
      : band_rows_(fold.band_rows), across_(tile.segments_across) {
    if (pass.torus) return;
    const unsigned first_band = (1U << across_) - 1;
    const std::int64_t above = fold.closes_board ? fold.total_rows() - 1 : -1 - fold.top;
    for (const std::int64_t index : {above, pass.board.bottom - fold.top}) {
      if (index < 0 || index >= fold.total_rows()) continue;
      rows_[row_count_++] = {index % band_rows_,
                             static_cast<std::uint8_t>(first_band << index / band_rows_ * across_)};
    }
    const std::int64_t east = pass.board.right - tile.with_halo.left;
    if (east < std::int64_t{across_} * sliced::kSegmentCells) {
      const unsigned first_of_each_band = 0xFF / first_band;
      column_ = sliced::column_offset(static_cast<int>(east % sliced::kSegmentCells));
      column_bits_ = static_cast<std::uint8_t>(first_of_each_band << east / sliced::kSegmentCells);
    }
  }

  /// `data` holds the rows [first, end).
  void clear(std::uint8_t* data, std::int64_t first, std::int64_t end) const noexcept {
    constexpr std::int64_t kRowBytes = sliced::kRowBytes;
    for (std::size_t i = 0; i < row_count_; ++i) {
      // Further on in the ring, the same row comes again as part of the band before.
      std::uint8_t bits = rows_[i].bits;
      for (std::int64_t row = rows_[i].row; row < end; row += band_rows_) {
        if (row >= first) {
          std::uint8_t* const bytes = data + (row - first) * kRowBytes;
          for (std::int64_t at = 0; at < kRowBytes; ++at) bytes[at] &= ~bits;
        }
        bits = std::rotr(bits, across_);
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

  std::int64_t band_rows_;
  int across_;
  std::array<WallRow, 2> rows_{};
  std::size_t row_count_ = 0;
  std::size_t column_ = 0;
  std::uint8_t column_bits_ = 0;
};

}  // namespace tilelife::detail
