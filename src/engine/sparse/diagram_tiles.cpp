#include "engine/sparse/diagram_tiles.hpp"

#include "base/fail.hpp"
#include "cells/queries.hpp"

namespace tilelife::detail {

namespace {

const CellSet& checked_for_tiles(const Context& context, const CellSet& cells) {
  if (const char* const obstacle = DiagramTiles::obstacle(context)) {
    fail(ErrorKind::unsupported,
         "the sparse engine skips cells, so it cannot honour {}; choose the auto engine", obstacle);
  }
  require_expandable(cells, context.cap);
  return cells;
}

}  // namespace

const char* DiagramTiles::obstacle(const Context& context) {
  if (context.rule.has_chance()) return "chance";
  if (!context.perturbation.empty()) return "fixed cells";
  if (!diagram_of(context.rule)->keeps_space_empty()) return "a rule that fills empty space";
  return is_twisted(context.topology) ? "twisted edges under this rule" : nullptr;
}

DiagramTiles::DiagramTiles(Context& context, const BackendStart& start)
    : StateBackend(context),
      tiles_(context, checked_for_tiles(context, *start.cells)),
      generation_(start.generation) {}

std::uint64_t DiagramTiles::advance(std::uint64_t remaining, StopToken /*stop*/) {
  const std::uint64_t done = tiles_.is_asleep() ? remaining : 1;
  if (!tiles_.is_asleep()) tiles_.step(generation_);
  generation_ += done;
  return done;
}

void DiagramTiles::read_states(Point first, std::span<std::uint8_t> states) const {
  tiles_.read({first.x, first.y, first.x + std::ssize(states), first.y + 1}, states.data(), 0);
}

void DiagramTiles::write_states(Point first, std::span<const std::uint8_t> states) {
  const Rect row{first.x, first.y, first.x + std::ssize(states), first.y + 1};
  tiles_.make_room_for(row, states.data(), 0);
  tiles_.write(row, states.data(), 0);
}

std::unique_ptr<Backend> make_sparse_for_diagram(Context& context, const BackendStart& start) {
  return std::make_unique<DiagramTiles>(context, start);
}

}  // namespace tilelife::detail
