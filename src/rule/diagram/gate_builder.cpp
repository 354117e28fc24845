#include "rule/diagram/gate_builder.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace tilelife::detail {
namespace {

/// Appends the gates among `needed`, and numbers them from `first` on.
void append_gates(const GateNetwork& network, std::span<const std::uint32_t> needed,
                  std::size_t first, std::vector<Signal>& signals, std::vector<Gate>& gates) {
  for (const std::uint32_t node : needed) {
    const auto& [in, table, is_leaf] = network.nodes[node];
    if (is_leaf) continue;
    signals[node] = static_cast<Signal>(first + gates.size());
    gates.push_back({{signals[in[0]], signals[in[1]], signals[in[2]]}, table});
  }
}

}  // namespace

GateBuilder::GateBuilder(std::size_t planes, std::size_t extras) {
  circuit_.planes = planes;
  circuit_.extras = extras;
  rows_.nodes.resize(circuit_.row_inputs(), {.is_leaf = true});
}

Wire GateBuilder::cell(std::size_t row, std::size_t column, std::size_t plane) noexcept {
  return {static_cast<std::uint8_t>(row),
          static_cast<std::uint32_t>(plane * Circuit::kRowCells + column)};
}

Wire GateBuilder::extra(std::size_t half, std::size_t index) {
  const GateNetwork::Inputs leaf{static_cast<std::uint32_t>(Circuit::kRows + half),
                                 static_cast<std::uint32_t>(index)};
  return {Wire::kPair, add(pair_, {.inputs = leaf, .is_leaf = true})};
}

std::uint32_t GateBuilder::add(GateNetwork& network, const GateNetwork::Node& node) {
  const std::uint64_t kind = 2U * node.table + (&network == &pair_ ? 1 : 0);
  const auto [known, is_new] =
      known_.try_emplace(kind << 48 | std::uint64_t{node.inputs[0]} << 24 | node.inputs[1],
                         static_cast<std::uint32_t>(network.nodes.size()));
  if (is_new) network.nodes.push_back(node);
  return known->second;
}

std::uint32_t GateBuilder::in_pair(Wire wire) {
  if (wire.place == Wire::kPair) return wire.node;
  return add(pair_, {.inputs = {wire.place, wire.node}, .is_leaf = true});
}

Wire GateBuilder::gate(std::uint8_t table, Wire a, Wire b) {
  if (a.place == b.place && a.place != Wire::kPair) {
    return {a.place, add(rows_, {{a.node, b.node, b.node}, table})};
  }
  const std::uint32_t first = in_pair(a);
  const std::uint32_t second = in_pair(b);
  return {Wire::kPair, add(pair_, {{first, second, second}, table})};
}

Wire GateBuilder::both(Wire a, Wire b) {
  if (b < a) std::swap(a, b);
  if (a == ~b || a == Wire::constant(false) || b == Wire::constant(false))
    return Wire::constant(false);
  if (a == b || b == Wire::constant(true)) return a;
  if (a.is_inverted == b.is_inverted) {
    return a.is_inverted ? ~gate(Gate::kOr, a, b) : gate(Gate::kAnd, a, b);
  }
  return a.is_inverted ? gate(Gate::kAndNot, a, b) : gate(Gate::kAndNot, b, a);
}

Wire GateBuilder::differ(Wire a, Wire b) {
  if (b < a) std::swap(a, b);
  if (a == b || a == ~b) return Wire::constant(a != b);
  Wire result = b.place == Wire::kConstant ? a : gate(Gate::kXor, a, b);
  result.is_inverted = a.is_inverted != b.is_inverted;
  return result;
}

Wire GateBuilder::choose(Wire by, Wire no, Wire yes) {
  if (no == yes) return no;
  if (no == ~yes) return differ(by, no);
  if (no == Wire::constant(true)) return either(~by, yes);
  if (yes == Wire::constant(true)) return either(by, no);
  if (no.place == Wire::kConstant) return both(by, yes);
  if (yes.place == Wire::kConstant) return both(~by, no);
  const Wire if_no = both(~by, no);
  return either(if_no, both(by, yes));
}

Wire GateBuilder::choose(std::span<const Wire> digits, std::span<const Wire> values) {
  if (std::ranges::count(values, values[0]) == std::ssize(values)) return values[0];
  const std::size_t half = std::min(values.size(), std::size_t{1} << (digits.size() - 1));
  const std::span<const Wire> lower = digits.first(digits.size() - 1);
  const Wire no = choose(lower, values.first(half));
  if (std::equal(values.begin() + static_cast<std::ptrdiff_t>(half), values.end(), values.begin()))
    return no;
  return choose(digits.back(), no, choose(lower, values.subspan(half)));
}

Circuit GateBuilder::finish(std::span<const Wire> outputs, Arity arity) && {
  std::vector<std::uint32_t> results;
  for (const Wire output : outputs) {
    const Wire any = cell(1, Circuit::kCentre, 0);
    const Wire plain = output.place == Wire::kConstant ? gate(Gate::kXor, any, any) : output;
    results.push_back(in_pair(output.is_inverted ? gate(Gate::kNot, plain, plain) : plain));
  }
  if (arity == Arity::three) pair_.merge_gates(results);
  const std::vector<std::uint32_t> needed = pair_.needed_for(results);

  std::vector<std::uint32_t> row_results;
  for (const std::uint32_t node : needed) {
    const GateNetwork::Node& own = pair_.nodes[node];
    if (own.is_leaf && own.inputs[0] < Circuit::kRows) row_results.push_back(own.inputs[1]);
  }
  if (arity == Arity::three) rows_.merge_gates(row_results);
  std::vector<Signal> in_row(rows_.nodes.size());
  std::iota(in_row.begin(), in_row.end(), 0);
  append_gates(rows_, rows_.needed_for(row_results), circuit_.row_inputs(), in_row,
               circuit_.row_gates);

  std::vector<Signal> signals(pair_.nodes.size());
  for (const std::uint32_t node : needed) {
    if (!pair_.nodes[node].is_leaf) continue;
    const auto [place, index, unused] = pair_.nodes[node].inputs;
    signals[node] = static_cast<Signal>(place < Circuit::kRows
                                            ? place * circuit_.row_signals() + in_row[index]
                                            : circuit_.extra_signal(place - Circuit::kRows, index));
  }
  append_gates(pair_, needed, circuit_.pair_inputs(), signals, circuit_.pair_gates);
  circuit_.outputs.clear();
  for (const std::uint32_t node : results) circuit_.outputs.push_back(signals[node]);
  return std::move(circuit_);
}

}  // namespace tilelife::detail
