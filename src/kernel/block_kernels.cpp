// Compiles the block kernels once for each instruction set. kernels.cpp finds them by name.

#include "kernel/block_kernels.hpp"

#include "kernel/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/block_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernel/block-inl.hpp"
#include "kernel/vector_ops-inl.hpp"

namespace tilelife::detail::HWY_NAMESPACE {

extern constexpr BlockKernels kBlockKernels = make_block_kernels<VectorOps>();

}  // namespace tilelife::detail::HWY_NAMESPACE
