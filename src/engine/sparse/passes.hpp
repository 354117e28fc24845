#pragma once

// How the sparse engine cuts a run into passes, and the work that they take.

#include <algorithm>
#include <cstdint>

#include "engine/context.hpp"
#include "engine/sparse/across_edges.hpp"

namespace tilelife::detail {

/// To gather a tile, store it and wake those around it.
inline constexpr double kTileGatherWork = 100;

inline double tile_pass_work(double generation_work, unsigned depth) noexcept {
  return kTileGatherWork + generation_work * depth;
}

/// The depth of the passes for a run in which `awake` of the `tiles` are changing.
///
/// A change of depth wakes every tile for two passes. A run that ends in a shallow pass has two of
/// them, so where most tiles sleep, a lesser depth that divides the run is quicker.
inline unsigned sparse_depth(const Context& context, std::uint64_t generations, std::size_t awake,
                             std::size_t tiles) {
  // Runs this short would be all disturbance, and never show how many tiles can sleep.
  constexpr std::uint64_t kShortRun = 64;
  constexpr unsigned kGenerationsPerGather = 3;

  const unsigned deepest = deepest_pass(context.topology);
  if (context.options.pass_depth() != 0) return std::min(deepest, context.options.pass_depth());
  unsigned divisor = deepest;
  while (generations % divisor != 0) --divisor;
  const auto work = [&](unsigned depth, Uint128 stepped, std::uint64_t passes) {
    return stepped * passes * (depth + kGenerationsPerGather);
  };
  return generations <= kShortRun ||
                 work(divisor, awake, generations / divisor) <
                     work(deepest, awake, generations / deepest) + work(deepest, tiles, 4)
             ? divisor
             : deepest;
}

}  // namespace tilelife::detail
