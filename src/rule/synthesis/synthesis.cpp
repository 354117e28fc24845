// From a rule to a circuit: pose the problem, search for one cell's network, and lay that network
// out for both cells of a pair.

#include "rule/synthesis/synthesis.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <stdexcept>
#include <utility>
#include <vector>

#include "rule/rule_table.hpp"
#include "rule/synthesis/annealing.hpp"
#include "rule/synthesis/decomposition.hpp"
#include "rule/totalistic.hpp"

namespace tilelife::detail {
namespace {

constexpr std::uint8_t kParity = Gate::kA ^ Gate::kB ^ Gate::kC;
constexpr std::uint8_t kCarryFromParity = 0xB2;  // a where a = c, and otherwise not b.

// The sizes of the truth tables.
constexpr std::size_t kWordsForSevenInputs = 2;
constexpr std::size_t kWordsForNineCells = 8;

constexpr double kSecondsPerStart = 5e-6;
constexpr double kSecondsPerGateOfStart = 5e-6;
constexpr double kShareOfStarts = 0.35;
constexpr std::size_t kMostStarts = 128;  // Each holds up to 60 kB.

struct Sum {
  Signal low;
  Signal high;
};

/// `add(gate)` returns the gate's signal. The first two of five are a half adder of b and c.
template <class Add>
Sum add_three(Signal a, Signal b, Signal c, Arity arity, const Add& add) {
  if (arity == Arity::three) {
    // Each gate is the last to read an input, whose register AVX-512 can then overwrite.
    const Signal low = add({{a, b, c}, kParity});
    return {low, add({{a, low, c}, kCarryFromParity})};
  }
  const Signal odd = add({{b, c, c}, Gate::kXor});
  const Signal both = add({{b, c, c}, Gate::kAnd});
  const Signal carry = add({{a, odd, odd}, Gate::kAnd});
  return {add({{a, odd, odd}, Gate::kXor}), add({{both, carry, carry}, Gate::kOr})};
}

/// A signal of the row gates, and the row that it is taken from for each cell of the pair.
struct Input {
  Signal signal;
  std::array<std::size_t, 2> rows;
};

/// What one cell's network reads, and what it may start from.
struct Problem {
  Arity arity;
  std::vector<Gate> row_gates;  ///< They add up a row's three cells.
  std::vector<Input> inputs;
  std::vector<Gate> hints;  ///< Gates on the inputs that may well be of use.

  /// Sets of signals that go far to decide the next state. Each start splits the cases by one set.
  std::vector<std::vector<Signal>> summaries;

  Signal add_input(Signal signal, std::size_t upper_row, std::size_t lower_row) {
    inputs.push_back({signal, {upper_row, lower_row}});
    return static_cast<Signal>(inputs.size() - 1);
  }

  Sum add_row_gates() {
    return add_three(Circuit::kCentre, Circuit::kWest, Circuit::kEast, arity, [&](Gate gate) {
      row_gates.push_back(gate);
      return static_cast<Signal>(Circuit::kRowCells + row_gates.size() - 1);
    });
  }

  Signal add_hint(const Gate& gate) {
    hints.push_back(gate);
    return static_cast<Signal>(inputs.size() + hints.size() - 1);
  }

  Sum add_adder(Signal a, Signal b, Signal c) {
    return add_three(a, b, c, arity, [&](const Gate& gate) { return add_hint(gate); });
  }

  Sum add_half_adder(Signal a, Signal b) {
    return {add_hint({{a, b, b}, Gate::kXor}), add_hint({{a, b, b}, Gate::kAnd})};
  }

