// Compiles the batch kernels once for each instruction set. kernels.cpp finds them by name.

#include "kernel/batch_kernels.hpp"

#include "kernel/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/batch_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernel/batch-inl.hpp"

namespace tilelife::detail::HWY_NAMESPACE {

extern constexpr BatchKernels kBatchKernels{step_group, transpose_squares, stack_boards,
                                            unstack_board};

}  // namespace tilelife::detail::HWY_NAMESPACE
