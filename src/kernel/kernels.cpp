// Compiles the kernels once for each instruction set, and finds those that this processor can run.
// Highway's own dispatch is process-wide, so each engine holds a table of ours instead.

#include "kernel/kernels.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "kernel/targets.hpp"
#include "tilelife/machine.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernel/circuit/ceiling-inl.hpp"
#include "kernel/rows/bytes-inl.hpp"
#include "kernel/rows/convert-inl.hpp"
#include "kernel/rows/shifting-inl.hpp"
#include "kernel/rows/words-inl.hpp"
#include "kernel/vector_ops-inl.hpp"

namespace tilelife::detail::HWY_NAMESPACE {

extern const FoldedKernels kFoldedKernels;
extern const RegisterKernels kRegisterKernels;
extern const NoiseKernels kNoiseKernels;
extern const CountingKernels kCountingKernels;

constexpr Kernels make_kernels(std::string_view isa) {
  return {isa,
          VectorOps::kLanes,
          &kFoldedKernels,
          &kRegisterKernels,
          &kNoiseKernels,
          &kCountingKernels,
          step_words,
          step_bytes,
          finish_streaming,
          {pack<std::uint8_t>, pack<std::uint16_t>, pack<std::uint32_t>, pack<std::uint64_t>,
           pack<float>, pack<double>},
          {unpack<std::uint8_t>, unpack<std::uint16_t>, unpack<std::uint32_t>,
           unpack<std::uint64_t>, unpack<float>, unpack<double>},
          copy_byte_rows,
          count_bits,
          combine_words,
          saturate_logic_units<VectorOps>};
}

}  // namespace tilelife::detail::HWY_NAMESPACE

#if HWY_ONCE

#if HWY_TARGETS == HWY_SCALAR
#pragma GCC warning \
    "tilelife has no vector kernel for this target, and will be several times slower"
#endif

namespace tilelife {
namespace detail {
namespace {

struct Target {
  std::int64_t highway_bit;
  Kernels kernels;
};

constexpr std::array kCompiledTargets {
#if HWY_TARGETS & HWY_AVX3_DL
  Target{HWY_AVX3_DL, N_AVX3_DL::make_kernels("avx512-vbmi2")},
#endif
#if HWY_TARGETS & HWY_AVX3
      Target{HWY_AVX3, N_AVX3::make_kernels("avx512")},
#endif
#if HWY_TARGETS & HWY_AVX2
      Target{HWY_AVX2, N_AVX2::make_kernels("avx2")},
#endif
#if HWY_TARGETS & HWY_SSE4
      Target{HWY_SSE4, N_SSE4::make_kernels("sse4")},
#endif
#if HWY_TARGETS & HWY_NEON_WITHOUT_AES
      Target{HWY_NEON_WITHOUT_AES, N_NEON_WITHOUT_AES::make_kernels("neon")},
#endif
#if HWY_TARGETS & HWY_NEON
      Target{HWY_NEON, N_NEON::make_kernels("neon")},
#endif
      Target{HWY_SCALAR, N_SCALAR::make_kernels("scalar")},
};

/// As Highway's bits. Its own function is in a shared library that spends milliseconds timing the
/// clock when it is loaded, which is longer than many whole runs.
std::int64_t supported_targets() {
  std::int64_t targets = HWY_ENABLED_BASELINE | HWY_SCALAR;
#if HWY_ARCH_X86
  __builtin_cpu_init();  // A caller's static initialiser may come before the runtime's.
  if (!__builtin_cpu_supports("sse4.2") || !__builtin_cpu_supports("popcnt")) return targets;
  targets |= HWY_SSE4;
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi") ||
      !__builtin_cpu_supports("bmi2") || !__builtin_cpu_supports("fma")) {
    return targets;
  }
  targets |= HWY_AVX2;
  if (!__builtin_cpu_supports("avx512f") || !__builtin_cpu_supports("avx512vl") ||
      !__builtin_cpu_supports("avx512dq") || !__builtin_cpu_supports("avx512bw")) {
    return targets;
  }
  targets |= HWY_AVX3;
  if (__builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512vbmi2") &&
      __builtin_cpu_supports("avx512bitalg") && __builtin_cpu_supports("avx512vpopcntdq") &&
      __builtin_cpu_supports("avx512vnni") && __builtin_cpu_supports("gfni")) {
    targets |= HWY_AVX3_DL;
  }
#endif
  return targets;
}

constexpr std::array<std::string_view, 6> kKnownIsas{"avx512-vbmi2", "avx512", "avx2",
                                                     "sse4",         "neon",   "scalar"};

}  // namespace

std::span<const Kernels* const> usable_kernels() {
  // No lock that a fork could leave held, and no allocation: every thread finds the same.
  thread_local std::array<const Kernels*, kCompiledTargets.size()> found;
  thread_local std::size_t count = 0;
  if (count == 0) {
    const std::int64_t supported = supported_targets();
    for (const Target& target : kCompiledTargets) {
      if ((supported & target.highway_bit) != 0) found[count++] = &target.kernels;
    }
  }
  return {found.data(), count};
}

const Kernels& kernels_for(std::string_view isa) {
  if (isa.empty()) return *usable_kernels().front();
  const std::string name = fold_spelling(isa);
  for (const Kernels* kernels : usable_kernels()) {
    if (kernels->isa == name) return *kernels;
  }
  const std::string choices = fmt::format("{}", fmt::join(available_isas(), ", "));
  if (std::ranges::find(kKnownIsas, name) != kKnownIsas.end()) {
    fail(ErrorKind::unsupported, "this processor lacks the instruction set {}; choose from {}",
         name, choices);
  }
  fail(ErrorKind::bad_input, "unknown instruction set {}; choose from {}", quote(isa), choices);
}

}  // namespace detail

std::vector<std::string> available_isas() {
  std::vector<std::string> names;
  for (const detail::Kernels* kernels : detail::usable_kernels()) names.emplace_back(kernels->isa);
  return names;
}

}  // namespace tilelife

#endif
