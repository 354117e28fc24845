#include "engine/packed/stepping/fixed_planes.hpp"

#include <algorithm>
#include <utility>

#include "cells/fixed_cells.hpp"
#include "cells/pattern_state.hpp"
#include "cells/queries.hpp"
#include "tilelife/universe.hpp"

namespace tilelife::detail {
namespace {

std::shared_ptr<const CellSet> mask_of(const Perturbation& perturbation, bool alive) noexcept {
  return PatternAccess::state(alive ? perturbation.keep_alive() : perturbation.keep_dead()).cells;
}

}  // namespace

FixedPlanes::FixedPlanes(const std::shared_ptr<const Fold>& fold, const Kernels& kernels,
                         Folder& folder, std::span<const Perturbation> boards, const Rect& area,
                         Size board)
    : fixed_(fold, kernels) {
  // With no first operation, the first piece finds the plane dead.
  const auto add_masks = [&](bool alive, FoldedBoard& to, std::optional<Operation> first) {
    // Boards that share a mask get it together.
    for (Band run{0, 0}; run.top < std::ssize(boards); run.top = run.bottom) {
      const std::shared_ptr<const CellSet> mask = mask_of(boards[run.top], alive);
      while (++run.bottom < std::ssize(boards) && mask_of(boards[run.bottom], alive) == mask)
        continue;
      std::optional<Operation> operation = first;
      for_each_wrapped_piece(area, board, [&](const Rect& piece, Point on_board) {
        const auto moved = move_cells(mask, piece.left - area.left - on_board.x,
                                      piece.top - area.top - on_board.y);
        folder.combine(std::exchange(operation, Operation::bit_or), *moved, to, run);
      });
    }
  };
  const bool has_alive = count(boards) == 2;
  if (has_alive) add_masks(/*alive=*/true, alive_.emplace(fold, kernels), std::nullopt);
  for (std::size_t i = 0; i < fixed_.planes(); ++i) {
    add_masks(/*alive=*/false, fixed_.plane(i), std::nullopt);
    if (has_alive && fixed_.planes() > 1)
      add_masks(/*alive=*/true, fixed_.plane(i), Operation::bit_or);
  }
  if (has_alive) fixed_.combine(Operation::bit_or, *alive_, {0, fold->down.length});
}

unsigned FixedPlanes::count(std::span<const Perturbation> boards) noexcept {
  if (std::ranges::none_of(boards, &Perturbation::has_fixed_cells)) return 0;
  const auto keeps_alive = [](const Perturbation& own) {
    return !mask_of(own, true)->extent().empty();
  };
  return std::ranges::any_of(boards, keeps_alive) ? 2 : 1;
}

void FixedPlanes::hold(FoldedBoard& cells, Band rows) const noexcept {
  cells.combine(Operation::and_not, fixed_, rows);
  if (alive_) cells.combine(Operation::bit_or, *alive_, rows);
}

}  // namespace tilelife::detail
