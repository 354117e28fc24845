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
    add_rectangles,
    add_plane,
    {store_numbers<std::uint8_t>, store_numbers<std::uint16_t>, store_numbers<std::uint32_t>,
     store_numbers<std::uint64_t>, store_numbers<float>, store_numbers<double>},
    {numbers_fit<std::uint8_t>, numbers_fit<std::uint16_t>, numbers_fit<std::uint32_t>,
     numbers_fit<std::uint64_t>, numbers_fit<float>, numbers_fit<double>},
    {load_numbers<std::uint8_t>, load_numbers<std::uint16_t>, load_numbers<std::uint32_t>,
     load_numbers<std::uint64_t>, load_numbers<float>, load_numbers<double>},
    {slice_probabilities<std::uint8_t>, slice_probabilities<std::uint16_t>,
     slice_probabilities<std::uint32_t>, slice_probabilities<std::uint64_t>,
     slice_probabilities<float>, slice_probabilities<double>}};

}  // namespace tilelife::detail::HWY_NAMESPACE
