#pragma once

// The strided layout, in which a board waits between single steps.
//
// The board is cut into eight bands of rows, and the bands are laid on top of each other: bit s of
// a byte belongs to band s, and a stored row has a byte for each column. A cell's side neighbours
// are then the bytes beside it, so a generation needs no shifts. For a board of 21 rows:
//
//     stored row    bit 0   1   2   3   4   5   6   7
//        -1           (20) (2) (5) (8)(11)(14)(16)(18)     Rows in brackets are ghosts: copies of
//         0             0   3   6   9  12  15  17  19      the neighbouring bands' rows, or dead
//         1             1   4   7  10  13  16  18  20      beyond a dead edge.
//         2             2   5   8  11  14 (17)(19) (0)
//         3            (3) (6) (9)(12)(15)
//
// At least one zero byte follows each stored row, and stands for the cells beyond a dead edge.

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "base/integers.hpp"

namespace tilelife::detail {

struct StridedLayout {
  static constexpr std::size_t kBands = 8;
  static constexpr std::size_t kLeastHeight = 2 * kBands;

  /// Loads reach this far before the first ghost row and after the last.
  static constexpr std::size_t kMargin = 64;

  constexpr StridedLayout(std::size_t board_width, std::size_t board_height,
                          std::size_t lanes) noexcept
      : width(board_width),
        height(board_height),
        rows(ceil_div(height, kBands)),
        tall_bands(height - kBands * (rows - 1)),
        pitch(round_up(width + 1, 8 * lanes)) {
    if (pitch % 512 == 0) pitch += 64;  // Or a column would compete for a few cache sets.
  }

  /// The board's row that a band starts with. Band 8 starts at the height.
  [[nodiscard]] constexpr std::size_t top_of(std::size_t band) const noexcept {
    return band * (rows - 1) + std::min(band, tall_bands);
  }

  [[nodiscard]] constexpr std::size_t band_of(std::size_t y) const noexcept {
    return y < tall_bands * rows ? y / rows : (y - tall_bands) / (rows - 1);
  }

  /// The bits of the last stored row that are cells and not ghosts, for eight columns.
  [[nodiscard]] constexpr std::uint64_t last_row_mask() const noexcept {
    return ((1U << tall_bands) - 1) * std::uint64_t{0x0101010101010101};
  }

  friend constexpr bool operator==(const StridedLayout&, const StridedLayout&) = default;

  std::size_t width;
  std::size_t height;
  std::size_t rows;        ///< Stored rows, without the ghost rows above and below.
  std::size_t tall_bands;  ///< The first bands have that many rows, and the others one fewer.
  std::size_t pitch;       ///< The bytes from one stored row to the next.
};

/// An even number of stored rows to step.
struct StridedRows {
  const std::uint8_t* in;  ///< The first of them.
  std::uint8_t* out;
  std::size_t count;
  bool wrap;  ///< Otherwise the cells beyond the left and right edges are dead.
};

}  // namespace tilelife::detail
