#pragma once

// The one way to split rows into tasks.

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "base/rect.hpp"
#include "parallel/executor.hpp"

namespace tilelife::detail {

/// Work is counted in updates of packed cells under Life. This much takes a few microseconds, which
/// pays for starting a task.
inline constexpr double kLeastWorkInTask = 1 << 20;

/// The work of converting a cell between two layouts.
inline constexpr double kConversionWork = 6;

/// The work of updating a cell under noise.
inline constexpr double kNoiseWork = 14;

/// A long run starts its tasks once for many generations, so a cell counts for this much in it.
inline constexpr double kLongRunWork = 8;

inline double cells_in(const Rect& area) noexcept {
  return static_cast<double>(area.width()) * static_cast<double>(area.height());
}

/// The rows from `top` up to `bottom`.
struct Band {
  [[nodiscard]] std::int64_t rows() const noexcept { return bottom - top; }

  /// Part `index` of `parts` that differ by at most a row.
  [[nodiscard]] Band part(std::int64_t index, std::int64_t parts) const noexcept {
    if (parts == 1) return *this;
    return {top + even_split(rows(), parts, index), top + even_split(rows(), parts, index + 1)};
  }

  std::int64_t top;
  std::int64_t bottom;
};

/// How many tasks this work pays for: at most one for each row, and one for each thread.
inline std::int64_t count_tasks(const Executor& executor, std::int64_t rows, double work) {
  if (work < 2 * kLeastWorkInTask) return 1;  // Asking oneTBB would take as long as a small job.
  const auto threads = std::min<std::int64_t>(rows, executor.threads());
  return static_cast<std::int64_t>(std::min(static_cast<double>(threads), work / kLeastWorkInTask));
}

/// How many tasks the option of the tile size makes of these rows; 0 if it is not set.
inline std::int64_t count_asked_tiles(const Options& options, std::int64_t rows) noexcept {
  const std::uint64_t height = options.tile_height();
  return height == 0 ? 0 : static_cast<std::int64_t>(ceil_div<std::uint64_t>(rows, height));
}

/// Calls `action(band, task)` for each of `tasks` parts of the rows, on the executor's threads.
template <class Action>
void for_each_band(const Executor& executor, Band rows, std::int64_t tasks, const Action& action) {
  if (tasks == 1) return action(rows, std::size_t{0});
  executor.run(static_cast<std::size_t>(tasks), [&](std::size_t task, unsigned /*slot*/) {
    action(rows.part(static_cast<std::int64_t>(task), tasks), task);
  });
}

/// Calls `convert(part)` for bands of the area. With a null executor it stays on this thread.
template <class Convert>
void convert_in_bands(const Executor* executor, const Rect& area, const Convert& convert) {
  if (executor == nullptr) return convert(area);
  const std::int64_t tasks =
      count_tasks(*executor, area.height(), kConversionWork * cells_in(area));
  for_each_band(*executor, {area.top, area.bottom}, tasks, [&](Band rows, std::size_t /*task*/) {
    convert(Rect{area.left, rows.top, area.right, rows.bottom});
  });
}

}  // namespace tilelife::detail
