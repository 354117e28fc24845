#include "rule/circuit.hpp"

#include "rule/rule_table.hpp"

namespace tilelife::detail {
namespace {

void append_results(const std::vector<Gate>& gates, std::vector<std::uint64_t>& signals) {
  for (const Gate& gate : gates) {
    const auto [a, b, c] = gate.inputs;
    signals.push_back(gate(signals[a], signals[b], signals[c]));
  }
}

}  // namespace

// A state has three bits for each row, with row 0 and the west highest, as in a neighbourhood. The
// 64 bits of a word are the states of rows 2 and 3.
bool computes(const Circuit& circuit, const Rule& rule) {
  constexpr std::array<std::uint64_t, 6> kLowBits{0xAAAAAAAAAAAAAAAA, 0xCCCCCCCCCCCCCCCC,
                                                  0xF0F0F0F0F0F0F0F0, 0xFF00FF00FF00FF00,
                                                  0xFFFF0000FFFF0000, 0xFFFFFFFF00000000};
  std::vector<std::uint64_t> row;
  std::vector<std::uint64_t> signals;
  for (unsigned first = 0; first < 1U << 12; first += 64) {
    const auto cell = [&](unsigned bit) {
      return bit < kLowBits.size() ? kLowBits[bit] : -std::uint64_t{first >> bit & 1U};
    };
    signals.clear();
    for (const unsigned east : {9, 6, 3, 0}) {
      row = {cell(east + 2), cell(east + 1), cell(east)};
      append_results(circuit.row_gates, row);
      signals.insert(signals.end(), row.begin(), row.end());
    }
    append_results(circuit.pair_gates, signals);

    std::uint64_t upper = 0;
    std::uint64_t lower = 0;
    for (unsigned i = 0; i < 64; ++i) {
      upper |= std::uint64_t{rule.next_state((first + i) >> 3)} << i;
      lower |= std::uint64_t{rule.next_state((first + i) & around::kAll)} << i;
    }
    if (signals[circuit.outputs[0]] != upper || signals[circuit.outputs[1]] != lower) return false;
  }
  return true;
}

}  // namespace tilelife::detail
