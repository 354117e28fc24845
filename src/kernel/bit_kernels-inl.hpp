// The bit kernels over any type like VectorOps. The tests supply a portable model of AVX-512.

#if defined(TILELIFE_BIT_KERNELS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILELIFE_BIT_KERNELS_INL
#undef TILELIFE_BIT_KERNELS_INL
#else
#define TILELIFE_BIT_KERNELS_INL
#endif

#include "kernel/kernels.hpp"
#include "kernel/narrow-inl.hpp"
#include "kernel/sliced-inl.hpp"
#include "kernel/strided-inl.hpp"

namespace tilelife::detail::HWY_NAMESPACE {

template <class Ops>
constexpr BitKernels make_bit_kernels() {
  return {.slice = transpose_rows<Ops, true>,
          .unslice = transpose_rows<Ops, false>,
          .rotate_segments = rotate_segments<Ops>,
          .step_sliced = step_sliced<Ops>,
          .step_narrow = step_narrow<Ops>,
          .step_strided = step_strided<Ops>,
          .fill_strided_ghosts = fill_strided_ghosts<Ops>,
          .lanes = Ops::kLanes};
}

}  // namespace tilelife::detail::HWY_NAMESPACE

#endif
