#pragma once

// The kernels of the engines that skip cells. Each gathers a register tile of 64 x 64 cells,
// advances it in registers, and keeps the middle, which the missing cells around the register tile
// have not yet reached.

#include <array>
#include <cstdint>

#include "cells/quadtree/node.hpp"
#include "kernel/kernel_rule.hpp"

namespace tilelife::detail {

inline constexpr int kRegisterTileSide = 64;

/// Cell (x, y) is bit x of rows[y].
struct alignas(64) RegisterTile {
  std::array<std::uint64_t, kRegisterTileSide> rows;
};

struct RegisterRun {
  const KernelRule* rule;
  const KernelRule* second_rule;  ///< For every second generation; the same pointer unless B0.
  unsigned generations;
};

/// The middle of a register tile. Cell (x, y) is bit kHalo + x of rows[y], and the other bits are
/// 0.
struct alignas(64) TileCells {
  static constexpr int kHalo = 8;
  static constexpr int kSide = kRegisterTileSide - 2 * kHalo;
  static constexpr std::uint64_t kBits = ((std::uint64_t{1} << kSide) - 1) << kHalo;

  std::array<std::uint64_t, kSide> rows;
};

/// The columns in which a tile has something: among its first kHalo rows, at all, and among its
/// last kHalo rows.
using TileColumns = std::array<std::uint64_t, 3>;

/// What a register tile that reaches past the board's edge has to know.
struct EdgeCells {
  RegisterTile board;  ///< Set for the cells that are on it.
  RegisterTile seen;   ///< The cells beyond the edge.
  bool walls;          ///< Whether those stay dead.
};

struct RegisterKernels {
  /// Advances four leaves, in the order of Quarters, by at most 16 generations.
  void (*step_leaves)(const std::array<const Leaf*, 4>& leaves, Leaf& middle,
                      const RegisterRun& run) noexcept;

  /// Advances the middle one of 3 x 3 tiles, given in reading order, by at most kHalo
  /// generations. Returns where the result differs from what `out` held. `edges` may be null.
  TileColumns (*step_tile)(const std::array<const TileCells*, 9>& tiles, TileCells& out,
                           const RegisterRun& run, const EdgeCells* edges) noexcept;
};

}  // namespace tilelife::detail
