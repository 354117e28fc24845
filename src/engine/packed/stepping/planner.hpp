#pragma once

// The choices that affect only speed: the shape of the fold, and the tiles and depth of a pass.

#include <cstdint>

#include "engine/context.hpp"
#include "engine/packed/stepping/scheduler.hpp"

namespace tilelife::detail {

/// What a PackedCore steps.
struct CoreShape {
  /// For a board that only stands in for other storage. Beyond the cache, one buffer is faster.
  [[nodiscard]] static CoreShape for_copy(const Rect& area) noexcept {
    return {.area = area, .in_place = cells_in(area) > 1 << 22};
  }

  Rect area;                ///< On the board to which noise and masks refer.
  std::int64_t boards = 1;  ///< A power of two.
  bool in_place = false;
  bool uses_threads = true;
  bool needs_circuit = false;  ///< Otherwise the bytes engine stands in, where that is faster.

  // The core sets these itself.
  bool is_noisy = false;
  bool is_on_bytes = false;

  friend bool operator==(const CoreShape&, const CoreShape&) = default;
};

class Planner {
 public:
  /// The context's rule and topology count too.
  Planner(const Context& context, const CoreShape& shape);

  [[nodiscard]] Fold choose_fold() const noexcept;

  /// For a run of this many generations. Its depth is at most that.
  [[nodiscard]] Tiling choose_tiling(const Fold& fold, std::uint64_t generations) const noexcept;

  /// As many passes as take a few milliseconds, and at least one. A run can stop only after those.
  [[nodiscard]] std::uint64_t passes_at_once(const Tiling& tiling,
                                             std::uint64_t generations) const noexcept;

  [[nodiscard]] std::int64_t most_threads() const noexcept { return threads_; }

 private:
  [[nodiscard]] double cost_of(FoldAxis across, FoldAxis down) const noexcept;

  const Context& context_;
  CoreShape shape_;
  bool is_twisted_;
  std::int64_t planes_;
  std::int64_t reach_;  // Beyond radius 1, the least side of a patch or a tile. Otherwise it is 1.
  std::int64_t asked_tiles_ = 0;
  std::int64_t asked_depth_;
  double work_;  // Of a generation.
  std::int64_t threads_ = 1;
};

}  // namespace tilelife::detail
