#pragma once

#include <cstddef>
#include <cstdint>

#include "cells/cell_set.hpp"
#include "platform/buffer.hpp"

namespace tilelife::detail {

/// A dense board from (0, 0), one bit a cell in reading order. Bits past the width stay zero.
class Bitmap final : public CellSet {
 public:
  /// All dead. Check bytes_needed() against the memory cap first.
  Bitmap(std::int64_t width, std::int64_t height);

  [[nodiscard]] static Uint128 bytes_needed(std::int64_t width, std::int64_t height) noexcept;

  [[nodiscard]] std::int64_t width() const noexcept { return width_; }
  [[nodiscard]] std::int64_t height() const noexcept { return height_; }

  /// The bytes from one row to the next, a multiple of 8.
  [[nodiscard]] std::size_t pitch() const noexcept { return pitch_; }

  [[nodiscard]] std::uint8_t* row(std::int64_t y) noexcept {
    return buffer_.data() + static_cast<std::size_t>(y) * pitch_;
  }
  [[nodiscard]] const std::uint8_t* row(std::int64_t y) const noexcept {
    return buffer_.data() + static_cast<std::size_t>(y) * pitch_;
  }

  /// Copies the live cells of `source` in `window`, whose place here is still dead. The source's
  /// cell `origin` becomes (0, 0).
  void paint(const CellSet& source, const Rect& window, Point origin = {});

  [[nodiscard]] Rect extent() const noexcept override { return {0, 0, width_, height_}; }
  void visit(const Rect& window, SpanVisitor visitor) const override;
  [[nodiscard]] std::uint64_t bytes_held() const noexcept override { return buffer_.size(); }

 private:
  std::int64_t width_;
  std::int64_t height_;
  std::size_t pitch_;
  Buffer buffer_;
};

}  // namespace tilelife::detail
