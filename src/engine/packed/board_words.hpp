#pragma once

// Counting and combining whole boards, word by word, with no regard to where each cell lies.

#include <cstddef>
#include <cstdint>
#include <optional>

#include "cells/cell_set.hpp"
#include "engine/context.hpp"

namespace tilelife::detail {

/// The memory of a Bitmap or a StridedBoard, in which all that is not a cell is zero or masked.
class BoardWords {
 public:
  /// Nothing for other kinds of cells.
  [[nodiscard]] static std::optional<BoardWords> of(const CellSet& cells) noexcept;

  /// Whether each cell has the same place in both.
  [[nodiscard]] bool is_laid_out_like(const BoardWords& other) const noexcept {
    return extent_ == other.extent_ && pitch_ == other.pitch_ && is_strided_ == other.is_strided_;
  }

  /// The cells that differ from those of `other`, or with null the live ones.
  [[nodiscard]] Uint128 count_differences(const Context& context, const BoardWords* other) const;

  /// Changes the cells, which must be writable.
  void combine(const Context& context, Operation operation, const BoardWords& other) const;

 private:
  Rect extent_;
  std::size_t pitch_ = 0;
  bool is_strided_ = false;
  std::uint64_t* words_ = nullptr;
  std::size_t whole_ = 0;   // The words that hold only cells.
  std::size_t masked_ = 0;  // Those after them, in which only the mask's bits do.
  std::uint64_t mask_ = 0;
};

}  // namespace tilelife::detail
