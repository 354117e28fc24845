// Compiles the folded kernels once for each instruction set. kernels.cpp finds them by name.

#include "kernel/folded/folded_kernels.hpp"

#include "kernel/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/folded/folded_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernel/folded/measure-inl.hpp"
#include "kernel/folded/outline_sums-inl.hpp"
#include "kernel/folded/square_sums-inl.hpp"
#include "kernel/folded/step-inl.hpp"
#include "kernel/folded/transpose-inl.hpp"

namespace tilelife::detail::HWY_NAMESPACE {

extern constexpr FoldedKernels kFoldedKernels{.step = step_folded<VectorOps>,
                                              .sum_squares = sum_squares,
                                              .sum_within_outlines = sum_within_outlines,
                                              .fill_sides = fill_sides<VectorOps>,
                                              .fill_seam = fill_seam<VectorOps>,
                                              .copy_bits = copy_single_bits,
                                              .fold = fold_piece,
                                              .unfold = unfold_piece,
                                              .transpose = transpose_squares,
                                              .count = count_cells,
                                              .find = find_cells,
                                              .count_patches = count_patches};

}  // namespace tilelife::detail::HWY_NAMESPACE