  void count_rows(const std::array<Sum, 3>& rows, Signal cell) {
    const Sum low = add_adder(rows[0].low, rows[1].low, rows[2].low);
    const Sum high = add_adder(rows[0].high, rows[1].high, rows[2].high);
    const Sum twos = add_half_adder(low.high, high.low);
    const Sum fours = add_half_adder(twos.high, high.high);
    summaries.push_back({cell, low.low, twos.low, fours.low, fours.high});
    summaries.push_back({cell, low.low, low.high, high.low, high.high});
  }
};

/// A B/S rule needs only the cell and three row sums, in any order. Both cells of a pair read the
/// sums of rows 1 and 2, so the gates on those alone are shared.
Problem counting_problem(Arity arity) {
  Problem problem{arity};
  const Sum sum = problem.add_row_gates();
  const auto sum_of = [&](std::size_t upper, std::size_t lower) {
    return Sum{problem.add_input(sum.low, upper, lower), problem.add_input(sum.high, upper, lower)};
  };
  const Signal cell = problem.add_input(Circuit::kCentre, 1, 2);
  const std::array rows{sum_of(0, 3), sum_of(1, 1), sum_of(2, 2)};
  problem.count_rows(rows, cell);

  // Another way to count, which adds up the shared rows first.
  const Sum shared_low = problem.add_half_adder(rows[1].low, rows[2].low);
  const Sum shared_high = problem.add_adder(shared_low.high, rows[1].high, rows[2].high);
  const Sum low = problem.add_half_adder(shared_low.low, rows[0].low);
  const Sum high = problem.add_adder(low.high, shared_high.low, rows[0].high);
  problem.summaries.push_back({cell, low.low, high.low, high.high, shared_high.high});
  return problem;
}

/// The hexagonal neighbourhood, which includes von Neumann's.
Problem hexagonal_problem(Arity arity) {
  Problem problem{arity};
  const auto cell = [&](Signal signal, std::size_t row) {
    return problem.add_input(signal, row, row + 1);
  };
  const Signal centre = cell(Circuit::kCentre, 1);
  const std::array around{cell(Circuit::kCentre, 0), cell(Circuit::kWest, 1),
                          cell(Circuit::kEast, 1),   cell(Circuit::kCentre, 2),
                          cell(Circuit::kWest, 0),   cell(Circuit::kEast, 2)};
  const Sum first = problem.add_adder(around[0], around[1], around[2]);
  const Sum second = problem.add_adder(first.low, around[3], around[4]);
  problem.summaries.push_back({centre, around[5], second.low, first.high, second.high});
  return problem;
}

/// Any rule. It may read every signal of the row gates, which three cells share.
Problem general_problem(Arity arity) {
  Problem problem{arity};
  const Sum sum = problem.add_row_gates();
  const std::size_t row_signals = Circuit::kRowCells + problem.row_gates.size();
  for (std::size_t row = 0; row < 3; ++row) {
    for (Signal signal = 0; signal < row_signals; ++signal) problem.add_input(signal, row, row + 1);
  }
  const auto at = [&](std::size_t row, Signal signal) {
    return static_cast<Signal>(row * row_signals + signal);
  };
  const auto sum_at = [&](std::size_t row) { return Sum{at(row, sum.low), at(row, sum.high)}; };
  const Signal cell = at(1, Circuit::kCentre);
  problem.count_rows({sum_at(0), sum_at(1), sum_at(2)}, cell);

  // Most of Hensel's letters differ in how many of the neighbours are corners.
  const auto sides_at = [&](std::size_t row) {
    return arity == Arity::two
               ? Sum{at(row, Circuit::kRowCells), at(row, Circuit::kRowCells + 1)}
               : problem.add_half_adder(at(row, Circuit::kWest), at(row, Circuit::kEast));
  };
  const std::array pairs{sides_at(0), sides_at(2), sides_at(1),
                         problem.add_half_adder(at(0, Circuit::kCentre), at(2, Circuit::kCentre))};
  std::vector<Signal> corners_and_edges{cell};
  for (const std::size_t i : {0, 2}) {
    const Sum low = problem.add_half_adder(pairs[i].low, pairs[i + 1].low);
    const Sum high = problem.add_half_adder(pairs[i].high, pairs[i + 1].high);
    const Signal twos = problem.add_hint({{low.high, high.low, high.low}, Gate::kXor});
    corners_and_edges.insert(corners_and_edges.end(), {low.low, twos, high.high});
  }
  problem.summaries.insert(problem.summaries.begin() + 1, corners_and_edges);
  return problem;
}

/// The inputs' truth tables, over the distinct cases that either cell of a pair can meet.
template <std::size_t kWords>
std::pair<Network<kWords>, Goal<kWords>> tabulate(const Problem& problem, const Rule& rule) {
  // Bit i of each is that signal for a row whose cells are the bits of i.
  std::vector<std::uint64_t> of_row{Gate::kA, Gate::kB, Gate::kC};
  for (const Gate& gate : problem.row_gates) {
    of_row.push_back(gate(of_row[gate.inputs[0]], of_row[gate.inputs[1]], of_row[gate.inputs[2]]));
  }
  std::vector<TruthTable<kWords>> inputs(problem.inputs.size());
  Goal<kWords> goal;
  constexpr bool kHasFewInputs =
      kWords == kWordsForSevenInputs;  // Then their values number the cases.
  for (std::size_t half = 0; half < (kHasFewInputs ? 2 : 1); ++half) {
    for (unsigned cells = 0; cells <= around::kAll; ++cells) {
      unsigned values = 0;
      for (std::size_t i = 0; i < inputs.size(); ++i) {
        const auto& [signal, rows] = problem.inputs[i];
        const unsigned row = cells >> 3 * (2 + half - rows[half]) & 7U;
        values |= static_cast<unsigned>(of_row[signal] >> row & 1U) << i;
      }
      // The cases are shuffled, so that a comparison nearly always ends at the first word.
      const unsigned place = (kHasFewInputs ? values : cells) * 309 % TruthTable<kWords>::kCases;
      const std::uint64_t bit = std::uint64_t{1} << place % 64;
      (rule.next_state(cells) ? goal.on : goal.off).words[place / 64] |= bit;
      for (std::size_t i = 0; i < inputs.size(); ++i) {
        inputs[i].words[place / 64] |= (values >> i & 1U) * bit;
      }
    }
  }
  return {Network<kWords>(std::move(inputs), problem.arity), goal};
}

/// A tournament: many starts get a few moves each, and the better half goes on to twice as many.
template <std::size_t kWords>
Solution search(const Problem& problem, const Rule& rule, double seconds) {
  auto [bare, goal] = tabulate<kWords>(problem, rule);
  for (const Gate& gate : problem.hints) bare.add(gate);
  std::vector<InputCost> costs;
  for (const auto& [signal, rows] : problem.inputs) {
    // Where a row gate is optional, it costs something to keep its result for three cells.
    const bool is_optional = kWords == kWordsForNineCells && signal >= Circuit::kRowCells;
    costs.push_back({.cost = is_optional ? 1 : 0, .is_shared = rows[0] == rows[1]});
  }

  std::vector<Annealing<kWords>> field;
  double seconds_on_starts = 0;
  do {
    SearchRandom random(field.size());
    Network<kWords> network = bare;
    const std::size_t ways = problem.summaries.size();
    const Signal output = Decomposition<kWords>(network, random, field.size() / ways % 2 == 0)
                              .build(goal, problem.summaries[field.size() % ways]);
    const auto added = static_cast<double>(network.gates.size() - bare.gates.size());
    seconds_on_starts += kSecondsPerStart + kSecondsPerGateOfStart * added;
    field.emplace_back(std::move(network), output, goal, costs, random);
  } while (seconds_on_starts < seconds * kShareOfStarts && field.size() < kMostStarts);

  const double seconds_per_round =
      (seconds - seconds_on_starts) / static_cast<double>(std::bit_width(field.size()));
  for (std::size_t left = field.size(); left != 0; left /= 2) {
    for (std::size_t i = 0; i < left; ++i) {
      field[i].run(seconds_per_round / static_cast<double>(left));
    }
    std::ranges::stable_sort(field, {}, [](const auto& one) { return one.best().cost; });
  }
  return field.front().best();
}

/// Lays a solution out for both cells, with no inversions between the gates.
class Assembly {
 public:
  Assembly(const Problem& problem, const Solution& solution)
      : problem_(problem), solution_(solution) {
    keep_needed_row_gates();
    for (std::size_t half = 0; half < 2; ++half) circuit.outputs[half] = lay_out(half);
  }

