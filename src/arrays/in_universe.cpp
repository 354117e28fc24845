#include "arrays/in_universe.hpp"

#include <memory>
#include <utility>
#include <vector>

#include "cells/bitmap.hpp"
#include "cells/pattern_state.hpp"
#include "cells/states.hpp"
#include "tilelife/universe.hpp"

namespace tilelife::detail {

void step_in_universe(const Context& context, Boundary boundary, const ArraySurface& from,
                      ArraySurface& to, std::uint64_t generation, std::uint64_t generations) {
  const Rect board = from.extent();
  const Topology topology(boundary, board.box().width, board.box().height);
  const std::size_t planes = planes_for(context.rule.states());
  context.cap.require(
      Bitmap::bytes_needed(board.right, board.bottom) * (planes == 1 ? 1 : planes + 1),
      "a copy of the array");
  const auto copy = [&](const CellSource& cells) {
    auto bits = std::make_shared<Bitmap>(board.right, board.bottom);
    cells.read(board, {bits->row(0), bits->pitch()});
    return bits;
  };
  const std::shared_ptr<Bitmap> live = copy(from);
  std::vector<SharedCells> states;
  for (std::size_t i = 0; planes > 1 && i < planes; ++i)
    states.push_back(copy(PlaneSurface(from, i)));

  Universe universe(PatternAccess::make(
                        {with_states(live, std::move(states)), context.rule, topology, generation}),
                    Options(context.options).set_in_place(false));
  // A mask with no cells changes nothing, and may not fit an array that is transposed or a block.
  if (context.is_perturbed()) universe.set_perturbation(context.perturbation);
  universe.step(generations);

  const SharedCells result = PatternAccess::state(universe.snapshot()).cells;
  const BitRows rows{live->row(0), live->pitch()};
  for (std::size_t i = 0; i < planes; ++i) {
    std::fill_n(rows.data, rows.pitch * board.bottom, 0);
    if (const CellSet* const plane = plane_for(*result, i, planes)) live->paint(*plane, board);
    PlaneSurface(to, i).write(board, rows);
  }
}

}  // namespace tilelife::detail
