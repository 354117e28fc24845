// Compiles the noise kernels once for each instruction set. kernels.cpp finds them by name.

#include "kernel/noise/noise_kernels.hpp"

#include "kernel/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/noise/noise_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernel/noise/noise-inl.hpp"

namespace tilelife::detail::HWY_NAMESPACE {

extern constexpr NoiseKernels kNoiseKernels{draw_noise};

}  // namespace tilelife::detail::HWY_NAMESPACE
