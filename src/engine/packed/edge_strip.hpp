#pragma once

#include <cstdint>

#include "cells/bitmap.hpp"
#include "kernel/compiled/adaptive_rule.hpp"
#include "kernel/kernels.hpp"

namespace tilelife::detail {

/// The lines of a board that lie near two opposite edges, with ghost cells all round.
///
/// The kernel sees a torus, so the ghosts before the first line and the first cell lie at the far
/// end, and the cells themselves start at (0, 0).
class EdgeStrip {
 public:
  /// Half of them from each edge. A line across the strip is then one word.
  static constexpr std::int64_t kMostLines = 64;

  /// For a board of `board_lines` lines that are `length` cells long.
  EdgeStrip(std::int64_t length, std::int64_t board_lines, const Rule& rule);

  [[nodiscard]] static Uint128 bytes_needed(std::int64_t length, std::int64_t board_lines) noexcept;

  [[nodiscard]] std::int64_t length() const noexcept { return length_; }
  [[nodiscard]] std::int64_t lines() const noexcept { return lines_; }

  /// Which of the board's lines this one is.
  [[nodiscard]] std::int64_t board_line(std::int64_t index) const noexcept {
    return index < kMostLines / 2 ? index : index + lines_left_out_;
  }

  /// The indices -1 and lines() are the ghost lines.
  [[nodiscard]] std::uint8_t* line(std::int64_t index) noexcept {
    return cells_.row(index < 0 ? cells_.height() - 1 : index);
  }
  [[nodiscard]] const std::uint8_t* line(std::int64_t index) const noexcept {
    return cells_.row(index < 0 ? cells_.height() - 1 : index);
  }

  [[nodiscard]] const std::uint8_t* first_line() const noexcept { return line(0); }
  [[nodiscard]] const std::uint8_t* last_line() const noexcept { return line(lines_ - 1); }

  /// Sets the ghost cells at the ends of a line.
  void set_ends(std::int64_t index, bool before, bool after) noexcept;

  /// The same for every line of cells, from the ghost lines of the strip at right angles.
  void copy_ends(const EdgeStrip& crossing) noexcept;

  /// One generation, after which the ghosts must be set again.
  void step(const Kernels& kernels) noexcept;

 private:
  std::int64_t length_;
  std::int64_t lines_;
  std::int64_t lines_left_out_;
  AdaptiveRule rule_;
  Bitmap cells_;
  Bitmap spare_;
};

}  // namespace tilelife::detail
