#include "engine/gpu/step_source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <set>
#include <string_view>
#include <vector>

#include "engine/gpu/sources.hpp"
#include "rule/synthesis/synthesis.hpp"

namespace tilelife::detail::gpu {
namespace {

/// The gates of LifeCircuit, which took a far longer search than a run can afford.
Circuit life_circuit() {
  // Each row's signals are west, centre, east, and the low and the high bit of their sum.
  constexpr Signal kAboveLo = 3, kAboveHi = 4, kA = 6, kALo = 8, kAHi = 9;
  constexpr Signal kB = 11, kBLo = 13, kBHi = 14, kBelowLo = 18, kBelowHi = 19;
  Circuit life{.row_gates = {{{0, 2, 1}, 0x96}, {{2, 3, 1}, 0xB2}}};
  const auto gate = [&](std::uint8_t table, Signal a, Signal b, Signal c) {
    life.pair_gates.push_back({{a, b, c}, table});
    return static_cast<Signal>(Circuit::kRows * life.row_signals() + life.pair_gates.size() - 1);
  };
  const Signal p = gate(0x17, kAHi, kBHi, kBLo);
  const Signal q = gate(0x2B, kAHi, kBHi, kBLo);
  const Signal r = gate(0x7E, q, kBLo, kALo);
  const auto next = [&](Signal third_lo, Signal third_hi, Signal cells) {
    const Signal v = gate(0x69, third_lo, kBLo, kALo);
    const Signal s = gate(0x8B, third_lo, r, q);
    return gate(0xB0, gate(0x86, third_hi, p, s), v, cells);
  };
  life.outputs = {next(kAboveLo, kAboveHi, kA), next(kBelowLo, kBelowHi, kB)};
  return life;
}

/// For each table, a short expression in a, b and c. XOR counts double, because compilers regroup
/// it across gates, and then need more three-input instructions.
std::array<std::string, 256> short_expressions() {
  std::array<std::string, 256> expressions;
  std::vector<std::vector<unsigned>> by_cost(1);
  const auto offer = [&](unsigned table, const std::string& expression) {
    if (!expressions[table].empty()) return;
    expressions[table] = expression;
    by_cost.back().push_back(table);
  };
  const auto join = [&](char sign, std::size_t cost_of_operands, const auto& operation) {
    for (std::size_t on_left = 0; on_left <= cost_of_operands; ++on_left) {
      for (const unsigned x : by_cost[on_left]) {
        for (const unsigned y : by_cost[cost_of_operands - on_left]) {
          offer(operation(x, y), fmt::format("({} {} {})", expressions[x], sign, expressions[y]));
        }
      }
    }
  };
  offer(Gate::kA, "a");
  offer(Gate::kB, "b");
  offer(Gate::kC, "c");
  for (std::size_t cost = 1; std::ranges::count(expressions, "") != 0; ++cost) {
    by_cost.emplace_back();
    for (const unsigned x : by_cost[cost - 1]) offer(x ^ 0xFF, fmt::format("~{}", expressions[x]));
    join('&', cost - 1, std::bit_and());
    join('|', cost - 1, std::bit_or());
    if (cost >= 2) join('^', cost - 2, std::bit_xor());
  }
  return expressions;
}

std::string define_gate(std::uint8_t table, Dialect dialect) {
  static const std::array<std::string, 256> expressions = short_expressions();
  const std::string body =
      dialect == Dialect::ptx
          ? fmt::format(R"(uint d; __asm__("lop3.b32 %0, %1, %2, %3, {};" : "=r"(d) : )"
                        R"("r"(a), "r"(b), "r"(c)); return d;)",
                        table)
          : fmt::format("return {};", expressions[table]);
  return fmt::format("INLINE uint gate_{:02X}(uint a, uint b, uint c) {{ {} }}\n", table, body);
}

/// Signal i is the variable s<i>. The list has `inputs` inputs.
std::string run_gates(const std::vector<Gate>& gates, std::size_t inputs) {
  std::string text;
  for (std::size_t signal = inputs; const Gate& gate : gates) {
    text += fmt::format("  const uint s{} = gate_{:02X}(s{}, s{}, s{});\n", signal++, gate.table,
                        gate.inputs[0], gate.inputs[1], gate.inputs[2]);
  }
  return text;
}

std::string define_circuit(const Circuit& circuit) {
  const std::size_t signals = circuit.row_signals();
  std::string text = fmt::format("typedef struct {{ uint s[{}]; }} Signals;\n", signals);
  text += "INLINE void row_gates(Signals* row, uint s0, uint s1, uint s2) {\n";
  text += run_gates(circuit.row_gates, Circuit::kRowCells);
  for (std::size_t i = 0; i < signals; ++i) text += fmt::format("  row->s[{0}] = s{0};\n", i);
  text +=
      "}\nINLINE void pair_gates(uint* upper, uint* lower, const Signals* row0, "
      "const Signals* row1, const Signals* row2, const Signals* row3) {\n";
  for (std::size_t i = 0; i < Circuit::kRows * signals; ++i) {
    text += fmt::format("  const uint s{} = row{}->s[{}];\n", i, i / signals, i % signals);
  }
  text += run_gates(circuit.pair_gates, Circuit::kRows * signals);
  return text + fmt::format("  *upper = s{};\n  *lower = s{};\n}}\n", circuit.outputs[0],
                            circuit.outputs[1]);
}

// Each cell's neighbour on one side, in the cell's own bit position. Bit 0 is the leftmost column.
constexpr std::string_view kPortableShifts = R"(
INLINE uint from_west(uint west, uint word) { return word << 1 | west >> 31; }
INLINE uint from_east(uint word, uint east) { return word >> 1 | east << 31; }
)";

constexpr std::string_view kPtxShifts = R"(
INLINE uint from_west(uint west, uint word) {
  uint d; __asm__("shf.l.wrap.b32 %0, %1, %2, 1;" : "=r"(d) : "r"(west), "r"(word)); return d;
}
INLINE uint from_east(uint word, uint east) {
  uint d; __asm__("shf.r.wrap.b32 %0, %1, %2, 1;" : "=r"(d) : "r"(word), "r"(east)); return d;
}
)";

}  // namespace

Circuit circuit_for(const Rule& rule, double seconds) {
  if (rule == Rule()) return life_circuit();
  const SynthesisForecast forecast = forecast_synthesis(rule);
  return synthesise(rule, Arity::three,
                    std::max(forecast.least_seconds, std::min(seconds, forecast.ample_seconds)));
}

std::string step_source(const Circuit& circuit, unsigned items, Dialect dialect) {
  std::string text = fmt::format(
      "#define ITEMS {}u\n#define UNROLL _Pragma(\"{}\")\n"
      "#define INLINE static inline __attribute__((always_inline))\n",
      items, dialect == Dialect::looped ? "unroll 1" : "unroll");
  text += dialect == Dialect::ptx ? kPtxShifts : kPortableShifts;
  std::set<std::uint8_t> tables;
  for (const Gate& gate : circuit.row_gates) tables.insert(gate.table);
  for (const Gate& gate : circuit.pair_gates) tables.insert(gate.table);
  for (const std::uint8_t table : tables) text += define_gate(table, dialect);
  return text.append(define_circuit(circuit)).append(kStepSource);
}

}  // namespace tilelife::detail::gpu
