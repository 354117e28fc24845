#pragma once

// Soups on a small board, 64 at a time, in one fold.
//
// Nearly every such soup ends with a period that divides 6. Then generation t equals generation
// t - 6 for the first time when the cycle begins at t - 6, so one run finds the exact answer.

#include <atomic>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "tilelife/periods.hpp"

namespace tilelife::detail {

/// Whether soups like this one are faster in a group, and the options allow one.
bool suits_soup_group(const Pattern& soup, const Options& options);

/// The ends of up to 64 soups, without their seeds. It gives nothing for a soup that is unlike the
/// first, has another period, or lasts much longer than the others.
std::vector<std::optional<SoupEnd>> settle_soup_group(std::span<const Pattern> soups,
                                                      std::uint64_t max_generations,
                                                      const Options& options,
                                                      const std::atomic<bool>* stop);

}  // namespace tilelife::detail
