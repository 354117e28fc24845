#pragma once

// Shrinks a network by simulated annealing, in moves that never change its output.
//
// A move picks a gate and finds the cases in which the output depends on it. Any signal that is
// right in those cases can take its place: an existing one, a new gate, or two new gates. The gates
// that nothing reads any longer then fall away. Most moves keep the size, but they change which
// signals exist and which cases matter, until a smaller network comes within one move.

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "rule/synthesis/network.hpp"

namespace tilelife::detail {

/// In half gates. A gate whose inputs are all shared is shared too, and costs 1 in place of 2.
struct InputCost {
  int cost = 0;
  bool is_shared = false;
};

/// The gates that a network's output needs.
struct Solution {
  std::vector<Gate> gates;  ///< Indexed by signal.
  std::vector<Signal> order;
  Signal output = 0;
  bool is_inverted = false;
  int cost = 0;
};

template <std::size_t kWords>
class Annealing {
 public:
  using Table = TruthTable<kWords>;
  using Wish = Goal<kWords>;

  /// `output`, or its inverse, meets the goal.
  Annealing(Network<kWords> network, Signal output, const Wish& goal, std::vector<InputCost> costs,
            SearchRandom random)
      : network_(std::move(network)),
        goal_(goal),
        costs_(std::move(costs)),
        random_(random),
        output_(output) {
    add_spare();
    cost_ = collect(order_);
    remember();
  }

  [[nodiscard]] const Solution& best() const noexcept { return best_; }

  /// Makes moves for about this long, going by the size of the network and not by a clock.
  void run(double seconds) {
    const double seconds_per_signal = kWords <= 2 && network_.arity() == Arity::two ? 35e-9 : 80e-9;
    while (seconds > 0 && !order_.empty()) {
      seconds -= seconds_per_signal * static_cast<double>(network_.input_count() + order_.size());
      move(random_.among(order_));
      if (cost_ < best_.cost) remember();
    }
  }

 private:
  // The results change little with any of these.
  static constexpr int kTries = 4;
  static constexpr double kChanceOfFarInput = 0.3;
  static constexpr double kChanceOfHalfGateMore = 0.15;

  void move(Signal target) {
    const Wish goal = goal_of(target);
    if (goal.is_constant()) return;  // A gate that reads it will be bypassed.
    if (const auto signal = network_.find_signal(goal, candidates_)) {
      return bypass(target, *signal, !network_.values[*signal].is(true, goal.on));
    }
    for (int i = 0; i < kTries; ++i) {
      const auto gate = i == 0 ? find_gate(goal, target) : find_two_gates(goal, target);
      if (gate && replace(target, *gate)) return;
    }
  }

  /// Also lists the signals that depend on the target, and the candidates, which do not.
  Wish goal_of(Signal target) {
    const std::uint32_t mark = ++mark_;
    const auto value = [&](Signal signal) -> const Table& {
      return marks_[signal] == mark ? flipped_[signal] : network_.values[signal];
    };
    dependents_.clear();
    candidates_.resize(network_.input_count());
    std::iota(candidates_.begin(), candidates_.end(), Signal{0});
    flipped_[target] = network_.values[target].inverted();
    marks_[target] = mark;
    for (const Signal signal : order_) {
      const Gate& gate = network_.gates[signal];
      const auto [a, b, c] = gate.inputs;
      if (marks_[a] == mark || marks_[b] == mark || marks_[c] == mark) {
        flipped_[signal] = network_.apply(gate, value(a), value(b), value(c));
        marks_[signal] = mark;
        dependents_.push_back(signal);
      } else if (signal != target) {
        candidates_.push_back(signal);
      }
    }
    const Table care = (flipped_[output_] ^ network_.values[output_]) & (goal_.on | goal_.off);
    return {network_.values[target] & care, flipped_[target] & care};
  }

  /// An input of the target or of one of its inputs, or sometimes any candidate.
  Signal near(Signal target) {
    if (random_.chance(kChanceOfFarInput)) return random_.among(candidates_);
    const auto input_of = [&](Signal gate) {
      return network_.gates[gate].inputs[random_.below(static_cast<std::size_t>(network_.arity()))];
    };
    const Signal input = input_of(target);
    return input >= network_.input_count() && random_.chance(0.5) ? input_of(input) : input;
  }

  std::optional<Gate> find_gate(const Wish& goal, Signal target) {
    if (network_.arity() == Arity::two) return network_.find_pair(goal, candidates_, random_);
    for (int i = 0; i < kTries; ++i) {
      const Signal a = near(target);
      const auto gate = network_.find_third(goal, a, near(target), candidates_, random_);
      if (gate) return gate;
    }
    return std::nullopt;
  }

