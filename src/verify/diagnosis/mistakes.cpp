// Each mistake is modelled by a kernel that makes it.

#include "verify/diagnosis/investigate.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "rule/diagram/diagram.hpp"
#include "topology/edges.hpp"

namespace tilelife::detail::verifier {
namespace {

constexpr unsigned kCentre = 1U << 4;

Grid correct(const Trial& trial) { return advance(trial, reference_options(), nullptr); }

Grid correct(const Trial& like, Grid board) {
  return correct({like.world, std::move(board), like.generations});
}

Grid transposed(const Grid& grid) {
  return make_grid({grid.size.height, grid.size.width},
                   [&](std::int64_t x, std::int64_t y) { return grid.at(y, x); });
}

/// The same bytes, cut into rows as long as the board is tall.
Grid with_sides_swapped(Grid grid) {
  std::swap(grid.size.width, grid.size.height);
  return grid;
}

Grid inverted(Grid grid) {
  for (std::uint8_t& cell : grid.cells) cell ^= 1U;
  return grid;
}

/// For a rule without chance.
unsigned next_state_in(const Grid& grid, Point cell, const World& world, std::uint64_t generation) {
  const Diagram* const diagram = diagram_of(world.rule);
  if (diagram == nullptr) return world.rule.next_state(world.neighbourhood(grid, cell)) ? 1 : 0;
  const Topology board = world.board(grid.size);
  const auto state_at = [&](Point at) -> unsigned { return grid.at(at.x, at.y); };
  return diagram->next_state([&](const Question& asked) -> std::uint64_t {
    switch (asked.kind) {
      case Question::Kind::cell: {
        const auto seen = cell_seen_at(board, {cell.x + asked.dx, cell.y + asked.dy});
        return seen ? state_at(*seen) : 0;
      }
      case Question::Kind::count: {
        const std::vector<unsigned> counts = count_around(cell, world.rule, board, state_at);
        unsigned sum = 0;
        for (const unsigned state : asked.states.list()) sum += counts[state];
        return sum;
      }
      case Question::Kind::x_odd: return cell.x & 1;
      case Question::Kind::y_odd: return cell.y & 1;
      default: return generation & 1;
    }
  });
}

Grid in_place(const Trial& trial, Grid grid) {
  for (std::uint64_t done = 0; done < trial.generations; ++done) {
    for (std::int64_t i = 0; i < grid.size.area(); ++i) {
      const auto [x, y] = grid.position_of(i);
      grid.at(x, y) = static_cast<std::uint8_t>(next_state_in(grid, {x, y}, trial.world, done));
    }
  }
  return grid;
}

Grid counting_itself(const Trial& trial) {
  Grid grid = trial.board;
  for (std::uint64_t done = 0; done < trial.generations; ++done) {
    grid = make_grid(grid.size, [&](std::int64_t x, std::int64_t y) {
      unsigned bits = trial.world.neighbourhood(grid, {x, y});
      if ((bits & kCentre) == 0) return trial.world.rule.next_state(bits);
      bits |= bits + 1;  // One more neighbour, in the first free place. No rule survives on nine.
      return std::popcount(bits) <= 9 && trial.world.rule.next_state(bits);
    });
  }
  return grid;
}

/// Computes the interior alone. The edge gets `state`, or without one keeps its cells.
Grid interior_only(const Trial& trial, std::optional<std::uint8_t> state) {
  Grid grid = trial.board;
  const Shape size = grid.size;
  for (std::uint64_t done = 0; done < trial.generations; ++done) {
    // What a kernel makes of unwritten cells is known only if it takes them to be alive.
    if (done != 0 && state == kUnwritten && !trial.world.rule.is_table()) return {};
    const Grid next = correct({trial.world, grid, 1});
    grid = make_grid(size, [&](std::int64_t x, std::int64_t y) {
      const bool on_edge = x == 0 || y == 0 || x == size.width - 1 || y == size.height - 1;
      return on_edge ? state.value_or(grid.at(x, y)) : next.at(x, y);
    });
  }
  return grid;
}

struct Model {
  Diagnosis diagnosis;
  Grid (*predict)(const Trial& trial);
  /// A kernel that is right for longer than this has some other bug.
  std::uint64_t shows_by_generation = std::numeric_limits<std::uint64_t>::max();
};

constexpr std::string_view kInPlace =
    "cells are updated in place without a copy, so some see new neighbours";

constexpr std::array<Model, 18> kModels{{
    {{Mistake::torus_edges, "the edges wrap round as on a plain torus, but should not"},
     [](const Trial& t) {
       return correct({{t.world.rule, edges_like(Boundary::torus)}, t.board, t.generations});
     }},
    {{Mistake::dead_edges, "the edges are dead, but should wrap round"},
     [](const Trial& t) {
       return correct({{t.world.rule, edges_like(Boundary::dead)}, t.board, t.generations});
     }},
    {{Mistake::in_place, kInPlace}, [](const Trial& t) { return in_place(t, t.board); }},
    {{Mistake::in_place, kInPlace},
     [](const Trial& t) { return transposed(in_place(t, transposed(t.board))); }},
    {{Mistake::counts_itself, "the cell itself is counted among its neighbours"}, counting_itself},
    {{Mistake::transposed, "the axes are transposed in the output"},
     [](const Trial& t) { return transposed(correct(t)); }},
    {{Mistake::transposed, "the axes are transposed: the input is read column by column"},
     [](const Trial& t) { return correct(t, transposed(with_sides_swapped(t.board))); }},
    {{Mistake::transposed, "the axes are transposed: the width and the height are swapped"},
     [](const Trial& t) { return correct(t, with_sides_swapped(t.board)); }},
    {{Mistake::inverted, "the polarity is inverted in the output"},
     [](const Trial& t) { return inverted(correct(t)); }},
    {{Mistake::inverted, "the polarity is inverted in the input"},
     [](const Trial& t) { return correct(t, inverted(t.board)); }},
    {{Mistake::inverted, "the polarity is inverted: 0 is taken to be alive"},
     [](const Trial& t) { return inverted(correct(t, inverted(t.board))); }},
    {{Mistake::extra_generation, "it runs one generation too many"},
     [](const Trial& t) {
       return correct({t.world, t.board, t.generations + 1});
     }},
    {{Mistake::missing_generation,
      "the board is unchanged, so it runs one generation too few or loses its result"},
     [](const Trial& t) { return t.board; },
     1},
    {{Mistake::missing_generation,
      "it runs only one generation; if it is meant to, limit the generations to 1, as with -g 1"},
     [](const Trial& t) {
       return correct({t.world, t.board, 1});
     },
     2},
    {{Mistake::missing_generation, "it runs one generation too few"},
     [](const Trial& t) {
       return correct({t.world, t.board, t.generations - 1});
     }},
    {{Mistake::edges_unchanged, "the edges are left unchanged; only the interior is computed"},
     [](const Trial& t) { return interior_only(t, std::nullopt); }},
    {{Mistake::edges_unchanged, "the edges are left unchanged in an output that starts out dead"},
     [](const Trial& t) { return interior_only(t, 0); }},
    {{Mistake::edges_unchanged, "the edges are left unchanged; only the interior is written"},
     [](const Trial& t) { return interior_only(t, kUnwritten); }},
}};

bool can_model(Mistake mistake, const Rule& rule) noexcept {
  if (mistake == Mistake::counts_itself) return rule.is_table();
  return mistake == Mistake::inverted ? rule.states() == 2 : !rule.has_chance();
}

}  // namespace

Diagnosis diagnose(const Checker& checker, const Failure& found, const Failure& smallest) {
  const Settings& settings = checker.settings();
  std::vector<Model> suspects(kModels.begin(), kModels.end());
  std::erase_if(suspects, [&](const Model& model) {
    return smallest.trial.generations > model.shows_by_generation ||
           !can_model(model.diagnosis.mistake, found.trial.world.rule);
  });
  const auto keep_those_giving = [&](const Grid& cells, const Trial& trial) {
    std::erase_if(suspects, [&](const Model& model) {
      throw_if_stopped(settings.stop);
      // Sizes are left out, since a kernel that fills a buffer cannot change them.
      return model.predict(trial).cells != cells.cells;
    });
  };
  keep_those_giving(smallest.answer.cells, smallest.trial);
  keep_those_giving(found.answer.cells, found.trial);

  const Shape seen = found.trial.board.size;
  const Shape size =
      settings.sizes_in(found.trial.world)
          .fit({std::max<std::int64_t>(seen.width, 12), std::max<std::int64_t>(seen.height, 9)});
  require_room(size);
  for (std::uint64_t seed = 1; seed <= 3 && !suspects.empty(); ++seed) {
    const World& world = found.trial.world;
    const Trial probe{world, in_random_states(soup(size, 0.4, seed), world.rule, seed),
                      found.trial.generations};
    keep_those_giving(checker.subject().run(probe).cells, probe);
  }
  return suspects.empty() ? Diagnosis{} : suspects.front().diagnosis;
}

}  // namespace tilelife::detail::verifier
