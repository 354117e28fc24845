#include "periods/repeats.hpp"

#include <cstring>

#include "cells/bitmap.hpp"
#include "cells/digest.hpp"
#include "cells/pattern_state.hpp"
#include "cells/queries.hpp"
#include "cells/repeats.hpp"
#include "engine/backend.hpp"
#include "rule/rule_table.hpp"

namespace tilelife::detail {
namespace {

const Bitmap* bitmap_in(const Pattern& pattern) {
  return dynamic_cast<const Bitmap*>(PatternAccess::state(pattern).cells.get());
}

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

bool equal_bitmaps(const Bitmap& a, const Bitmap& b) {
  const auto bytes = static_cast<std::size_t>(ceil_div(a.width(), 8));
  for (std::int64_t y = 0; y < a.height(); ++y) {
    if (std::memcmp(a.row(y), b.row(y), bytes) != 0) return false;
  }
  return true;
}

bool equal_cells(const Pattern& a, const Pattern& b) {
  const Bitmap* const bitmap_a = bitmap_in(a);
  const Bitmap* const bitmap_b = bitmap_in(b);
  if (bitmap_a != nullptr && bitmap_b != nullptr && bitmap_a->extent() == bitmap_b->extent()) {
    return equal_bitmaps(*bitmap_a, *bitmap_b);
  }
  return have_same_cells(WordList(*PatternAccess::state(a).cells),
                         WordList(*PatternAccess::state(b).cells));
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
