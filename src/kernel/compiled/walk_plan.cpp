#include "kernel/compiled/walk_plan.hpp"

#include <algorithm>
#include <array>

namespace tilelife::detail {
namespace {

class WalkPlanner {
 public:
  WalkPlanner(const Circuit& circuit, WalkKind kind) : circuit_(circuit), kind_(kind) {
    row(0);
    row(1);
    add({Opcode::begin_turn});
    add_pair(0);
    add({Opcode::leave_if_done});
    add_pair(2);
    for (const std::size_t index : {0, 1}) {
      for (std::size_t signal = 0; signal < circuit.row_signals(); ++signal) {
        const Signal first = row(index)[signal];
        // What is merely loaded can be loaded again.
        if (plan.steps[first].place || !is_read(index * circuit.row_signals() + signal)) continue;
        plan.carried.emplace_back(first, row(index + 4)[signal]);
      }
    }
    add({Opcode::end_turn});
  }

  WalkPlan plan;

 private:
  Signal add(WalkPlan::Step step) {
    plan.steps.push_back(std::move(step));
    return static_cast<Signal>(plan.steps.size() - 1);
  }

  [[nodiscard]] bool is_read(std::size_t signal) const {
    return std::ranges::count(circuit_.outputs, signal) != 0 ||
           std::ranges::any_of(circuit_.pair_gates, [&](const Gate& gate) {
             return std::ranges::count(gate.inputs, signal) != 0;
           });
  }

  /// The values of a row's signals. They are made when first asked for, to spare registers.
  const std::vector<Signal>& row(std::size_t index) {
    std::vector<Signal>& values = rows_[index];
    if (!values.empty()) return values;
    const auto load = [&](Place::Area area) {
      return add({.operation = Opcode::copy, .place = {area, index}});
    };
    const Signal cells = load(Place::Area::cells);
    const auto beside = [&](Place::Area area, Opcode shift, Opcode shift_from_beyond) {
      if (kind_ == WalkKind::planes) return load(area);
      const Signal within = add({shift, {cells}});
      if (kind_ == WalkKind::lone_words) return within;
      const Signal beyond = add({shift_from_beyond, {load(area)}});
      return add({Opcode::logic, {within, beyond, beyond}, Gate::kOr});
    };
    values = {beside(Place::Area::west, Opcode::left_by_one, Opcode::right_by_63), cells,
              beside(Place::Area::east, Opcode::right_by_one, Opcode::left_by_63)};
    for (const auto& [in, table] : circuit_.row_gates) {
      values.push_back(add({Opcode::logic, {values[in[0]], values[in[1]], values[in[2]]}, table}));
    }
    return values;
  }

  void add_pair(std::size_t top) {
    const std::size_t inputs = Circuit::kRows * circuit_.row_signals();
    std::vector<Signal> results;
    const auto value = [&](std::size_t signal) {
      if (signal >= inputs) return results[signal - inputs];
      return row(top + signal / circuit_.row_signals())[signal % circuit_.row_signals()];
    };
    for (std::size_t half = 0; half < 2; ++half) {
      const Signal output = circuit_.outputs[half];
      while (inputs + results.size() <= output) {
        const auto& [in, table] = circuit_.pair_gates[results.size()];
        results.push_back(add({Opcode::logic, {value(in[0]), value(in[1]), value(in[2])}, table}));
      }
      add({.operation = Opcode::copy,
           .inputs = {value(output)},
           .place = {Place::Area::out, top + half}});
    }
  }

  const Circuit& circuit_;
  WalkKind kind_;
  std::array<std::vector<Signal>, 6> rows_;
};

}  // namespace

WalkPlan plan_walk(const Circuit& circuit, WalkKind kind) {
  return WalkPlanner(circuit, kind).plan;
}

}  // namespace tilelife::detail
