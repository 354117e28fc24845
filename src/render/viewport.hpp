#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "tilelife/pattern.hpp"

namespace tilelife::render {

/// A coordinate, which may lie beyond the limits of the plane.
__extension__ using Coordinate = __int128;

/// The coarsest scale: a few blocks of it cover the plane.
inline constexpr int kMaxLog2Scale = 62;

/// A rectangle of square blocks, each 2^log2_scale cells on a side. Block (0, 0) starts at cell
/// (0, 0), so that blocks are a quadtree's nodes, and a moving view does not shimmer.
struct Viewport {
  int log2_scale = 0;
  Coordinate first_column = 0;
  Coordinate first_row = 0;
  std::size_t columns = 0;
  std::size_t rows = 0;

  /// The blocks that hold any cell of `cells`, which is not empty.
  static Viewport covering(const Box& cells, int log2_scale);

  [[nodiscard]] bool contains(const Viewport& other) const noexcept;
};

/// All of a bounded board; otherwise the live cells' bounds, across the whole of a bounded axis.
std::optional<Box> area_of_interest(const Pattern& pattern);

/// The live fraction of each block, row after row.
std::vector<float> sample(const Pattern& pattern, const Viewport& view, unsigned threads = 1);

/// The commonest live state of each block. Empty if the rule has only one.
std::vector<std::uint8_t> sample_states(const Pattern& pattern, const Viewport& view);

/// Turns densities into shades. Settled Life is 3% alive and a large machine far less, so shades
/// are relative to the densest block, and no life is ever too faint to see.
class Tone {
 public:
  /// Takes these densities into account.
  void include(const std::vector<float>& densities);

  /// From 0, for no life, to 1.
  [[nodiscard]] float ink(float density) const noexcept;

 private:
  float densest_ = 0;
};

}  // namespace tilelife::render
