#pragma once

#include <cstddef>
#include <cstdint>

namespace tilelife::detail {

/// What the packed engine derives from this machine's caches.
struct CacheBudget {
  /// The sliced rows that go through all of a pass's generations together. Two such waves fit in
  /// the level 1 cache. Even.
  std::int64_t wave_rows;

  /// How far the wave slides through its scratch, in level 2, before it is moved back to the top.
  std::int64_t sliding_rows;

  /// The largest narrow tile, so that its two copies stay well within level 2.
  std::size_t narrow_tile_bytes;

  /// A surface larger than this has left level 2 by the time that the next pass returns to it.
  std::size_t resident_bytes;
};

const CacheBudget& cache_budget();

}  // namespace tilelife::detail
