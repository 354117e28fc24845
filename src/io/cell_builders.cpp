#include "io/cell_builders.hpp"

#include <algorithm>
#include <bit>
#include <tuple>
#include <utility>

#include "base/fail.hpp"
#include "base/memory_cap.hpp"
#include "cells/bitmap.hpp"
#include "cells/pattern_state.hpp"
#include "io/format/matrix.hpp"

namespace tilelife::detail {
namespace {

SharedCells turned_states(const SharedCells& columns, Size size, const MemoryCap& cap) {
  const auto turned = [&](const CellSet& cells) -> SharedCells {
    const std::shared_ptr<Bitmap> dense = declared_bitmap(size.height, size.width, cap);
    dense->paint(cells, dense->extent());
    return transposed(*dense, cap);
  };
  std::vector<SharedCells> planes;
  for (std::size_t i = 0; i < columns->planes(); ++i) planes.push_back(turned(columns->plane(i)));
  return with_states(turned(*columns), std::move(planes));
}

std::vector<float> turned_numbers(const std::vector<float>& columns, Size size) {
  std::vector<float> rows(columns.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    rows[i] = columns[i % size.width * size.height + i / size.width];
  }
  return rows;
}

}  // namespace

CellCursor::CellCursor(Int128 left, Int128 top, const Topology& topology, const MemoryCap& cap)
    : cells_(cap), topology_(topology), left_(left), x_(left), y_(top) {}

Point CellCursor::checked_cell(Int128 x) const {
  const Rect cell = checked_rect(x, y_, 1, 1);
  if (!cells_of(topology_).contains(cell)) {
    fail(ErrorKind::bad_input, "the pattern does not fit its {}x{} grid: cell ({}, {}) is alive",
         topology_.width(), topology_.height(), cell.left, cell.top);
  }
  return {cell.left, cell.top};
}

void CellCursor::add_states(StateWord word, std::uint64_t count) {
  if (const std::uint64_t live = word.live(); live != 0) {
    const int first = std::countr_zero(live);
    std::ignore = checked_cell(x_ + 63 - std::countl_zero(live));
    word.first = checked_cell(x_ + first);
    for (std::uint64_t& plane : word.planes) plane >>= first;
    cells_.add(word);
  }
  x_ += count;
}

void CellCursor::add_run(unsigned state, std::uint64_t count) {
  if (state != 0) {
    std::ignore = checked_cell(x_ + count - 1);
    cells_.add_run(checked_cell(x_), count, state);
  }
  x_ += count;
}

MatrixBuilder::MatrixBuilder(const FileSettings& settings, bool by_column)
    : settings_(settings),
      by_column_(by_column),
      holds_bits_(settings.holds_bits()),
      states_(settings.rule && settings.probabilities == nullptr ? settings.rule->states() : 2),
      cursor_(0, 0, {}, settings.cap) {}

void MatrixBuilder::add_number(double value) {
  const Point cell = by_column_ ? Point{height_, length_} : Point{length_, height_};
  if (settings_.probabilities != nullptr) {
    if (!(value >= 0 && value <= 1)) {
      fail(ErrorKind::bad_input, "the cell ({}, {}) has the value {}, which is no probability",
           cell.x, cell.y, value);
    }
    settings_.probabilities->push_back(static_cast<float>(value));
  } else {
    const unsigned state = value >= 0 && value < states_ ? static_cast<unsigned>(value) : 0;
    if (state != value) refuse_state(cell, value, states_);
    for (std::size_t i = 0; i < planes_for(states_); ++i) {
      pending_.planes[i] |= std::uint64_t{state >> i & 1} << (length_ % 64);
    }
  }
  if (++length_ % 64 == 0) flush(64);
}

void MatrixBuilder::flush(std::uint64_t count) {
  // Dead cells take no room here, but they will in an engine. A vector grows by copying itself.
  const std::size_t bits =
      settings_.probabilities != nullptr ? std::size_t{3} * 32 : planes_for(states_);
  settings_.cap.require(Bitmap::bytes_needed(std::max(width_, length_), height_ + 1) * bits,
                        "the matrix");
  cursor_.add_states(std::exchange(pending_, {}), count);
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

Pattern MatrixBuilder::finish() {
  if (height_ == 0) fail(ErrorKind::bad_input, "the matrix is empty; a board needs a cell");
  Size size{static_cast<std::uint64_t>(width_), static_cast<std::uint64_t>(height_)};
  SharedCells cells = cursor_.finish();
  if (by_column_) {
    std::swap(size.width, size.height);
    cells = turned_states(cells, size, settings_.cap);
    if (std::vector<float>* const values = settings_.probabilities) {
      *values = turned_numbers(*values, size);
    }
  }
  Pattern matrix = matrix_pattern(std::move(cells), size.width, size.height);
  return states_ > 2 ? matrix.set_rule(settings_.rule.value()) : matrix;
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
