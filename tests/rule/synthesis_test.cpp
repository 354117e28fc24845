// From rules to circuits.

#include "rule/synthesis/synthesis.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <vector>

#include "rule/rules_to_compile.hpp"
#include "support/errors.hpp"
#include "tilelife/circuit.hpp"

namespace tilelife::test {
namespace {

using detail::Arity;
using detail::Circuit;
using detail::Gate;
using detail::synthesise;

/// Follows the header's words one bit at a time, and shares no code with computes().
bool follows(const Circuit& circuit, const Rule& rule) {
  const auto run = [](const std::vector<Gate>& gates, std::vector<unsigned>& bits) {
    for (const auto& [in, table] : gates) {
      bits.push_back(table >> (4 * bits.at(in[0]) + 2 * bits.at(in[1]) + bits.at(in[2])) & 1U);
    }
  };
  std::array<std::vector<unsigned>, 8> rows;
  for (unsigned cells = 0; cells < 8; ++cells) {
    rows[cells] = {cells >> 2, cells >> 1 & 1U, cells & 1U};
    run(circuit.row_gates, rows[cells]);
  }
  std::vector<unsigned> bits;
  for (unsigned cells = 0; cells < 512; ++cells) {
    // Each neighbourhood comes for the upper cell and for the lower, with the other row scrambled.
    for (const unsigned state : {cells << 3 | cells % 7, cells | cells % 7 << 9}) {
      bits.clear();
      for (const unsigned shift : {9, 6, 3, 0}) {
        bits.insert(bits.end(), rows[state >> shift & 7].begin(), rows[state >> shift & 7].end());
      }
      run(circuit.pair_gates, bits);
      if ((bits.at(circuit.outputs[0]) == 1) != rule.next_state(state >> 3)) return false;
      if ((bits.at(circuit.outputs[1]) == 1) != rule.next_state(state)) return false;
    }
  }
  return true;
}

bool has_only_plain_gates(const std::vector<Gate>& gates) {
  constexpr std::array kPlain{Gate::kAnd, Gate::kOr, Gate::kXor, Gate::kAndNot, Gate::kNot};
  return std::ranges::all_of(gates, [&](const Gate& gate) {
    return std::ranges::count(kPlain, gate.table) == 1 && gate.inputs[2] == gate.inputs[1];
  });
}

TEST(Synthesis, CircuitsFollowTheirRules) {
  for (const Rule& rule : rules_to_compile(40)) {
    for (const double seconds : {0.0, 0.003}) {
      const Circuit two = synthesise(rule, Arity::two, seconds);
      EXPECT_TRUE(follows(two, rule)) << to_string(rule);
      EXPECT_TRUE(has_only_plain_gates(two.row_gates) && has_only_plain_gates(two.pair_gates))
          << to_string(rule);
      EXPECT_TRUE(follows(synthesise(rule, Arity::three, seconds), rule)) << to_string(rule);
    }
  }
}

TEST(Synthesis, TheCheckSeesOneWrongNeighbourhoodAndEitherWrongOutput) {
  const Rule rule("B2-a/S12");
  const Circuit circuit = synthesise(rule, Arity::two, 0);
  EXPECT_TRUE(computes(circuit, rule));
  for (unsigned wrong = 0; wrong < 512; ++wrong) {
    const Rule other = detail::make_rule(
        [&](unsigned cells) { return rule.next_state(cells) != (cells == wrong); });
    EXPECT_FALSE(computes(circuit, other)) << wrong;
  }
  for (const int half : {0, 1}) {
    Circuit broken = circuit;
    broken.outputs[half] = broken.outputs[1 - half];
    EXPECT_FALSE(computes(broken, rule)) << half;
  }
}

TEST(Synthesis, TheSameRequestGivesTheSameCircuit) {
  const Rule rule("B3/S2-i34q");
  EXPECT_EQ(synthesise(rule, Arity::two, 0.005).pair_gates,
            synthesise(rule, Arity::two, 0.005).pair_gates);
}

// The bounds are lifelib's circuits for the first two rules, and ABC's for the others.
TEST(Synthesis, CircuitsAreNoLargerThanThoseOfOtherTools) {
  const auto gates = [](const char* rule, Arity arity) {
    return synthesise(Rule(rule), arity, 0.01).gates_per_cell();
  };
  EXPECT_LE(gates("B36/S23", Arity::two), 22);
  EXPECT_LE(gates("B3678/S34678", Arity::two), 26);
  EXPECT_LE(gates("B2-a/S12", Arity::two), 40);
  EXPECT_LE(gates("B2-a/S12", Arity::three), 20);
  EXPECT_LE(gates("B3/S2-i34q", Arity::two), 49);
  EXPECT_LE(gates("B3/S2-i34q", Arity::three), 24);
}

TEST(Synthesis, TheParityOfFiveCellsTakesFourGatesOrTwo) {
  const Rule parity("B13/S024V");
  EXPECT_LE(gates_per_cell(parity, 2), 4);
  EXPECT_EQ(gates_per_cell(parity, 3), 2);
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "not 4", [&] { gates_per_cell(parity, 4); }));
}

}  // namespace
}  // namespace tilelife::test
