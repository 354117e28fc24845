#pragma once

// A first network for any goal, made like a decision tree: split the cases by a signal, and solve
// each half. A half leaves the other cases open, so what was built earlier often solves it.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numeric>
#include <optional>
#include <span>
#include <vector>

#include "rule/synthesis/network.hpp"

namespace tilelife::detail {

template <std::size_t kWords>
class Decomposition {
 public:
  using Wish = Goal<kWords>;

  /// The signals that the network has so far must tell all the goal's cases apart. One that is not
  /// greedy gives larger networks on average, but more varied ones.
  Decomposition(Network<kWords>& network, SearchRandom& random, bool is_greedy)
      : network_(network), random_(random), is_greedy_(is_greedy), signals_(network.gates.size()) {
    std::iota(signals_.begin(), signals_.end(), Signal{0});
    splitters_ = signals_;
  }

  /// A signal that meets the goal, or whose inverse does. It splits by `first` before the others.
  Signal build(const Wish& goal, std::span<const Signal> first) {
    if (goal.is_constant()) return add({{0, 0, 0}, Gate::kXor});
    if (const auto signal = network_.find_signal(goal, signals_)) return *signal;
    if (const auto gate = find_gate(goal)) return add(*gate);

    std::optional<Signal> chosen = best_splitter(goal, first);
    if (!chosen) chosen = best_splitter(goal, splitters_);
    const Signal by = *chosen;
    // One side is solved first, and the other as a correction to it. The less orderly is the
    // better.
    const TruthTable<kWords> ones = network_.values[by];
    const double of_ones = disorder(goal.within(ones));
    const double of_zeros = disorder(goal.within(ones.inverted()));
    const bool is_free_choice = !is_greedy_ && of_ones != 0 && of_zeros != 0;
    const TruthTable<kWords> side =
        ones.inverted(is_free_choice ? random_.chance(0.5) : of_ones < of_zeros);
    const Signal base = build(goal.within(side), first);
    if (goal.is_met_by(network_.values[base])) return base;
    if (const auto gate = network_.fit(goal, by, base, base)) return add(*gate);
    if (network_.arity() == Arity::three) {
      const Wish other = goal.within(side.inverted());
      if (const auto gate = network_.find_third(goal, by, base, signals_, random_)) {
        return add(*gate);
      }
      const Wish difference = other.flipped(network_.values[base]);
      const Signal rest = build(disorder(difference) < disorder(other) ? difference : other, first);
      return add(*network_.fit(goal, by, base, rest));
    }
    const Signal correction =
        build_correction(goal.flipped(network_.values[base]), first, by, side);
    return add(*network_.fit(goal, base, correction, correction));
  }

 private:
  /// For a goal that is constant on this side of the signal `by`.
  Signal build_correction(const Wish& goal, std::span<const Signal> first, Signal by,
                          const TruthTable<kWords>& side) {
    if (const auto signal = network_.find_signal(goal, signals_)) return *signal;
    if (const auto gate = find_gate(goal)) return add(*gate);
    const Signal rest = build(goal.within(side.inverted()), first);
    return add(*network_.fit(goal, by, rest, rest));
  }

  Signal add(const Gate& gate) { return signals_.emplace_back(network_.add(gate)); }

  std::optional<Gate> find_gate(const Wish& goal) {
    std::optional<Gate> gate = network_.find_pair(goal, signals_, random_);
    for (int i = 0; i < kTriesAtThreeInputs && !gate && network_.arity() == Arity::three; ++i) {
      const Signal a = random_.among(splitters_);
      gate = network_.find_third(goal, a, random_.among(signals_), signals_, random_);
    }
    return gate;
  }

  /// Like the entropy, but quicker.
  static double disorder(int on, int off) { return std::sqrt(on * off); }
  static double disorder(const Wish& goal) { return disorder(goal.on.count(), goal.off.count()); }

  std::optional<Signal> best_splitter(const Wish& goal, std::span<const Signal> candidates) {
    const int all_on = goal.on.count();
    const int all_off = goal.off.count();
    std::optional<Signal> best;
    double least = std::numeric_limits<double>::infinity();
    for (const Signal signal : candidates) {
      const int on = (goal.on & network_.values[signal]).count();
      const int off = (goal.off & network_.values[signal]).count();
      if (on + off == 0 || on + off == all_on + all_off) continue;
      // A little noise makes each try different.
      const double left = (disorder(on, off) + disorder(all_on - on, all_off - off)) *
                          static_cast<double>(128 + random_.below(16));
      if (left >= least) continue;
      least = left;
      best = signal;
    }
    return best;
  }

  static constexpr int kTriesAtThreeInputs = 16;

  Network<kWords>& network_;
  SearchRandom& random_;
  bool is_greedy_;
  std::vector<Signal> signals_;
  std::vector<Signal> splitters_;
};

}  // namespace tilelife::detail
