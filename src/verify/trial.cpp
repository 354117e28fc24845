#include "verify/trial.hpp"

#include <fmt/format.h>

#include "base/integers.hpp"
#include "base/memory_cap.hpp"
#include "base/rect.hpp"
#include "base/split_mix.hpp"
#include "cells/fixed_cells.hpp"
#include "cells/pattern_state.hpp"
#include "cells/state_soup.hpp"
#include "engine/engine_table.hpp"
#include "rule/diagram/diagram.hpp"
#include "rule/rule_table.hpp"
#include "topology/edges.hpp"

namespace tilelife::detail::verifier {

Shape checked_size(std::uint64_t width, std::uint64_t height) {
  const Rect board = cells_of(Topology(Boundary::dead, width, height));
  return {board.right, board.bottom};
}

void require_room(Shape size) {
  constexpr unsigned kBytesPerCell = 15;
  MemoryCap().require(Uint128(size.width) * size.height * kBytesPerCell,
                      fmt::format("verifying on a {}x{} board", size.width, size.height));
}

Grid::Grid(const Pattern& pattern, Shape extents, Point origin) : Grid(extents) {
  pattern.read(origin, view());
}

CellView Grid::view() {
  return {cells.data(), static_cast<std::size_t>(size.width),
          static_cast<std::size_t>(size.height)};
}

ConstCellView Grid::view() const {
  return {cells.data(), static_cast<std::size_t>(size.width),
          static_cast<std::size_t>(size.height)};
}

Grid soup(Shape size, double density, std::uint64_t seed) {
  return {Pattern::soup(size.width, size.height, density, seed), size};
}

Grid in_random_states(Grid grid, const Rule& rule, std::uint64_t seed) {
  const unsigned live_states = rule.states() - 1;
  for (std::size_t i = 0; live_states > 1 && i < grid.cells.size(); ++i) {
    if (grid.cells[i] == 0) continue;
    grid.cells[i] = static_cast<std::uint8_t>(1 + split_mix(seed, i) % live_states);
  }
  return grid;
}

Pattern in_random_states(const Pattern& pattern, const Rule& rule, std::uint64_t seed) {
  PatternState state = PatternAccess::state(Pattern(pattern).set_rule(rule));
  if (state.cells->is_soup()) state.cells = with_random_states(state.cells, rule.states(), seed);
  return PatternAccess::make(std::move(state));
}

Perturbation random_fields(const Rule& rule, Size board) {
  Perturbation chosen;
  if (!rule.has_chance()) return chosen;
  std::size_t zeros = 0;  // After the point.
  for (const Question& question : diagram_of(rule)->questions()) {
    const auto& [constant, fields] = question.threshold;
    while (zeros < Field::kDigits &&
           constant + Uint128{kCertain >> zeros} * fields.size() > kCertain) {
      ++zeros;
    }
  }
  for (std::uint64_t drawn = 0; const std::string& name : rule.fields()) {
    const auto field = std::make_shared<const Field>(board);
    for (std::int64_t y = 0; std::cmp_less(y, board.height); ++y) {
      for (std::size_t digit = 1 + zeros; digit < Field::kDigits; ++digit) {
        for (std::uint64_t x = 0; x < board.width; x += 64) {
          field->row(y)[digit * field->pitch() + x / 64] =
              split_mix(0, drawn++) & low_bits(board.width - x);
        }
      }
    }
    PerturbationAccess::edit_fields(chosen)[name] = field;
  }
  return chosen;
}

std::vector<unsigned> count_around(Point cell, const Rule& rule, const Topology& topology,
                                   StateAt state_at) {
  const RuleShape& shape = diagram_of(rule)->shape();
  std::vector<unsigned> counts(shape.states);
  for (int dy = -shape.radius; dy <= shape.radius; ++dy) {
    for (int dx = shape.row(dy)[0]; dx <= shape.row(dy)[1]; ++dx) {
      const std::optional<Point> seen = cell_seen_at(topology, {cell.x + dx, cell.y + dy});
      if (dx != 0 || dy != 0) ++counts[seen ? state_at(*seen) : 0];
    }
  }
  return counts;
}

std::int64_t World::cost() const noexcept {
  return rule.is_table() ? 1
                         : std::max<std::int64_t>(2, diagram_of(rule)->shape().neighbours() / 4);
}

Topology World::board(Shape size) const {
  return reshaped(
      edges, edges.boundary(),
      {static_cast<std::uint64_t>(size.width), static_cast<std::uint64_t>(size.height)});
}

unsigned World::neighbourhood(const Grid& grid, Point cell) const {
  return neighbourhood_of(cell, board(grid.size),
                          [&](Point at) { return grid.at(at.x, at.y) != 0; });
}

Pattern Trial::pattern() const {
  const ConstCellView cells = board.view();
  return Pattern(cells, world.rule)
      .set_topology(world.board(board.size))
      .set_perturbation(random_fields(world.rule, {cells.width(), cells.height()}));
}

bool can_unroll(const Trial& trial) noexcept {
  return trial.world.rule.is_table() && is_plain_torus(trial.world.edges) &&
         trial.generations <= kMostUnrolledGenerations;
}

Grid advance(const Trial& trial, const Options& options, const std::atomic<bool>* stop) {
  const Shape size = trial.board.size;
  const auto run = [&](const Pattern& start, Point origin) {
    Universe universe(start, options);
    universe.step(trial.generations, stop);
    throw_if_stopped(stop);
    Grid result(size);
    universe.read(origin, result.view());
    return result;
  };
  if (engine_info(options.engine()).on_boards || !can_unroll(trial))
    return run(trial.pattern(), {});

  const Rule& rule = trial.world.rule;
  const auto margin = static_cast<std::int64_t>(trial.generations);
  const Grid unrolled = make_grid(
      {size.width + 2 * margin, size.height + 2 * margin}, [&](std::int64_t x, std::int64_t y) {
        const Point cell{floor_mod(x - margin, size.width), floor_mod(y - margin, size.height)};
        return (trial.board.at(cell.x, cell.y) != 0) != has_live_background(rule, 0);
      });
  Grid result = run(Pattern(unrolled.view()).set_topology({}).set_rule(rule), {margin, margin});
  if (has_live_background(rule, trial.generations)) {
    for (std::uint8_t& cell : result.cells) cell ^= 1;
  }
  return result;
}

Options reference_options() { return Options().set_engine(Engine::reference).set_threads(1); }

}  // namespace tilelife::detail::verifier