  /// Guesses all but one input of the outer gate. The inner gate must settle what they leave open.
  std::optional<Gate> find_two_gates(const Wish& goal, Signal target) {
    const Signal a = near(target);
    const Signal b = network_.arity() == Arity::two ? a : near(target);
    Wish rest;
    for (unsigned i = 0; i < 4; ++i) {
      if (a == b && (i == 1 || i == 2)) continue;
      const Wish part = goal.within(network_.quarter(a, b, i));
      if (part.is_constant()) continue;
      const bool flips = a == b ? i == 0 : random_.chance(0.5);
      rest = {rest.on | (flips ? part.off : part.on), rest.off | (flips ? part.on : part.off)};
    }
    if (rest.is_constant()) return network_.fit(goal, a, b, b);
    std::optional<Signal> inner = network_.find_signal(rest, candidates_);
    if (!inner) {
      const std::optional<Gate> gate = find_gate(rest, target);
      if (!gate) return std::nullopt;
      inner = spare_;
      network_.gates[spare_] = *gate;
      network_.values[spare_] = network_.result_of(*gate);
    }
    return network_.fit(goal, a, a == b ? *inner : b, *inner);
  }

  bool replace(Signal target, const Gate& gate) {
    if (gate == network_.gates[target]) return false;
    const Gate old = std::exchange(network_.gates[target], gate);
    const int cost = collect(trial_order_);
    if (cost > cost_ && !random_.chance(std::pow(kChanceOfHalfGateMore, cost - cost_))) {
      network_.gates[target] = old;
      return false;
    }
    cost_ = cost;
    order_.swap(trial_order_);
    network_.values[target] = network_.result_of(gate);
    update_dependents();
    return true;
  }

  void bypass(Signal target, Signal by, bool is_inverted) {
    for (const Signal signal : dependents_) {
      Gate& gate = network_.gates[signal];
      for (std::size_t i = 0; i < 3; ++i) {
        if (gate.inputs[i] != target) continue;
        gate.inputs[i] = by;
        if (is_inverted) gate.invert_input(i);
      }
    }
    if (output_ == target) output_ = by;
    cost_ = collect(order_);
    update_dependents();
  }

  /// Follows collect(), whose marks say which signals are free.
  void update_dependents() {
    for (const Signal signal : dependents_) {
      network_.values[signal] = network_.result_of(network_.gates[signal]);
    }
    spare_ = static_cast<Signal>(network_.input_count());
    while (spare_ < marks_.size() && marks_[spare_] == mark_) ++spare_;
    if (spare_ == marks_.size()) add_spare();
  }

  void add_spare() {
    spare_ = network_.add({});
    marks_.resize(network_.gates.size());
    is_shared_.resize(network_.gates.size());
    flipped_.resize(network_.gates.size());
  }

  /// Lists the gates that the output needs, each after its inputs, and returns their cost.
  int collect(std::vector<Signal>& order) {
    order.clear();
    ++mark_;
    return visit(output_, order);
  }

  int visit(Signal signal, std::vector<Signal>& order) {
    marks_[signal] = mark_;
    if (signal < network_.input_count()) {
      is_shared_[signal] = costs_[signal].is_shared ? 1 : 0;
      return costs_[signal].cost;
    }
    int cost = 0;
    int is_shared = 1;
    for (const Signal input : network_.gates[signal].inputs) {
      if (marks_[input] != mark_) cost += visit(input, order);
      is_shared &= is_shared_[input];
    }
    is_shared_[signal] = is_shared;
    order.push_back(signal);
    return cost + 2 - is_shared;
  }

  void remember() {
    const Table& result = network_.values[output_];
    best_.gates = network_.gates;
    best_.order = order_;
    best_.output = output_;
    best_.is_inverted = !result.is(true, goal_.on) || !result.is(false, goal_.off);
    best_.cost = cost_;
  }

  Network<kWords> network_;
  Wish goal_;
  std::vector<InputCost> costs_;
  SearchRandom random_;
  Signal output_;
  Signal spare_ = 0;  // One that is not in use, for the inner one of two new gates.
  std::vector<Signal> order_;
  int cost_ = 0;
  Solution best_;

  // Scratch.
  std::vector<Signal> trial_order_;
  std::vector<Signal> candidates_;
  std::vector<Signal> dependents_;
  std::vector<Table> flipped_;  // Each dependent's value if the target were inverted.
  std::vector<int> is_shared_;
  std::vector<std::uint32_t> marks_;
  std::uint32_t mark_ = 0;
};

}  // namespace tilelife::detail
