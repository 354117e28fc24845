#pragma once

// Rules that are not tables, with boards and perturbations for them.

#include <cstdint>
#include <random>
#include <vector>

#include "tilelife/perturbation.hpp"
#include "tilelife/rule.hpp"

namespace tilelife::test::diagrams {

using Cell = Rule::Cell;

/// Brian's Brain, in which state 1 fires and state 2 rests.
inline Rule brain() {
  const auto next = [](const Cell& cell) -> Rule::Next {
    if (cell.state() != 0) return (cell.state() + 1) % 3;
    return cell.count(1) == 2 ? 1 : 0;
  };
  return {next, 3};
}

/// A cell is eaten by the next state. It has no symmetry, so a transposed board shows.
inline Rule lopsided(unsigned states) {
  const auto next = [states](const Cell& cell) -> Rule::Next {
    const unsigned eater = (cell.state() + 1) % states;
    return cell.count(eater) > 0 ? eater : cell.state() % 2 == 0 ? cell.at(1, 0) : cell.state();
  };
  return {next, states, Neighbourhood::hexagonal};
}

/// It asks for every parity.
inline Rule checkered() {
  const auto next = [](const Cell& cell) -> Rule::Next {
    if (cell.x_odd() == cell.generation_odd()) return cell.at(0, cell.y_odd() ? 1 : -1);
    return (cell.state() + cell.count(1, 4)) % 5;
  };
  return {next, 5};
}

/// A forest fire whose trees grow by the field `soil`, if it `has_field`.
inline Rule forest(bool has_field = false) {
  const auto next = [has_field](const Cell& cell) -> Rule::Next {
    if (cell.state() == 2) return 0;
    if (cell.state() == 1) return cell.count(2) > 0 ? Rule::Next(2) : Rule::Next{{2, 0.05}};
    return has_field ? Rule::Next{{1, cell.field("soil")}} : Rule::Next{{1, 0.3}};
  };
  return {next, 3, Neighbourhood::von_neumann};
}

/// Two states, of which a cell takes a neighbour's by chance.
inline Rule voter() {
  const auto next = [](const Cell& cell) -> Rule::Next {
    return {{cell.at(-1, 0), 0.25}, {1 - cell.at(-1, 0), 0.125}};
  };
  return {next, 2};
}

/// Radius 2.
inline Rule wide() {
  const auto next = [](const Cell& cell) -> Rule::Next {
    if (cell.state() != 0) return (cell.state() + 1) % 3;
    return cell.count(1) % 4 == 2 || cell.at(2, -1) == 2 ? 1 : 0;
  };
  return {next, 3, Neighbourhood::moore, 2};
}

/// An irregular table of 9^5 entries, with chance and parity, which is too large for a circuit.
inline Rule tangled() {
  const auto next = [](const Cell& cell) -> Rule::Next {
    std::uint64_t hash = cell.state() + 1;
    for (const Point by : {Point{0, -1}, {-1, 0}, {1, 0}, {0, 1}}) {
      hash = (hash ^ hash >> 29) * 0xBF58476D1CE4E5B9 +
             cell.at(static_cast<int>(by.x), static_cast<int>(by.y));
    }
    hash = (hash ^ hash >> 29) * 0x94D049BB133111EB >> 32;
    if (hash % 16 == 0) return {{hash % 9, cell.x_odd() != cell.y_odd() ? 0.25 : 0.5}};
    return hash % 9;
  };
  return {next, 9, Neighbourhood::von_neumann};
}

/// One of each kind.
inline const std::vector<Rule>& all() {
  static const std::vector rules{brain(),      lopsided(6), lopsided(17), checkered(), forest(),
                                 forest(true), voter(),     wide(),       tangled()};
  return rules;
}

inline std::vector<std::uint8_t> random_states(std::size_t cells, const Rule& rule,
                                               std::mt19937_64& random) {
  std::vector<std::uint8_t> states(cells);
  for (std::uint8_t& state : states) state = static_cast<std::uint8_t>(random() % rule.states());
  return states;
}

inline Pattern random_board(const Topology& board, const Rule& rule, std::mt19937_64& random) {
  const auto states = random_states(board.width() * board.height(), rule, random);
  return Pattern(ConstCellView(states.data(), board.width(), board.height()), rule)
      .set_topology(board);
}

/// A seed, the rule's fields, and half of the time cells that are held in any of its states.
inline Perturbation random_perturbation(Size board, const Rule& rule, std::mt19937_64& random) {
  const std::size_t cells = board.width * board.height;
  Perturbation perturbation = Perturbation().set_noise_seed(random());
  for (const std::string& name : rule.fields()) {
    std::vector<float> field(cells);
    for (float& probability : field) probability = static_cast<float>(random() % 101) / 100;
    perturbation.set_field(name, ConstCellView(field.data(), board.width, board.height));
  }
  if (random() % 2 == 0) return perturbation;
  std::vector<std::uint8_t> alive = random_states(cells, rule, random);
  std::vector<std::uint8_t> dead(cells);
  for (std::size_t i = 0; i < cells; ++i) {
    if (random() % 8 != 0) alive[i] = 0;
    dead[i] = alive[i] == 0 && random() % 16 == 0 ? 1 : 0;
  }
  return perturbation.set_keep_dead(Pattern(ConstCellView(dead.data(), board.width, board.height)))
      .set_keep_alive(Pattern(ConstCellView(alive.data(), board.width, board.height), rule));
}

}  // namespace tilelife::test::diagrams
