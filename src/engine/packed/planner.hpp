#pragma once

#include <cstdint>

#include "engine/packed/tiling.hpp"
#include "tilelife/options.hpp"

namespace tilelife::detail {

struct PlanRequest {
  Rect board;
  Edges edges;
  bool in_place = false;
  unsigned threads = 1;

  /// The generations wanted, or kLongRun if there are at least as many.
  std::int64_t generations = 1;

  /// What a cell takes on the surfaces: 1 in a Bitmap, 8 or more in a caller's array.
  int bits_per_cell = 1;

  /// For pinned threads on several NUMA nodes, the most tasks that may share a band of rows.
  unsigned threads_per_node = 0;

  friend bool operator==(const PlanRequest&, const PlanRequest&) = default;
};

inline constexpr std::int64_t kLongRun = 8 * kMaxDepth;

/// The tiling that a model of the costs expects to be fastest, within what `options` fix.
Tiling plan_tiling(const PlanRequest& request, const Options& options);

}  // namespace tilelife::detail
