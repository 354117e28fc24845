// Runs a diagram's circuit where code cannot be generated. Each gate goes along a chunk of the row
// before the next, which spreads the cost of looking it up.

#if defined(TILELIFE_INTERPRETER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILELIFE_INTERPRETER_INL
#undef TILELIFE_INTERPRETER_INL
#else
#define TILELIFE_INTERPRETER_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "kernel/compiled/diagram_walk.hpp"
#include "rule/circuit.hpp"

HWY_BEFORE_NAMESPACE();
namespace tilelife::detail::HWY_NAMESPACE {

/// As in ListedGate. Only the output and the scratch are written.
using GateAreas = std::array<const std::uint8_t*, ListedGate::kAreas>;

template <class Ops, std::size_t kPairs>
HWY_NOINLINE HWY_FLATTEN void interpret_chunk(std::span<const ListedGate> gates,
                                              const GateAreas& areas) {
  using Vec = typename Ops::Vec;
  for (const ListedGate& gate : gates) {
    const std::uint8_t* const a = areas[gate.a.area] + gate.a.offset;
    const std::uint8_t* const b = areas[gate.b.area] + gate.b.offset;
    auto* const result = const_cast<std::uint8_t*>(areas[gate.result.area]) + gate.result.offset;
    const auto run = [&](const auto& apply) HWY_ATTR {
#pragma GCC unroll 16
      for (std::size_t at = 0; at < 2 * kPairs * Ops::kBytes; at += 2 * Ops::kBytes) {
        Ops::store(apply(Ops::load(a + at), Ops::load(b + at)), result + at);
      }
      constexpr std::size_t kEnd = 2 * kPairs * Ops::kBytes;
      if (gate.is_row_gate)
        Ops::store(apply(Ops::load(a + kEnd), Ops::load(b + kEnd)), result + kEnd);
    };
    switch (gate.table) {
      case Gate::kAnd: run([](Vec p, Vec q) HWY_ATTR { return p & q; }); break;
      case Gate::kOr: run([](Vec p, Vec q) HWY_ATTR { return p | q; }); break;
      case Gate::kXor: run([](Vec p, Vec q) HWY_ATTR { return p ^ q; }); break;
      case Gate::kAndNot: run([](Vec p, Vec q) HWY_ATTR { return Ops::and_not(p, q); }); break;
      default: run([](Vec p, Vec /*q*/) HWY_ATTR { return p ^ Ops::broadcast(~std::uint64_t{0}); });
    }
  }
}

template <class Ops, std::size_t kPairs = ListedGate::kMostPairs>
HWY_INLINE void interpret(std::span<const ListedGate> gates, GateAreas areas, std::size_t vectors) {
  for (std::size_t done = 0, step = 0; vectors >= 2 * kPairs; done += step) {
    interpret_chunk<Ops, kPairs>(gates, areas);
    // The last chunk overlaps the one before.
    if (done + 2 * kPairs == vectors) return;
    step = std::min(2 * kPairs, vectors - done - 2 * kPairs);
    for (const std::uint8_t*& area : std::span(areas).first(ListedGate::kScratch))
      area += step * Ops::kBytes;
  }
  if constexpr (kPairs > 1) interpret<Ops, kPairs / 4>(gates, areas, vectors);
}

}  // namespace tilelife::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
