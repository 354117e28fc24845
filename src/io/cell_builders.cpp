#include "io/cell_builders.hpp"

#include <algorithm>
#include <bit>
#include <tuple>
#include <utility>

#include "base/fail.hpp"
#include "base/memory_cap.hpp"
#include "cells/bitmap.hpp"
#include "cells/pattern_state.hpp"

namespace tilelife::detail {

CellCursor::CellCursor(Int128 left, Int128 top, const Topology& topology, const MemoryCap& cap)
    : cells_(std::make_shared<WordList>(cap)),
      topology_(topology),
      left_(left),
      x_(left),
      y_(top) {}

Point CellCursor::checked_cell(Int128 x) const {
  const Rect cell = checked_rect(x, y_, 1, 1);
  if (!cells_of(topology_).contains(cell)) {
    fail(ErrorKind::bad_input, "the pattern does not fit its {}x{} grid: cell ({}, {}) is alive",
         topology_.width(), topology_.height(), cell.left, cell.top);
  }
  return {cell.left, cell.top};
}

void CellCursor::add_bits(std::uint64_t bits, std::uint64_t count) {
  if (bits != 0) {
    const int first = std::countr_zero(bits);
    std::ignore = checked_cell(x_ + 63 - std::countl_zero(bits));
    cells_->add_bits(checked_cell(x_ + first), bits >> first);
  }
  x_ += count;
}

void CellCursor::add_run(bool alive, std::uint64_t count) {
  if (alive) {
    std::ignore = checked_cell(x_ + count - 1);
    cells_->add_run(checked_cell(x_), count);
  }
  x_ += count;
}

void MatrixBuilder::flush(std::uint64_t count) {
  // Dead cells take no room here, but they will in an engine.
  cap_.require(Bitmap::bytes_needed(std::max(width_, length_), height_ + 1), "the matrix");
  cursor_.add_bits(std::exchange(pending_, 0), count);
}

void MatrixBuilder::end_row() {
  if (height_ != 0 && length_ != width_) {
    fail(ErrorKind::bad_input, "ragged matrix: row {} has length {}, but row 1 has length {}",
         height_ + 1, length_, width_);
  }
  if (length_ == 0) fail(ErrorKind::bad_input, "the first row is empty; a board needs a cell");
  flush(static_cast<std::uint64_t>(length_ % 64));
  cursor_.next_row();
  width_ = std::exchange(length_, 0);
  ++height_;
}

Pattern MatrixBuilder::finish() const {
  if (height_ == 0) fail(ErrorKind::bad_input, "the matrix is empty; a board needs a cell");
  return matrix_pattern(cursor_.cells(), static_cast<std::uint64_t>(width_),
                        static_cast<std::uint64_t>(height_));
}

void CellHeap::add(Int128 x, Int128 y) {
  const Rect cell = checked_rect(x, y, 1, 1);
  const Point first{cell.left & ~std::int64_t{63}, cell.top};
  if (words_.empty() || words_.back().first != first) {
    // Growing holds the old storage and twice as much again.
    if (words_.size() == words_.capacity()) {
      cap_.require(Uint128{words_.size()} * 3 * sizeof(Word), "the pattern");
    }
    words_.push_back({first, 0});
  }
  words_.back().bits |= std::uint64_t{1} << (cell.left - first.x);
}

std::shared_ptr<const CellSet> CellHeap::finish() {
  std::sort(words_.begin(), words_.end(), [](const Word& a, const Word& b) {
    return std::tie(a.first.y, a.first.x) < std::tie(b.first.y, b.first.x);
  });
  auto cells = std::make_shared<WordList>(cap_);
  for (const Word& word : words_) cells->add_bits(word.first, word.bits);
  return cells;
}

}  // namespace tilelife::detail
