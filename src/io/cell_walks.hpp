#pragma once

// The ways in which writers take cells. With two states, none copies more than a row.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/bits.hpp"
#include "base/memory_cap.hpp"
#include "cells/states.hpp"

namespace tilelife::detail {

/// Calls `take(y, words)` for every row of `window`, dead or not. Cell (window.left + i, y) is bit
/// i of the words, and the bits past the width are zero. `take` may change the words.
template <class Take>
void for_each_row(const CellSet& cells, const Rect& window, const Take& take) {
  std::vector<std::uint64_t> row(static_cast<std::size_t>(ceil_div(window.width(), 64)));
  std::int64_t y = window.top;
  const auto finish_rows_before = [&](std::int64_t end) {
    for (; y < end; ++y) {
      take(y, std::span(row));
      std::fill(row.begin(), row.end(), 0);
    }
  };
  cells.visit(window, [&](const RowSpan& span) {
    finish_rows_before(span.y);
    const std::int64_t left = std::max(span.x, window.left);
    const std::int64_t right = std::min(span.end_x(), window.right);
    if (left >= right) return;
    copy_bits(bytes_of(row.data()), static_cast<std::size_t>(left - window.left),
              bytes_of(span.words.data()), static_cast<std::size_t>(left - span.x),
              static_cast<std::size_t>(right - left));
  });
  finish_rows_before(window.bottom);
}

/// Calls `take(first, length)` for every unbroken run of live cells in a row, in reading order.
template <class Take>
void for_each_run(const CellSet& cells, const Take& take) {
  Point first;
  std::int64_t length = 0;
  for_each_word(cells, [&](Point origin, std::uint64_t word) {
    while (word != 0) {
      const int start = std::countr_zero(word);
      const int ones = std::countr_one(word >> start);
      if (Point{origin.x + start, origin.y} != Point{first.x + length, first.y}) {
        if (length != 0) take(first, length);
        first = {origin.x + start, origin.y};
        length = 0;
      }
      length += ones;
      word &= word + (std::uint64_t{1} << start);  // The carry runs through the ones.
    }
  });
  if (length != 0) take(first, length);
}

/// Calls `take(first, length, state)` in the same way, for the runs of one state.
template <class Take>
void for_each_run_of_states(const CellSet& cells, const Take& take) {
  Point first;
  std::int64_t length = 0;
  unsigned state = 0;
  for_each_state(cells, kPlane, [&](Point cell, unsigned own) {
    if (own != state || cell != Point{first.x + length, first.y}) {
      if (length != 0) take(first, length, state);
      first = cell;
      length = 0;
      state = own;
    }
    ++length;
  });
  if (length != 0) take(first, length, state);
}

/// The cells of `board` that are dead in `cells`, without a copy.
/// Errors: limit if the board would not fit in memory, because visiting it could take for ever.
std::shared_ptr<const CellSet> invert_cells(std::shared_ptr<const CellSet> cells, const Rect& board,
                                            const MemoryCap& cap);

[[noreturn]] void refuse_inverted_states();

}  // namespace tilelife::detail