  Circuit circuit;

 private:
  struct Wire {
    Signal signal;
    bool is_inverted;
  };

  void keep_needed_row_gates() {
    std::vector<bool> is_needed(Circuit::kRowCells + problem_.row_gates.size());
    const auto need = [&](Signal signal) {
      if (signal < problem_.inputs.size()) is_needed[problem_.inputs[signal].signal] = true;
    };
    need(solution_.output);
    for (const Signal signal : solution_.order) {
      std::ranges::for_each(solution_.gates[signal].inputs, need);
    }
    for (std::size_t i = problem_.row_gates.size(); i-- != 0;) {
      if (!is_needed[Circuit::kRowCells + i]) continue;
      for (const Signal input : problem_.row_gates[i].inputs) is_needed[input] = true;
    }
    for (std::size_t i = 0; i < problem_.row_gates.size(); ++i) {
      row_signals_.push_back(static_cast<Signal>(circuit.row_signals()));
      if (!is_needed[Circuit::kRowCells + i]) continue;
      Gate& gate = circuit.row_gates.emplace_back(problem_.row_gates[i]);
      for (Signal& input : gate.inputs) input = row_signals_[input];
    }
  }

  Signal lay_out(std::size_t half) {
    std::vector<Wire> wires(solution_.gates.size());
    for (std::size_t i = 0; i < problem_.inputs.size(); ++i) {
      const auto& [signal, rows] = problem_.inputs[i];
      wires[i].signal =
          static_cast<Signal>(rows[half] * circuit.row_signals() + row_signals_[signal]);
    }
    for (const Signal signal : solution_.order) {
      Gate gate = solution_.gates[signal];
      for (std::size_t i = 0; i < 3; ++i) {
        const Wire wire = wires[gate.inputs[i]];
        gate.inputs[i] = wire.signal;
        if (wire.is_inverted) gate.invert_input(i);
      }
      wires[signal] = wire_for(gate, signal == solution_.output && solution_.is_inverted);
    }
    const auto [output, is_inverted] = wires[solution_.output];
    return is_inverted == solution_.is_inverted ? output
                                                : add({{output, output, output}, Gate::kNot});
  }

