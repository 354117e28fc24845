// Compiles the noise kernels once for each instruction set. kernels.cpp finds them by name.

#include "kernel/noise_kernels.hpp"

#include "kernel/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/noise_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernel/held-inl.hpp"
#include "kernel/noise-inl.hpp"

namespace tilelife::detail::HWY_NAMESPACE {

extern constexpr NoiseKernels kNoiseKernels{add_noise, hold, restore_strided, step_strided_life};

}  // namespace tilelife::detail::HWY_NAMESPACE
