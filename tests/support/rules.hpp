#pragma once

// Rules that are diagrams, and boards for them.

#include <array>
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

  /// The answers so far, as a hash that chooses what comes next.
  struct Path {
    unsigned draw(std::uint64_t count) {
      hash = hash * 0x9E3779B97F4A7C15 + 0x632BE59BD9B4E019;
      hash ^= hash >> 29;
      return static_cast<unsigned>((hash >> 16) % count);
    }
    void note(unsigned answer, bool suits_empty_space) {
      hash += answer;
      is_empty &= suits_empty_space;
    }

    std::uint64_t hash;
    bool is_empty = true;
  };

  template <class Cell>
  void ask(const Cell& cell, Path& path) const {
    const unsigned kind = path.draw(8);
    if (kind < 3) {
      const unsigned first = path.draw(states);
      const unsigned second = kind == 0 ? path.draw(states) : first;
      const unsigned count = cell.count(first, second);
      return path.note(kind == 1 ? unsigned{count != 0} : count / radius,
                       (first * second == 0) == (count != 0));
    }
    if (kind < 7) {
      const int step = kind < 5 ? 0 : 2 * static_cast<int>(path.draw(2)) - 1;
      const unsigned way = path.draw(neighbourhood == Neighbourhood::von_neumann ? 2 : 3);
      const unsigned state = cell.at(step * int{way != 0}, step * int{way != 1});
      return path.note(state, state == 0);
    }
    const unsigned which = path.draw(3);
    path.note(which == 0 ? cell.x_odd() : which == 1 ? cell.y_odd() : cell.generation_odd(), true);
  }

  /// It asks up to three questions. Many states or a wide radius leave room for fewer.
  template <class Cell>
  Rule::Next operator()(const Cell& cell) const {
    Path path{seed};
    const unsigned questions = states > 20 ? 1 : states > 5 || radius > 1 ? 2 : 3;
    for (unsigned i = 0; i < questions; ++i) ask(cell, path);
    if (keeps_space_empty && path.is_empty) return 0;
    const unsigned next = path.draw(states);
    if (!has_chance || path.draw(2) == 0) return path.draw(4) == 0 ? cell.state() : next;
    const double share = std::array{0.037, 0.147, 0.25, 0.44}[path.draw(4)];
    if (!has_fields || path.draw(2) == 0) return {{next, share}, {(next + 1) % states, 0.25}};
    if (path.draw(2) == 0) return {{next, cell.field("a")}};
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