  Wire wire_for(Gate gate, bool prefers_inverse) {
    // The two-input gates that processors have are those that give 0 for two zeros.
    const bool inverts = problem_.arity == Arity::two ? (gate.table & 1U) != 0 : prefers_inverse;
    if (inverts) gate.table ^= 0xFF;
    const auto [a, b, c] = gate.inputs;
    switch (gate.table) {
      case Gate::kA: return {a, inverts};
      case Gate::kB: return {b, inverts};
      case 0: return {add({{a, a, a}, Gate::kXor}), inverts};
      case Gate::kA & ~Gate::kB: return {add({{b, a, a}, Gate::kAndNot}), inverts};
      default: return {add(gate), inverts};
    }
  }

  /// Or finds it, if the other cell has it already.
  Signal add(const Gate& gate) {
    std::vector<Gate>& gates = circuit.pair_gates;
    const auto index = static_cast<std::size_t>(std::ranges::find(gates, gate) - gates.begin());
    if (index == gates.size()) gates.push_back(gate);
    return static_cast<Signal>(Circuit::kRows * circuit.row_signals() + index);
  }

  const Problem& problem_;
  const Solution& solution_;
  std::vector<Signal> row_signals_{Circuit::kWest, Circuit::kCentre,
                                   Circuit::kEast};  // Renumbered.
};

/// The neighbourhoods in which the rule differs from the nearest B/S rule.
int exceptions_to_counting(const Rule& rule) noexcept {
  std::array<std::array<int, 2>, 18> outcomes{};
  for (unsigned cells = 0; cells <= around::kAll; ++cells) {
    const int count = std::popcount(cells & around::kMoore);
    ++outcomes[(cells & around::kCentre) != 0 ? 9 + count : count][rule.next_state(cells) ? 1 : 0];
  }
  int exceptions = 0;
  for (const auto& [dead, alive] : outcomes) exceptions += std::min(dead, alive);
  return exceptions;
}

template <std::size_t kWords>
Circuit solve(const Problem& problem, const Rule& rule, double seconds) {
  return Assembly(problem, search<kWords>(problem, rule, seconds)).circuit;
}

}  // namespace

Circuit synthesise(const Rule& rule, Arity arity, double seconds) {
  Circuit circuit = sees_only(rule, around::kHexagonal)
                        ? solve<kWordsForSevenInputs>(hexagonal_problem(arity), rule, seconds)
                    : as_totalistic(rule, around::kMoore)
                        ? solve<kWordsForSevenInputs>(counting_problem(arity), rule, seconds)
                        : solve<kWordsForNineCells>(general_problem(arity), rule, seconds);
  if (!computes(circuit, rule)) throw std::logic_error("a synthesised circuit is wrong");
  return circuit;
}

SynthesisForecast forecast_synthesis(const Rule& rule) noexcept {
  constexpr double kGatesOfCounting = 26;
  constexpr double kLeast = 3e-4;
  constexpr double kLeastForEachException = 8e-6;
  const int exceptions = sees_only(rule, around::kHexagonal) ? 0 : exceptions_to_counting(rule);
  return {.least_seconds = kLeast + kLeastForEachException * exceptions,
          .ample_seconds = exceptions == 0 ? 0.03 : 0.2,
          .gates = kGatesOfCounting + exceptions};
}

}  // namespace tilelife::detail
