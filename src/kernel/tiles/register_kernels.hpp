#pragma once

// The kernels of the engines that skip cells. Each gathers a register tile of 64 x 64 cells,
// advances it in registers, and keeps the middle, which the missing cells around the register tile
// have not yet reached.

#include <array>
#include <cstdint>
#include <span>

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

/// In the order of Quarters.
using FourLeaves = std::array<const Leaf*, 4>;

struct TileStep {
  std::array<const TileCells*, 9> around;  ///< In reading order, with the tile in the middle.
  TileCells* out;
  TileColumns changes;  ///< Where the result differs from what `out` held.
};

/// Tiles that are given together may advance abreast, which is quicker.
struct RegisterKernels {
  /// Advances each square by at most 16 generations, and stores its middle.
  void (*step_leaves)(std::span<const FourLeaves> squares, Leaf* middles,
                      const RegisterRun& run) noexcept;

  /// These advance by at most kHalo generations.
  void (*step_tiles)(std::span<TileStep> steps, const RegisterRun& run) noexcept;
  void (*step_edge_tile)(TileStep& step, const RegisterRun& run, const EdgeCells& edges) noexcept;

  /// Advances a board that is 64 cells wide, under the run's first rule. Each lane holds a band of
  /// an even number of its rows, between two vectors of scratch, and the last row lies above the
  /// first. The board alternates with `spare`, and the one that holds the result is returned.
  std::uint64_t* (*step_stack)(std::uint64_t* words, std::uint64_t* spare, std::size_t band_rows,
                               const RegisterRun& run) noexcept;
};

}  // namespace tilelife::detail
