#pragma once

// Rules that are diagrams, and boards for them.

#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

#include "tilelife/pattern.hpp"
#include "tilelife/perturbation.hpp"
#include "tilelife/rule.hpp"

namespace tilelife::test {

/// A rule's function, which the tests keep so that they can call it for themselves.
struct RuleFunction {
  unsigned states = 2;
  Neighbourhood neighbourhood = Neighbourhood::moore;
  unsigned radius = 1;
  std::uint64_t seed = 0;
  bool has_chance = false;
  bool has_fields = false;
  bool keeps_space_empty = false;

  /// It asks up to three questions, each of which a hash chooses from the answers so far.
  template <class Cell>
  Rule::Next operator()(const Cell& cell) const {
    std::uint64_t path = seed;
    bool is_empty = true;
    const auto draw = [&](std::uint64_t count) {
      path = path * 0x9E3779B97F4A7C15 + 0x632BE59BD9B4E019;
      path ^= path >> 29;
      return static_cast<unsigned>((path >> 16) % count);
    };
    const auto note = [&](unsigned answer, bool suits_empty_space) {
      path += answer;
      is_empty &= suits_empty_space;
    };
    // Many states or a wide radius leave room for fewer questions.
    for (unsigned left = states > 20 ? 1 : states > 5 || radius > 1 ? 2 : 3; left != 0; --left) {
      const unsigned kind = draw(8);
      if (kind < 3) {
        const unsigned first = draw(states);
        const unsigned second = kind == 0 ? draw(states) : first;
        const unsigned count = cell.count(first, second);
        const bool counts_empty = first == 0 || second == 0;
        note(kind == 1 ? unsigned{count != 0} : count / radius,
             counts_empty ? count != 0 : count == 0);
      } else if (kind < 7) {
        const int step = kind < 5 ? 0 : 2 * static_cast<int>(draw(2)) - 1;
        const unsigned way = draw(neighbourhood == Neighbourhood::von_neumann ? 2 : 3);
        const unsigned state = cell.at(way != 0 ? step : 0, way != 1 ? step : 0);
        note(state, state == 0);
      } else {
        const unsigned which = draw(3);
        note(which == 0 ? cell.x_odd() : which == 1 ? cell.y_odd() : cell.generation_odd(), true);
      }
    }
    if (keeps_space_empty && is_empty) return 0;
    const unsigned next = draw(states);
    if (!has_chance || draw(2) == 0) return draw(4) == 0 ? cell.state() : next;
    const double share = std::ldexp(1.0 + draw(3), -2 - static_cast<int>(draw(3))) / 1.7;
    if (!has_fields || draw(2) == 0) return {{next, share}, {(next + 1) % states, 0.25}};
    if (draw(2) == 0) return {{next, cell.field("a")}};
    return {{next, cell.field("b")}, {(next + 1) % states, share}};
  }

  [[nodiscard]] Rule rule() const {
    return {[this](const Rule::Cell& cell) { return (*this)(cell); }, states, neighbourhood,
            radius};
  }
};

inline RuleFunction any_rule_function(std::mt19937_64& random) {
  constexpr std::array<unsigned, 10> kStates{2, 2, 3, 3, 4, 5, 8, 13, 40, 256};
  const unsigned radius = random() % 4 == 0 ? 2 + static_cast<unsigned>(random() % 4) : 1;
  return {.states = kStates[random() % kStates.size()],
          .neighbourhood = static_cast<Neighbourhood>(random() % 2 == 0 ? 0 : random() % 4),
          .radius = radius,
          .seed = random(),
          .has_chance = random() % 2 == 0,
          .has_fields = random() % 2 == 0};
}

/// A board on which this share of the cells has a random state.
inline Pattern random_states(Size size, const Rule& rule, std::uint64_t seed, double share = 1) {
  std::mt19937_64 random(seed);
  std::vector<std::uint8_t> cells(size.width * size.height);
  for (std::uint8_t& cell : cells) {
    if (static_cast<double>(random()) > share * 0x1p64) continue;
    cell = static_cast<std::uint8_t>(random() % rule.states());
  }
  return Pattern(ConstCellView(cells.data(), size.width, size.height), rule);
}

/// A seed, and each of the rule's fields with values of at most a half.
inline Perturbation random_fields(Size size, const Rule& rule, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  Perturbation perturbation;
  std::vector<double> values(size.width * size.height);
  for (const std::string& name : rule.fields()) {
    for (double& value : values) value = static_cast<double>(random()) / 0x1p65;
    perturbation.set_field(name, ConstCellView(values.data(), size.width, size.height));
  }
  return perturbation.set_noise_seed(random());
}

}  // namespace tilelife::test
