#pragma once

// The kernels of the engines that skip cells. Each gathers a block of 64 x 64 cells, advances it in
// registers, and keeps the middle, which the missing cells around the block have not yet reached.

#include <array>
#include <cstdint>

#include "core/quadtree/node.hpp"
#include "kernel/kernel_rule.hpp"

namespace tilelife::detail {

inline constexpr int kBlockSide = 64;

/// Cell (x, y) is bit x of rows[y].
struct alignas(64) Block {
  std::array<std::uint64_t, kBlockSide> rows;
};

struct BlockRun {
  const KernelRule* rule;
  const KernelRule* second_rule;  ///< For every second generation; the same pointer unless B0.
  unsigned generations;
};

/// The middle of a block. Cell (x, y) is bit kMargin + x of rows[y], and the other bits are 0.
struct alignas(64) TileCells {
  static constexpr int kMargin = 8;
  static constexpr int kSide = kBlockSide - 2 * kMargin;
  static constexpr std::uint64_t kBits = ((std::uint64_t{1} << kSide) - 1) << kMargin;

  std::array<std::uint64_t, kSide> rows;
};

/// The columns in which a tile has something: among its first kMargin rows, at all, and among its
/// last kMargin rows.
using TileColumns = std::array<std::uint64_t, 3>;

/// What a block that reaches past the board's edge has to know.
struct Rim {
  Block board;  ///< Set for the cells that are on it.
  Block seen;   ///< The cells beyond the edge.
  bool walls;   ///< Whether those stay dead.
};

struct BlockKernels {
  /// Advances four leaves, in the order of Quarters, by at most 16 generations.
  void (*step_leaves)(const std::array<const Leaf*, 4>& leaves, Leaf& middle,
                      const BlockRun& run) noexcept;

  /// Advances the middle one of 3 x 3 tiles, given in reading order, by at most kMargin
  /// generations. Returns where the result differs from what `out` held. `rim` may be null.
  TileColumns (*step_tile)(const std::array<const TileCells*, 9>& tiles, TileCells& out,
                           const BlockRun& run, const Rim* rim) noexcept;
};

}  // namespace tilelife::detail
