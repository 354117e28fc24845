#include "periods/repeats.hpp"

#include "base/split_mix.hpp"
#include "cells/digest.hpp"
#include "cells/pattern_state.hpp"
#include "cells/queries.hpp"
#include "cells/repeats.hpp"
#include "cells/states.hpp"
#include "engine/backend.hpp"
#include "engine/packed/board/folded_board.hpp"
#include "rule/diagram/diagram.hpp"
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

/// All that the future depends on beside the cells. A bounded board holds its background among
/// them.
template <class Cells>
unsigned phase_of(const Cells& cells, Point anchor) {
  const Rule rule = cells.rule();
  const Diagram* const diagram = diagram_of(rule);
  if (diagram == nullptr) {
    return !cells.topology().is_bounded() && has_live_background(rule, cells.generation()) ? 1 : 0;
  }
  const auto parity = [&](Question::Kind kind, auto number) {
    return diagram->asks(kind) ? static_cast<unsigned>(number & 1) : 0;
  };
  return parity(Question::Kind::generation_odd, cells.generation()) +
         2 * parity(Question::Kind::x_odd, anchor.x) + 4 * parity(Question::Kind::y_odd, anchor.y);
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
  if (cells_a.planes() > 1 || cells_b.planes() > 1) return count_differences(cells_a, cells_b) == 0;
  return have_same_cells(WordList(cells_a), WordList(cells_b));
}

/// A plane that is empty counts for nothing, since not every engine stores it.
std::uint64_t hash_states(const CellSet& cells) {
  std::uint64_t hash = 0;
  for (std::size_t i = 0; i < cells.planes(); ++i) {
    hash += hash_board(cells.plane(i)) * (split_mix(0, i) | 1);
  }
  return hash;
}

}  // namespace

std::uint64_t fingerprint(const Universe& universe) {
  const Point anchor = anchor_of(universe);
  return phase_of(universe, anchor) +
         (universe.topology().is_bounded()
              ? hash_states(*UniverseAccess::backend(universe).borrow())
              : anchored_digest(universe, anchor));
}

std::optional<Point> displacement_between(const Pattern& earlier, const Pattern& later) {
  const Point from = anchor_of(earlier);
  const Point to = anchor_of(later);
  if (phase_of(earlier, from) != phase_of(later, to)) return std::nullopt;
  if (earlier.topology().is_bounded()) {
    return equal_cells(earlier, later) ? std::optional(Point{}) : std::nullopt;
  }
  if (anchored_digest(earlier, from) != anchored_digest(later, to)) return std::nullopt;
  const Int128 dx = Int128{to.x} - from.x;
  const Int128 dy = Int128{to.y} - from.y;
  PatternState moved = PatternAccess::state(earlier);
  moved.cells = move_cells(std::move(moved.cells), dx, dy);
  if (!equal_cells(PatternAccess::make(std::move(moved)), later)) return std::nullopt;
  return Point{static_cast<std::int64_t>(dx), static_cast<std::int64_t>(dy)};
}

}  // namespace tilelife::detail
