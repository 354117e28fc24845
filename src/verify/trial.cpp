#include "verify/trial.hpp"

#include <fmt/format.h>

#include "base/integers.hpp"
#include "base/memory_cap.hpp"
#include "base/rect.hpp"
#include "engine/engine_table.hpp"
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
  return Pattern(board.view()).set_rule(world.rule).set_topology(world.board(board.size));
}

bool can_unroll(const Trial& trial) noexcept {
  return is_plain_torus(trial.world.edges) && trial.generations <= kMostUnrolledGenerations;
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
