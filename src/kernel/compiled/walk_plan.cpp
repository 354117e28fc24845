#include "kernel/compiled/walk_plan.hpp"

#include <algorithm>
#include <array>
#include <optional>

namespace tilelife::detail {
namespace {

class WalkPlanner {
 public:
  WalkPlanner(const Circuit& circuit, WalkKind kind) : circuit_(circuit), kind_(kind) {
    for (auto& row : rows_) row.resize(circuit.row_signals());
  }

  void add_loop(std::size_t most_carried) {
    std::vector<std::pair<std::size_t, std::size_t>> carried = worth_carrying();
    carried.resize(std::min(carried.size(), most_carried));
    for (const auto& [row, signal] : carried) plan.carried.emplace_back(value_of(row, signal), 0);
    add({Opcode::begin_turn});
    for (const std::size_t row : {0, 1}) std::ranges::fill(rows_[row], std::nullopt);
    for (std::size_t i = 0; const auto& [row, signal] : carried)
      rows_[row][signal] = plan.carried[i++].first;
    add_pair(0);
    add({Opcode::leave_if_done});
    add_pair(2);
    for (std::size_t i = 0; const auto& [row, signal] : carried)
      plan.carried[i++].second = value_of(row + 4, signal);
    add({Opcode::end_turn});
  }

  WalkPlan plan;

 private:
  void add_pair(std::size_t top) {
    const std::size_t in_rows = Circuit::kRows * circuit_.row_signals();
    std::vector<std::optional<Signal>> extras(2 * circuit_.extras);
    std::vector<Signal> results;
    const auto value = [&](std::size_t signal) {
      if (signal >= circuit_.pair_inputs()) return results[signal - circuit_.pair_inputs()];
      if (signal < in_rows) {
        return value_of(top + signal / circuit_.row_signals(), signal % circuit_.row_signals());
      }
      const std::size_t i = signal - in_rows;
      std::optional<Signal>& extra = extras[i];
      if (!extra)
        extra = load({Place::Area::extras, top + i / circuit_.extras, i % circuit_.extras});
      return *extra;
    };
    for (std::size_t i = 0; const Signal output : circuit_.outputs) {
      while (circuit_.pair_inputs() + results.size() <= output) {
        const auto& [in, table] = circuit_.pair_gates[results.size()];
        results.push_back(add({Opcode::logic, {value(in[0]), value(in[1]), value(in[2])}, table}));
      }
      add({.operation = Opcode::copy,
           .inputs = {value(output)},
           .place = {Place::Area::out, top + i / circuit_.planes, i % circuit_.planes}});
      ++i;
    }
  }

  Signal add(WalkPlan::Step step) {
    plan.steps.push_back(std::move(step));
    return static_cast<Signal>(plan.steps.size() - 1);
  }

  Signal load(Place place) { return add({.operation = Opcode::copy, .place = place}); }

  /// The rows and signals that a pair reads in its first two rows, and makes anyway in its last
  /// two. What is merely loaded can be loaded again.
  [[nodiscard]] std::vector<std::pair<std::size_t, std::size_t>> worth_carrying() const {
    const std::size_t signals = circuit_.row_signals();
    std::vector<bool> is_read(circuit_.pair_inputs() + circuit_.pair_gates.size());
    for (const Signal output : circuit_.outputs) is_read[output] = true;
    for (const Gate& gate : circuit_.pair_gates) {
      for (const Signal input : gate.inputs) is_read[input] = true;
    }
    std::vector<std::pair<std::size_t, std::size_t>> list;
    for (std::size_t signal = signals; signal-- != 0;) {
      const bool is_gate = signal >= circuit_.row_inputs();
      for (const std::size_t row : {0, 1}) {
        const std::size_t later = (row + 2) * signals;
        if (!is_read[later + signal]) continue;
        if (is_read[row * signals + signal] && (is_gate || is_shifted(signal)))
          list.emplace_back(row, signal);
        if (!is_gate) continue;
        for (const Signal input : circuit_.row_gates[signal - circuit_.row_inputs()].inputs) {
          is_read[later + input] = true;
        }
      }
    }
    return list;
  }

  [[nodiscard]] bool is_shifted(std::size_t signal) const noexcept {
    return kind_ != WalkKind::planes && signal != Circuit::kCentre;
  }

  /// Values are made when first asked for, to spare registers.
  Signal value_of(std::size_t row, std::size_t signal) {
    std::optional<Signal>& value = rows_[row][signal];
    if (!value) value = make_value(row, signal);
    return *value;
  }

  Signal make_value(std::size_t row, std::size_t signal) {
    if (signal >= circuit_.row_inputs()) {
      const auto& [in, table] = circuit_.row_gates[signal - circuit_.row_inputs()];
      return add({Opcode::logic,
                  {value_of(row, in[0]), value_of(row, in[1]), value_of(row, in[2])},
                  table});
    }
    constexpr std::array kAreas{Place::Area::west, Place::Area::cells, Place::Area::east};
    const Place place{kAreas[signal % Circuit::kRowCells], row, signal / Circuit::kRowCells};
    if (!is_shifted(signal)) return load(place);
    const bool is_west = signal == Circuit::kWest;
    const Signal within = add(
        {is_west ? Opcode::left_by_one : Opcode::right_by_one, {value_of(row, Circuit::kCentre)}});
    if (kind_ == WalkKind::lone_words) return within;
    const Signal beyond = add({is_west ? Opcode::right_by_63 : Opcode::left_by_63, {load(place)}});
    return add({Opcode::logic, {within, beyond, beyond}, Gate::kOr});
  }

  const Circuit& circuit_;
  WalkKind kind_;
  std::array<std::vector<std::optional<Signal>>, 6> rows_;
};

}  // namespace

WalkPlan plan_walk(const Circuit& circuit, WalkKind kind, std::size_t most_carried) {
  WalkPlanner planner(circuit, kind);
  planner.add_loop(most_carried);
  return std::move(planner.plan);
}

}  // namespace tilelife::detail
