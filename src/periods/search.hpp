#pragma once

#include <cstddef>
#include <cstdint>

#include "tilelife/periods.hpp"

namespace tilelife::detail {

/// None of these changes the answer. Tests lower them, to meet in short runs what takes long ones.
struct SearchTuning {
  std::uint64_t fingerprint_mask = ~std::uint64_t{0};
  std::size_t most_samples = std::size_t{1} << 15;
  std::uint64_t first_burst = 512;

  /// The generations that are searched before the first try at proving that nothing repeats.
  std::uint64_t head_start = 96;
};

/// step_until_periodic.
std::optional<Cycle> search_cycle(Universe& universe, const Options& options,
                                  std::uint64_t max_generations, const std::atomic<bool>* stop,
                                  const Universe::Progress& progress, const SearchTuning& tuning);

}  // namespace tilelife::detail
