// Compiles the register kernels once for each instruction set. kernels.cpp finds them by name.

#include "kernel/tiles/register_kernels.hpp"

#include "kernel/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/tiles/register_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernel/tiles/register-inl.hpp"
#include "kernel/vector_ops-inl.hpp"

namespace tilelife::detail::HWY_NAMESPACE {

extern constexpr RegisterKernels kRegisterKernels = make_register_kernels<VectorOps>();

}  // namespace tilelife::detail::HWY_NAMESPACE
