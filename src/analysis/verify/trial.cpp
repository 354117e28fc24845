#include "analysis/verify/trial.hpp"

#include <fmt/core.h>

#include "core/memory.hpp"
#include "core/rect.hpp"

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

std::uint8_t Grid::seen_at(std::int64_t x, std::int64_t y, Boundary boundary) const {
  if (Rect{0, 0, size.width, size.height}.contains(Point{x, y})) return at(x, y);
  return boundary == Boundary::torus ? at(floor_mod(x, size.width), floor_mod(y, size.height)) : 0;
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

Pattern Trial::pattern() const {
  const ConstCellView cells = board.view();
  return Pattern(cells)
      .set_rule(world.rule)
      .set_topology({world.boundary, cells.width(), cells.height()});
}

Grid advance(const Trial& trial, const Options& options, const std::atomic<bool>* stop) {
  Universe universe(trial.pattern(), options);
  universe.step(trial.generations, stop);
  throw_if_stopped(stop);
  Grid result(trial.board.size);
  universe.read({}, result.view());
  return result;
}

Options reference_options() { return Options().set_engine(Engine::reference).set_threads(1); }

}  // namespace tilelife::detail::verifier
