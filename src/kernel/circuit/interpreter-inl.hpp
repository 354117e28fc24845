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

#include "kernel/compiled/diagram_walk.hpp"
#include "rule/circuit.hpp"

HWY_BEFORE_NAMESPACE();
namespace tilelife::detail::HWY_NAMESPACE {

/// The areas are as in ListedGate, and only the output and the scratch are written.
template <class Ops>
HWY_NOINLINE void interpret(const DiagramWalk& code,
                            std::array<const std::uint8_t*, ListedGate::kAreas> areas,
                            std::size_t vectors) {
  using Vec = typename Ops::Vec;
  for (std::size_t left = vectors * Ops::kBytes, bytes = 0; left != 0; left -= bytes) {
    bytes = std::min(left, code.chunk_bytes);
    for (const ListedGate& gate : code.gates) {
      const std::uint8_t* const a = areas[gate.a.area] + gate.a.offset;
      const std::uint8_t* const b = areas[gate.b.area] + gate.b.offset;
      auto* const result = const_cast<std::uint8_t*>(areas[gate.result.area]) + gate.result.offset;
      const auto run = [&](const auto& apply) HWY_ATTR {
        const auto one = [&](std::size_t at) HWY_ATTR {
          Ops::store(apply(Ops::load(a + at), Ops::load(b + at)), result + at);
        };
        constexpr std::size_t kStep = 2 * Ops::kBytes;
        std::size_t at = 0;
        for (; at + 4 * kStep <= bytes; at += 4 * kStep) {
          one(at), one(at + kStep), one(at + 2 * kStep), one(at + 3 * kStep);
        }
        for (; at < bytes; at += kStep) one(at);
      };
      switch (gate.table) {
        case Gate::kAnd: run([](Vec p, Vec q) HWY_ATTR { return p & q; }); break;
        case Gate::kOr: run([](Vec p, Vec q) HWY_ATTR { return p | q; }); break;
        case Gate::kXor: run([](Vec p, Vec q) HWY_ATTR { return p ^ q; }); break;
        case Gate::kAndNot: run([](Vec p, Vec q) HWY_ATTR { return Ops::and_not(p, q); }); break;
        default:
          run([](Vec p, Vec /*q*/) HWY_ATTR { return p ^ Ops::broadcast(~std::uint64_t{0}); });
      }
    }
    std::for_each(areas.begin(), areas.end() - 1,
                  [&](const std::uint8_t*& area) { area += bytes; });
  }
}

}  // namespace tilelife::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
