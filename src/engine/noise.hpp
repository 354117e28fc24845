#pragma once

// A Perturbation's noise as the kernels take it. docs/noise.md defines both, and neither changes.

#include <cstdint>

#include "kernel/noise_kernels.hpp"
#include "tilelife/perturbation.hpp"

namespace tilelife::detail {

NoiseOdds noise_odds(const Perturbation& perturbation) noexcept;

/// For the step that starts from `generation`.
NoiseKeys noise_keys(std::uint64_t seed, std::uint64_t generation) noexcept;

}  // namespace tilelife::detail
