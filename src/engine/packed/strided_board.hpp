#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "cells/cell_set.hpp"
#include "kernel/kernels.hpp"
#include "platform/buffer.hpp"

namespace tilelife::detail {

/// A dense board from (0, 0) in the layout of strided_layout.hpp.
class StridedBoard final : public CellSet {
 public:
  /// All dead. Check bytes_needed() against the memory cap first. A load waits for an earlier store
  /// whose address agrees with its own in the low 12 bits, so a board that will take turns with a
  /// `twin` is kept half a page out of step with it.
  StridedBoard(const StridedLayout& layout, const Kernels& kernels,
               const StridedBoard* twin = nullptr);

  [[nodiscard]] static Uint128 bytes_needed(const StridedLayout& layout) noexcept {
    return Uint128{layout.pitch} * (layout.rows + 2) + 2 * StridedLayout::kMargin + kPage;
  }

  [[nodiscard]] const StridedLayout& layout() const noexcept { return layout_; }

  [[nodiscard]] std::uint8_t* stored_row(std::size_t index) const noexcept {
    return cells_ + index * layout_.pitch;
  }

  [[nodiscard]] bool get(Point cell) const noexcept {
    const auto y = static_cast<std::size_t>(cell.y);
    const std::size_t band = layout_.band_of(y);
    return test_bit(stored_row(y - layout_.top_of(band)) + cell.x, band);
  }

  /// Copy between `area`, which lies on the board, and rows of words in reading order. Reading
  /// clears the bits past the end of each row. Threads may write to different stored rows.
  void read(const Rect& area, std::uint64_t* words, std::size_t pitch_words) const noexcept;
  void write(const Rect& area, const std::uint64_t* words, std::size_t pitch_words) noexcept;

  /// The ghosts must be filled after the cells have changed, and before they are stepped.
  void fill_ghosts(bool wrap) noexcept;
  void forget_ghosts() noexcept { ghosts_wrap_.reset(); }
  [[nodiscard]] bool has_ghosts(bool wrap) const noexcept { return ghosts_wrap_ == wrap; }

  /// The tightest rectangle around the live cells.
  [[nodiscard]] Rect bounds() const noexcept;

  [[nodiscard]] Rect extent() const noexcept override {
    return {0, 0, static_cast<std::int64_t>(layout_.width),
            static_cast<std::int64_t>(layout_.height)};
  }
  void visit(const Rect& window, SpanVisitor visitor) const override;
  [[nodiscard]] std::uint64_t bytes_held() const noexcept override { return buffer_.size(); }

 private:
  static constexpr std::size_t kPage = 4096;

  /// Calls `action(bytes, band, i)` with the first byte of each row i of `area`, and its bit.
  template <class Action>
  void for_each_row(const Rect& area, const Action& action) const noexcept;

  StridedLayout layout_;
  const Kernels& kernels_;
  Buffer buffer_;
  std::uint8_t* cells_;
  std::optional<bool> ghosts_wrap_;
};

}  // namespace tilelife::detail
