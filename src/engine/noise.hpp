#pragma once

// A Perturbation's noise as the kernels take it. docs/noise.md defines both, and neither changes.

#include <array>
#include <cstdint>

#include "kernel/noise_kernels.hpp"
#include "tilelife/perturbation.hpp"

namespace tilelife::detail {

/// For each kind of cell of NoiseOdds, the chance of the opposite state, in units of 2^-60.
std::array<std::uint64_t, 4> noise_thresholds(const Perturbation& perturbation) noexcept;

NoiseOdds noise_odds(const Perturbation& perturbation) noexcept;

/// For the step that starts from `generation`.
NoiseKeys noise_keys(std::uint64_t seed, std::uint64_t generation) noexcept;

}  // namespace tilelife::detail
