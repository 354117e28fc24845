#pragma once

// A network of gates under construction, in which every signal's truth table is known. Its queries
// find a signal, or a new gate, that meets a goal. The literature calls that resubstitution.
//
// Inverting a signal is free, because a gate may have any table. Inversions are removed at the end.

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "rule/circuit.hpp"
#include "rule/synthesis/truth_table.hpp"

namespace tilelife::detail {

/// A linear congruential generator: quick, and the same with every standard library.
class SearchRandom {
 public:
  explicit SearchRandom(std::uint64_t seed) noexcept : state_(seed * 0x9E3779B97F4A7C15) {}

  std::size_t below(std::size_t limit) noexcept {
    state_ = state_ * 6364136223846793005 + 1442695040888963407;
    return (state_ >> 32) * limit >> 32;
  }

  bool chance(double probability) noexcept {
    return static_cast<double>(below(1 << 24)) < probability * (1 << 24);
  }

  template <class List>
  auto among(const List& list) noexcept {
    return list[below(list.size())];
  }

 private:
  std::uint64_t state_;
};

template <std::size_t kWords>
class Network {
 public:
  using Table = TruthTable<kWords>;
  using Wish = Goal<kWords>;
  using Signals = std::span<const Signal>;

  Network(std::vector<Table> inputs, Arity arity)
      : values(std::move(inputs)), gates(values.size()), inputs_(values.size()), arity_(arity) {}

  // Both are indexed by signal. The gates of the inputs mean nothing.
  std::vector<Table> values;
  std::vector<Gate> gates;

  [[nodiscard]] std::size_t input_count() const noexcept { return inputs_; }
  [[nodiscard]] Arity arity() const noexcept { return arity_; }

  [[nodiscard]] Table apply(const Gate& gate, const Table& a, const Table& b,
                            const Table& c) const {
    if (arity_ == Arity::two) {
      return Table::from_words([&](std::size_t i) { return gate(a.words[i], b.words[i], 0); });
    }
    return Table::from_words(
        [&](std::size_t i) { return gate(a.words[i], b.words[i], c.words[i]); });
  }

  [[nodiscard]] Table result_of(const Gate& gate) const {
    return apply(gate, values[gate.inputs[0]], values[gate.inputs[1]], values[gate.inputs[2]]);
  }

  Signal add(const Gate& gate) {
    values.push_back(result_of(gate));
    gates.push_back(gate);
    return static_cast<Signal>(gates.size() - 1);
  }

  /// The gate on these signals that meets the goal, if there is one.
  [[nodiscard]] std::optional<Gate> fit(const Wish& goal, Signal a, Signal b, Signal c) const {
    Gate gate{{a, b, c}, 0};
    for (unsigned i = 0; i < 4; ++i) {
      const Wish part = goal.within(quarter(a, b, i));
      for (unsigned value = 0; value < 2; ++value) {
        // Where c only repeats b, the table must not depend on it.
        const auto occurs = [&](const Table& cases) {
          return c == b ? !cases.empty() : !values[c].is(value == 0, cases);
        };
        if (!occurs(part.on)) continue;
        if (occurs(part.off)) return std::nullopt;
        gate.table |= static_cast<std::uint8_t>(1U << (2 * i + value));
      }
    }
    return gate;
  }

  /// One of the candidates that meets the goal, or whose inverse does.
  [[nodiscard]] std::optional<Signal> find_signal(const Wish& goal, Signals candidates) const {
    for (const Signal signal : candidates) {
      if (goal.is_met_by(values[signal])) return signal;
    }
    return std::nullopt;
  }

  /// A random one of the two-input gates on the candidates that meet the goal.
  std::optional<Gate> find_pair(const Wish& goal, Signals candidates, SearchRandom& random) {
    pairs_.clear();
    list_ands(goal.on, goal.off, candidates);
    list_ands(goal.off, goal.on, candidates);
    list_xors(goal, candidates);
    if (pairs_.empty()) return std::nullopt;
    const auto [a, b] = random.among(pairs_);
    return fit(goal, a, b, b);
  }

  /// A gate on a, b and one of the candidates that meets the goal.
  std::optional<Gate> find_third(const Wish& goal, Signal a, Signal b, Signals candidates,
                                 SearchRandom& random) const {
    std::array<Wish, 4> open;
    std::size_t count = 0;
    for (unsigned i = 0; i < 4; ++i) {
      open[count] = goal.within(quarter(a, b, i));
      count += open[count].is_constant() ? 0 : 1;
    }
    if (count == 0) return fit(goal, a, b, b);
    std::size_t at = random.below(candidates.size());
    for (std::size_t left = candidates.size(); left != 0; --left) {
      at = at + 1 == candidates.size() ? 0 : at + 1;
      const Table& third = values[candidates[at]];
      if (std::all_of(open.data(), open.data() + count,
                      [&](const Wish& part) { return part.is_met_by(third); })) {
        return fit(goal, a, b, candidates[at]);
      }
    }
    return std::nullopt;
  }

  /// The cases in which a and b are the high and the low bit of `index`.
  [[nodiscard]] Table quarter(Signal a, Signal b, unsigned index) const {
    return values[a].inverted((index & 2U) == 0) & values[b].inverted((index & 1U) == 0);
  }

 private:
  /// Both inputs of an AND must be 1 wherever it is, which leaves few of them to pair up.
  void list_ands(const Table& ones, const Table& zeros, Signals candidates) {
    covers_.clear();
    for (const Signal signal : candidates) {
      const bool is_inverted = values[signal].is(false, ones);
      if (!is_inverted && !values[signal].is(true, ones)) continue;
      const Table excess = values[signal].inverted(is_inverted) & zeros;
      for (const auto& [other, others_excess] : covers_) {
        if (excess.is(false, others_excess)) pairs_.emplace_back(other, signal);
      }
      covers_.emplace_back(signal, excess);
    }
  }

  /// With a hash that is linear over XOR, each input's partner can be looked up.
  void list_xors(const Wish& goal, Signals candidates) {
    const Table care = goal.on | goal.off;
    const auto fold = [&](const Table& table) {
      std::uint64_t sum = 0;
      for (std::size_t i = 0; i < kWords; ++i) sum ^= table.words[i] & care.words[i];
      return sum;
    };
    const std::uint64_t inversion = fold(care);
    const std::uint64_t wanted = fold(goal.on);
    const int bits = static_cast<int>(std::bit_width(4 * candidates.size()));
    const auto bucket = [&](std::uint64_t sum) -> Signal& {
      return buckets_[std::min(sum, sum ^ inversion) * 0x9E3779B97F4A7C15 >> (64 - bits)];
    };
    // A collision only loses a pair.
    buckets_.assign(std::size_t{1} << bits, kNoSignal);
    for (const Signal signal : candidates) {
      const std::uint64_t sum = fold(values[signal]);
      const Signal other = bucket(sum ^ wanted);
      if (other != kNoSignal && goal.is_met_by(values[signal] ^ values[other])) {
        pairs_.emplace_back(other, signal);
      }
      bucket(sum) = signal;
    }
  }

  static constexpr Signal kNoSignal = 0xFFFF;

  std::size_t inputs_;
  Arity arity_;

  // Scratch.
  std::vector<std::pair<Signal, Signal>> pairs_;
  std::vector<std::pair<Signal, Table>> covers_;
  std::vector<Signal> buckets_;
};

}  // namespace tilelife::detail
