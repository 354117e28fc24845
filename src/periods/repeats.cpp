#include "periods/repeats.hpp"

#include "cells/digest.hpp"
#include "cells/pattern_state.hpp"
#include "cells/queries.hpp"
#include "cells/repeats.hpp"
#include "engine/backend.hpp"
#include "engine/packed/board/folded_board.hpp"
#include "rule/rule_table.hpp"

namespace tilelife::detail {
namespace {

/// What positions are measured from: the live cells' corner along the axes that have no edges.
template <class Cells>
Point anchor_of(const Cells& cells) {
  const Topology topology = cells.topology();
  if (topology.is_bounded()) return {};
  const Box bounds = cells.bounds().value_or(Box{});
  return {topology.width() == 0 ? bounds.x : 0, topology.height() == 0 ? bounds.y : 0};
}

/// A bounded board holds its background among its cells.
template <class Cells>
bool on_live_background(const Cells& cells) {
  return !cells.topology().is_bounded() && has_live_background(cells.rule(), cells.generation());
}

/// Never expands a quadtree.
template <class Cells>
std::uint64_t anchored_digest(const Cells& cells, Point anchor) {
  return move_digest(cells.digest(), cell_digest(-Int128{anchor.x}, -Int128{anchor.y}));
}

bool equal_cells(const Pattern& a, const Pattern& b) {
  const CellSet& cells_a = *PatternAccess::state(a).cells;
  const CellSet& cells_b = *PatternAccess::state(b).cells;
  if (const FoldedBoard* const folded = FoldedBoard::of(cells_a)) {
    if (const FoldedBoard* const alike = FoldedBoard::folded_like(folded->fold(), cells_b)) {
      std::uint64_t distance = 0;
      folded->count_boards({&distance, 1}, alike);
      return distance == 0;
    }
  }
  return have_same_cells(WordList(cells_a), WordList(cells_b));
}

}  // namespace

std::uint64_t fingerprint(const Universe& universe) {
  if (universe.topology().is_bounded())
    return hash_board(*UniverseAccess::backend(universe).borrow());
  return anchored_digest(universe, anchor_of(universe)) + (on_live_background(universe) ? 1 : 0);
}

std::optional<Point> displacement_between(const Pattern& earlier, const Pattern& later) {
  if (earlier.topology().is_bounded()) {
    return equal_cells(earlier, later) ? std::optional(Point{}) : std::nullopt;
  }
  const Point from = anchor_of(earlier);
  const Point to = anchor_of(later);
  if (on_live_background(earlier) != on_live_background(later) ||
      anchored_digest(earlier, from) != anchored_digest(later, to)) {
    return std::nullopt;
  }
  const Int128 dx = Int128{to.x} - from.x;
  const Int128 dy = Int128{to.y} - from.y;
  PatternState moved = PatternAccess::state(earlier);
  moved.cells = move_cells(std::move(moved.cells), dx, dy);
  if (!equal_cells(PatternAccess::make(std::move(moved)), later)) return std::nullopt;
  return Point{static_cast<std::int64_t>(dx), static_cast<std::int64_t>(dy)};
}

}  // namespace tilelife::detail
