// Measures the ceiling: the cell updates that a core could do if it ran nothing but the gates of
// the library's Life circuit.

#if defined(TILELIFE_CEILING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILELIFE_CEILING_INL
#undef TILELIFE_CEILING_INL
#else
#define TILELIFE_CEILING_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <cstddef>
#include <cstdint>

#include "rule/circuit.hpp"

HWY_BEFORE_NAMESPACE();
namespace tilelife::detail::HWY_NAMESPACE {

template <class Ops>
double saturate_logic_units(std::uint64_t rounds) noexcept {
  using Vec = typename Ops::Vec;
  constexpr std::size_t kChains = 12;  // Enough to hide the latency on every port.
  constexpr std::size_t kRepeats = 8;  // Enough to hide the loop.

  const Vec a = Ops::pin(Ops::broadcast(rounds));
  const Vec b = Ops::pin(Ops::broadcast(~rounds));
  std::array<Vec, kChains> chains;
#pragma GCC unroll 12
  for (std::size_t i = 0; i < kChains; ++i) chains[i] = Ops::broadcast(rounds + i);

  for (std::uint64_t round = 0; round < rounds; ++round) {
#pragma GCC unroll 96
    for (std::size_t i = 0; i < kChains * kRepeats; ++i) {
      Vec& chain = chains[i % kChains];
      if constexpr (Ops::kHasTernary) {
        chain = Ops::pin(Ops::template ternary<0x96>(chain, a, b));
      } else {
        chain = Ops::pin(chain ^ a);
      }
    }
  }

  Vec result = b;
#pragma GCC unroll 12
  for (const Vec& chain : chains) result = result ^ chain;
  alignas(Vec) std::array<std::uint64_t, Ops::kLanes> words;
  Ops::store(result, words.data());
  [[maybe_unused]] const volatile std::uint64_t used = words[0];

  constexpr double kGates = life_gates(Ops::kHasTernary ? Arity::three : Arity::two);
  return static_cast<double>(rounds) * kChains * kRepeats * Ops::kBytes * 8 / kGates;
}

}  // namespace tilelife::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
