#include "kernel/model_kernels.hpp"

#include "kernel/model_ops.hpp"
#include "kernel/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/model_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernel/folded/step-inl.hpp"
#include "kernel/tiles/register-inl.hpp"
#include "kernel/vector_ops-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tilelife::detail::HWY_NAMESPACE {

template <class Ops>
void apply_ops(const std::array<test::Lanes, 3>& inputs, test::Lanes* results) {
  const auto a = Ops::load(inputs[0].data());
  const auto b = Ops::load(inputs[1].data());
  const auto c = Ops::load(inputs[2].data());
  std::array<std::uint32_t, 16> sources{};
  for (std::size_t i = 0; i < sources.size(); ++i) sources[i] = inputs[2][0] >> 4 * i & 15;
  // The three tables that pass one input through fix the order of the inputs.
  for (const auto& result : {Ops::broadcast(inputs[0][1]),
                             Ops::pin(a),
                             a & b,
                             a | b,
                             a ^ b,
                             Ops::and_not(a, b),
                             Ops::select(a, b, c),
                             Ops::template shift_left<4>(a),
                             Ops::template shift_right<2>(a),
                             Ops::shift_left(a, b & Ops::broadcast(63)),
                             Ops::shift_right(a, b & Ops::broadcast(63)),
                             Ops::permute(a, Ops::load(sources.data())),
                             Ops::west_of(a, b),
                             Ops::east_of(a, b),
                             Ops::template rotate_lanes<1>(a),
                             Ops::template rotate_lanes<7>(a),
                             Ops::even_lanes(a, b),
                             Ops::odd_lanes(a, b),
                             Ops::template ternary<0xF0>(a, b, c),
                             Ops::template ternary<0xCC>(a, b, c),
                             Ops::template ternary<0xAA>(a, b, c),
                             Ops::template ternary<0x94>(a, b, c),
                             Ops::template ternary<0xC5>(a, b, c)}) {
    alignas(64) test::Lanes lanes;
    Ops::store(result, lanes.data());
    *results++ = lanes;
  }
}

}  // namespace tilelife::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE

namespace tilelife::test {

const detail::Kernels& model_kernels() {
  namespace target = detail::HWY_NAMESPACE;
  static constexpr detail::FoldedKernels kFolded{.step = target::step_folded<ModelOps>,
                                                 .fill_sides = target::fill_sides<ModelOps>,
                                                 .fill_seam = target::fill_seam<ModelOps>};
  static constexpr detail::Kernels kModel{"the model of AVX-512", ModelOps::kLanes, &kFolded};
  return kModel;
}

const detail::RegisterKernels& model_register_kernels() {
  static constexpr detail::RegisterKernels kModel =
      detail::HWY_NAMESPACE::make_register_kernels<ModelOps>();
  return kModel;
}

std::vector<std::string> isas_by_highway() {
  const std::int64_t found = (hwy::SupportedTargets() | HWY_ENABLED_BASELINE) & HWY_TARGETS;
  std::vector<std::string> names;
  for (const auto& [target, name] : {std::pair{HWY_AVX3_DL, "avx512-vbmi2"},
                                     {HWY_AVX3, "avx512"},
                                     {HWY_AVX2, "avx2"},
                                     {HWY_SSE4, "sse4"},
                                     {TILELIFE_NEON, "neon"},
                                     {HWY_SCALAR, "scalar"}}) {
    if ((found & target) != 0) names.emplace_back(name);
  }
  return names;
}

std::vector<Lanes> apply_every_op(std::string_view isa, const std::array<Lanes, 3>& inputs) {
  using namespace detail;
  std::vector<Lanes> results(23);
  if (isa == "model") HWY_NAMESPACE::apply_ops<ModelOps>(inputs, results.data());
#if HWY_TARGETS & HWY_AVX3
  if (isa == "avx512") N_AVX3::apply_ops<N_AVX3::VectorOps>(inputs, results.data());
  if (isa == "avx512-vbmi2") N_AVX3_DL::apply_ops<N_AVX3_DL::VectorOps>(inputs, results.data());
#endif
  return results;
}

}  // namespace tilelife::test

#endif
