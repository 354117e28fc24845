// Compiles the counting kernels once for each instruction set. kernels.cpp finds them by name.

#include "kernel/counting/counting_kernels.hpp"

#include "kernel/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/counting/counting_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernel/counting/counting-inl.hpp"

namespace tilelife::detail::HWY_NAMESPACE {

extern constexpr CountingKernels kCountingKernels{
    add_run_counts,
    sum_strings,
    sum_runs,
    sum_neighbours,
    add_plane,
    {store_numbers<std::uint8_t>, store_numbers<std::uint16_t>, store_numbers<std::uint32_t>,
     store_numbers<std::uint64_t>, store_numbers<float>, store_numbers<double>}};

}  // namespace tilelife::detail::HWY_NAMESPACE
