#include "engine/packed/cache_budget.hpp"

#include <algorithm>

#include "kernel/sliced_layout.hpp"
#include "tilelife/machine.hpp"

namespace tilelife::detail {

const CacheBudget& cache_budget() {
  static const CacheBudget sizes = [] {
    // The lower bounds stand in where the system does not say.
    const std::size_t level1 = std::clamp<std::size_t>(cache_size(1), 32 << 10, 128 << 10);
    const std::size_t level2 = std::clamp<std::size_t>(cache_size(2), 256 << 10, 2 << 20);
    constexpr std::size_t kBothCopies = 2 * sliced::kRowBytes;

    // Each copy has two rows of context, and a sixth of the cache is left to the rows sliding in.
    const std::size_t wave_rows = (level1 * 5 / 6 / kBothCopies - 2) / 2 * 2;
    const std::size_t waves = std::max<std::size_t>(2, level2 / 4 / kBothCopies / wave_rows);
    return CacheBudget{.wave_rows = static_cast<std::int64_t>(wave_rows),
                       .sliding_rows = static_cast<std::int64_t>(waves * wave_rows),
                       .narrow_tile_bytes = level2 / 8,
                       .resident_bytes = level2 / 4};
  }();
  return sizes;
}

}  // namespace tilelife::detail
