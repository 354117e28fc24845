#pragma once

// How a board lies in a device's memory, and how step.cl's tiles cover it.
//
// It is a bitmap of 32-bit words in reading order, with a word of ghost cells on the left, 16 rows
// of them on top, and at least as many on the other two sides, up to the end of the last tile.
// Beyond dead edges they are always dead. On a torus they are filled before each pass.

#include <cstddef>
#include <cstdint>

#include "base/integers.hpp"
#include "engine/gpu/opencl.hpp"
#include "tilelife/geometry.hpp"
#include "tilelife/topology.hpp"

namespace tilelife::detail::gpu {

struct BoardLayout {
  /// The cells by which a tile reaches beyond its own part, and so the generations in a pass.
  static constexpr std::uint32_t kHalo = 16;

  /// A work-item's block.
  static constexpr std::uint32_t kBlockWords = 4;
  static constexpr std::uint32_t kBlockRows = 16;

  /// The kernels count cells and rows in 32 bits.
  static constexpr std::uint64_t kLongestSide = std::uint64_t{1} << 31;

  /// A side of `tile`, halo included, is rounded to blocks. Where it is 0, it is chosen so that
  /// the fewest tiles cover the board. Errors: limit for a board's side past kLongestSide.
  BoardLayout(const Topology& board, Size tile, const DeviceFacts& device);

  [[nodiscard]] std::uint32_t words() const noexcept { return ceil_div(width, 32U); }
  [[nodiscard]] std::uint32_t items() const noexcept { return columns * rows; }
  [[nodiscard]] std::uint64_t tiles() const noexcept;
  [[nodiscard]] std::uint64_t bytes() const noexcept;

  friend bool operator==(const BoardLayout&, const BoardLayout&) = default;

  std::uint32_t width;
  std::uint32_t height;
  bool is_torus;
  std::uint32_t pitch = 0;  ///< In words.

  // The blocks of a tile.
  std::uint32_t columns = 0;
  std::uint32_t rows = 0;

  std::uint32_t tiles_across = 0;
  std::uint32_t tiles_down = 0;

 private:
  void cover_with(std::uint64_t tile_columns, std::uint64_t tile_rows) noexcept;
};

}  // namespace tilelife::detail::gpu
