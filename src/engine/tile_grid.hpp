#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "base/rect.hpp"

namespace tilelife::detail {

/// A board from (0, 0) cut into a grid of tiles, numbered in reading order.
class TileGrid {
 public:
  TileGrid(const Rect& board, std::int64_t tile_width, std::int64_t tile_height) noexcept
      : board_(board),
        width_(tile_width),
        height_(tile_height),
        across_(ceil_div(board.right, tile_width)) {}

  /// For work that takes about a cycle a word: tiles worth a task, cut at multiples of 64.
  static TileGrid for_scanning(const Rect& board) noexcept {
    constexpr std::int64_t kCells = std::int64_t{1} << 23;
    const std::int64_t width = std::min(round_up(board.right, 512), kCells);
    return {board, width, kCells / width};
  }

  /// For cells that are read into bits, a tile at a time. A folded board is read fastest in tiles
  /// that are as large as possible.
  static TileGrid for_bits(const Rect& board) noexcept {
    constexpr std::int64_t kCells = std::int64_t{1} << 25;
    const std::int64_t width = std::min(round_up(board.right, 64), kCells / 16);
    return {board, width, kCells / width};
  }

  [[nodiscard]] std::size_t count() const noexcept {
    return static_cast<std::size_t>(across_ * ceil_div(board_.bottom, height_));
  }

  [[nodiscard]] Rect operator[](std::size_t index) const noexcept {
    const std::int64_t left = static_cast<std::int64_t>(index) % across_ * width_;
    const std::int64_t top = static_cast<std::int64_t>(index) / across_ * height_;
    return board_.intersection({left, top, left + width_, top + height_});
  }

 private:
  Rect board_;
  std::int64_t width_;
  std::int64_t height_;
  std::int64_t across_;
};

}  // namespace tilelife::detail
