#pragma once

// Where readers put the cells that they find. Errors, throughout: limit past the memory cap or the
// edge of the plane.

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

#include "base/memory_cap.hpp"
#include "cells/states.hpp"
#include "io/settings.hpp"
#include "tilelife/pattern.hpp"

namespace tilelife::detail {

/// Lays down cells like a typewriter, from left to right and row after row.
class CellCursor {
 public:
  /// Each row starts at `left`. Errors, when adding: bad_input for a live cell off the topology.
  CellCursor(Int128 left, Int128 top, const Topology& topology, const MemoryCap& cap);

  /// Adds `count` cells, at most 64: cell i is bit i, and higher bits are zero.
  void add_bits(std::uint64_t bits, std::uint64_t count) { add_states({.planes = {bits}}, count); }

  /// The same for the planes of `word`, whose place does not count.
  void add_states(StateWord word, std::uint64_t count);

  void add_run(unsigned state, std::uint64_t count);

  /// Goes back to the left edge and down.
  void next_row(std::uint64_t rows = 1) noexcept {
    longest_row_ = std::max(longest_row_, x_ - left_);
    x_ = left_;
    y_ += rows;
  }

  [[nodiscard]] Int128 y() const noexcept { return y_; }

  /// In cells, dead or alive, that were added.
  [[nodiscard]] Int128 row_length() const noexcept { return x_ - left_; }
  [[nodiscard]] Int128 longest_row() const noexcept { return std::max(longest_row_, row_length()); }

  /// No cells may follow.
  [[nodiscard]] SharedCells finish() { return std::move(cells_).finish(); }

 private:
  [[nodiscard]] Point checked_cell(Int128 x) const;

  StatesBuilder cells_;
  Topology topology_;
  Int128 left_;
  Int128 x_;
  Int128 y_;
  Int128 longest_row_ = 0;
};

/// Builds a matrix whose size is known only at its end. Its values are the states of the settings'
/// rule, or the probabilities that the settings ask for.
class MatrixBuilder {
 public:
  /// With `by_column`, what is added as rows is the matrix's columns.
  explicit MatrixBuilder(const FileSettings& settings, bool by_column = false);

  [[nodiscard]] bool holds_bits() const noexcept { return holds_bits_; }

  /// The values below this are always allowed.
  [[nodiscard]] unsigned states() const noexcept { return states_; }

  /// `state` is below states().
  void add(unsigned state) {
    if (!holds_bits_) [[unlikely]]
      return add_number(state);
    pending_.planes[0] |= std::uint64_t{state} << (length_ % 64);
    if (++length_ % 64 == 0) flush(64);
  }

  /// Errors: bad_input, naming the cell, unless the value is allowed.
  void add_number(double value);

  /// The cells in the row so far.
  [[nodiscard]] std::int64_t row_length() const noexcept { return length_; }

  /// Of the first row, once it has ended.
  [[nodiscard]] std::int64_t width() const noexcept { return width_; }

  /// Errors: bad_input if the row is empty or not as long as the first.
  void end_row();

  /// Errors: bad_input if there are no rows.
  [[nodiscard]] Pattern finish();

 private:
  void flush(std::uint64_t count);

  const FileSettings& settings_;
  bool by_column_;
  bool holds_bits_;
  unsigned states_;
  CellCursor cursor_;
  StateWord pending_;
  std::int64_t length_ = 0;
  std::int64_t width_ = 0;
  std::int64_t height_ = 0;
};

/// Collects live cells that come in any order, perhaps repeated.
class CellHeap {
 public:
  explicit CellHeap(const MemoryCap& cap) : cap_(cap) {}

  void add(Int128 x, Int128 y);

  [[nodiscard]] std::shared_ptr<const CellSet> finish();

 private:
  struct Word {
    Point first;  // x is a multiple of 64.
    std::uint64_t bits;
  };

  MemoryCap cap_;
  std::vector<Word> words_;
};

}  // namespace tilelife::detail
