#pragma once

// The layout for boards too narrow to fill a sliced row. Words stay in reading order, and the lanes
// of a vector hold the same word of different bands of rows. With four lanes and eight rows:
//
//     vector    lane 0   lane 1   lane 2   lane 3
//     ghost     row 7    row 1    row 3    row 5      the last vector, rotated by a lane
//       0       row 0    row 2    row 4    row 6
//       1       row 1    row 3    row 5    row 7
//     ghost     row 2    row 4    row 6    row 0      the first vector, rotated the other way
//
// Each column of words is stored like this, one after another, and a column of zeros comes last.

#include <cstddef>

#include "base/integers.hpp"

namespace tilelife::detail {

struct NarrowLayout {
  std::size_t width;
  std::size_t height;
  bool wrap_x;  ///< Otherwise the cells beyond those edges are dead.
  bool wrap_y;
  std::size_t lanes;

  std::size_t columns = ceil_div(width, 64);
  std::size_t band_rows = round_up(ceil_div(height, lanes), 2);  ///< Rows are stepped in pairs.
  std::size_t column_words = (band_rows + 2) * lanes;
  std::size_t total_words = (columns + 1) * column_words;

  /// Where row y lies in a column.
  [[nodiscard]] constexpr std::size_t word_of_row(std::size_t y) const noexcept {
    return (1 + y % band_rows) * lanes + y / band_rows;
  }
};

}  // namespace tilelife::detail
