#include "engine/packed/stepping/on_bytes.hpp"

#include <limits>

#include "cells/pattern_state.hpp"
#include "engine/backend.hpp"

namespace tilelife::detail {

// The copy, the engine's board in its frame, and its two strips.
Uint128 bytes_to_step_on_bytes(const Rule& rule, const Rect& area) noexcept {
  const Box framed = area.grown(rule.radius(), rule.radius()).box();
  return Uint128{3} * framed.width * framed.height;
}

void step_on_bytes(const Context& context, const ByteRun& run, Folder& folder, FoldedBoard& cells) {
  const Box area = run.shape.area.box();
  Options options = context.options;
  options.set_pinned(false).set_max_memory(std::numeric_limits<std::uint64_t>::max());
  if (!run.shape.uses_threads) options.set_threads(1);
  Context own(context.rule,
              Topology(context.torus ? Boundary::torus : Boundary::dead, area.width, area.height),
              options);
  const Buffer copy(area.width * area.height);
  const CellView view(copy.data(), area.width, area.height);
  for (std::int64_t i = 0; i < run.shape.boards; ++i) {
    if (!run.perturbations.empty()) own.perturbation = run.perturbations[i];
    const auto backend = make_bytes_for_diagram(own, {.cells = PatternAccess::state({}).cells,
                                                      .generation = run.generation,
                                                      .corner = {area.x, area.y},
                                                      .board = run.board});
    const Rect place = cells.extent().moved(0, i * cells.extent().bottom);
    ArraySurface array(view, {0, place.top}, context.kernels);
    folder.unfold(cells, place, array);
    backend->write({}, view);
    for (std::uint64_t left = run.generations; left != 0;) {
      left -= backend->advance(left, {});
      if (run.poll != nullptr) (*run.poll)();
    }
    backend->read({}, view);
    folder.fold(array, place, cells);
  }
}

}  // namespace tilelife::detail
