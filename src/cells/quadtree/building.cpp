#include "cells/quadtree/building.hpp"

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "cells/quadtree/reduction.hpp"
#include "cells/queries.hpp"

namespace tilelife::detail {
namespace {

/// A square, and its position in squares of its own size from the centre.
struct Placed {
  std::int64_t x;
  std::int64_t y;
  Ref ref;
};

std::vector<Placed> cut_into_leaves(NodeStore& store, const CellSet& cells, Point centre) {
  std::vector<Placed> placed;
  std::unordered_map<std::int64_t, Leaf> band;
  std::int64_t band_y = 0;
  const auto close_band = [&] {
    if (band.empty()) return;
    store.require_room(Uint128{placed.size()} * sizeof(Placed));
    for (const auto& [x, leaf] : band) placed.push_back({x, band_y, store.add(leaf)});
    band = {};
  };
  cells.visit(cells.extent(), [&](const RowSpan& span) {
    const std::int64_t y = span.y - centre.y;
    if (y >> kLeafLevel != band_y) close_band();
    band_y = y >> kLeafLevel;
    for_each_piece(span.x - centre.x, span.words, kLeafSide,
                   [&](std::int64_t x, std::uint64_t bits) {
                     band[x].rows[static_cast<std::size_t>(y & (kLeafSide - 1))] |=
                         static_cast<std::uint32_t>(bits);
                   });
  });
  close_band();
  return placed;
}

/// Replaces the squares by those of the next level.
void join_in_fours(NodeStore& store, std::vector<Placed>& placed) {
  const auto parent = [](const Placed& square) { return std::pair(square.y >> 1, square.x >> 1); };
  std::sort(placed.begin(), placed.end(),
            [&](const Placed& a, const Placed& b) { return parent(a) < parent(b); });
  auto out = placed.begin();
  for (auto in = placed.begin(); in != placed.end();) {
    const auto [y, x] = parent(*in);
    Quarters parts{};
    for (; in != placed.end() && parent(*in) == std::pair(y, x); ++in) {
      parts.refs[static_cast<std::size_t>((in->x & 1) + 2 * (in->y & 1))] = in->ref;
    }
    *out++ = {x, y, store.add(parts)};
  }
  placed.erase(out, placed.end());
}

Ref with_row_changed(NodeStore& store, const Square& square, Point first, std::uint64_t mask,
                     std::uint64_t bits) {
  if (first.y < square.top || first.y >= square.top + square.side() ||
      first.x + 64 <= square.left || first.x >= square.left + square.side()) {
    return square.ref;
  }
  if (square.level > kLeafLevel) {
    Quarters parts = store.quarters(square.ref);
    for (std::size_t i = 0; i < 4; ++i) {
      parts.refs[i] = with_row_changed(store, square.quarter(i, parts[i]), first, mask, bits);
    }
    return store.add(parts);
  }
  const auto offset = static_cast<int>(first.x - square.left);
  const auto in_leaf = [&](std::uint64_t word) {
    return static_cast<std::uint32_t>(offset >= 0 ? word << offset : word >> -offset);
  };
  Leaf leaf = store.leaf(square.ref);
  std::uint32_t& row = leaf.rows[static_cast<std::size_t>(first.y - square.top)];
  row = (row & ~in_leaf(mask)) | in_leaf(bits & mask);
  return store.add(leaf);
}

}  // namespace

Square build_tree(NodeStore& store, const CellSet& cells, Point centre) {
  if (const Quadtree* const tree = cells.as_quadtree()) {
    const Square& root = tree->root();
    if (root == centred_on(centre, root.ref, root.level)) return copy_tree(store, *tree);
  }
  require_expandable(cells, store.cap());
  std::vector<Placed> placed = cut_into_leaves(store, cells, centre);
  const auto touches_centre = [](const Placed& square) {
    return std::min(square.x, square.y) >= -1 && std::max(square.x, square.y) <= 0;
  };
  int level = kLeafLevel;
  for (; !std::all_of(placed.begin(), placed.end(), touches_centre); ++level) {
    join_in_fours(store, placed);
  }
  Quarters parts{};
  for (const Placed& square : placed) {
    parts.refs[static_cast<std::size_t>(square.x + 1 + 2 * (square.y + 1))] = square.ref;
  }
  return centred_on(centre, store.add(parts), level + 1);
}

Square copy_tree(NodeStore& store, const Quadtree& tree) {
  auto copy = make_reduction<Ref>(
      tree.store(), [&](const Leaf& leaf) { return store.add(leaf); },
      [&](const std::array<Ref, 4>& parts, int /*level*/) { return store.add(Quarters{parts}); });
  Square root = tree.root();
  root.ref = copy(root.ref, root.level);
  return root;
}

Square with_margin(NodeStore& store, const Square& square) {
  Quarters parts = store.quarters(square.ref);
  for (std::size_t i = 0; i < 4; ++i) {
    Quarters corner{};
    corner.refs[3 - i] = parts[i];
    parts.refs[i] = store.add(corner);
  }
  return square.concentric(store.add(parts), square.level + 1);
}

std::optional<Ref> only_middle(NodeStore& store, Ref ref) {
  const Quarters parts = store.quarters(ref);
  for (std::size_t i = 0; i < 4; ++i) {
    Quarters outer = store.quarters(parts[i]);
    outer.refs[3 - i] = kEmpty;
    if (outer != Quarters{}) return std::nullopt;
  }
  return store.add(middle_of(store, parts));
}

Square without_margin(NodeStore& store, Square square) {
  while (square.level > kLeafLevel + 1) {
    const std::optional<Ref> middle = only_middle(store, square.ref);
    if (!middle) break;
    square = square.concentric(*middle, square.level - 1);
  }
  return square;
}

Square with_cells(NodeStore& store, Square square, Point first, std::uint64_t mask,
                  std::uint64_t bits) {
  while (first.x < square.left || first.x + 64 > square.left + square.side() ||
         first.y < square.top || first.y >= square.top + square.side()) {
    square = with_margin(store, square);
  }
  square.ref = with_row_changed(store, square, first, mask, bits);
  return square;
}

}  // namespace tilelife::detail
