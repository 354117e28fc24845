#include <algorithm>
#include <bit>
#include <numeric>
#include <vector>

#include "cells/digest.hpp"
#include "cells/quadtree/quadtree.hpp"
#include "cells/quadtree/reduction.hpp"

namespace tilelife::detail {
namespace {

Uint128 sum_of_quarters(const std::array<Uint128, 4>& values, int /*level*/) {
  return values[0] + values[1] + values[2] + values[3];
}

/// The distinct quarters with life in them, among two of each square's four.
std::vector<Ref> halves_of(const NodeStore& store, const std::vector<Ref>& squares,
                           std::size_t first, std::size_t second) {
  std::vector<Ref> parts;
  for (const Ref square : squares) {
    parts.insert(parts.end(), {store.quarters(square)[first], store.quarters(square)[second]});
  }
  std::erase(parts, kEmpty);
  std::sort(parts.begin(), parts.end());
  parts.erase(std::unique(parts.begin(), parts.end()), parts.end());
  return parts;
}

/// One bit for each row or column in which any of the leaves has life.
std::uint32_t live_lines(const NodeStore& store, const std::vector<Ref>& leaves, bool of_rows) {
  std::uint32_t lines = 0;
  for (const Ref ref : leaves) {
    for (std::size_t y = 0; y < kLeafSide; ++y) {
      const std::uint32_t row = store.leaf(ref).rows[y];
      lines |= of_rows ? std::uint32_t{row != 0} << y : row;
    }
  }
  return lines;
}

/// The dead rows or columns along one side of a tree with life in it. Only the squares that touch
/// the first live line matter, so each level keeps just those.
Int128 dead_margin(const NodeStore& store, const Square& root, bool of_rows, bool far_side) {
  const std::size_t across = of_rows ? 2 : 1;
  const std::size_t along = 3 - across;
  const std::size_t outer = far_side ? across : 0;
  const std::size_t inner = across - outer;
  std::vector<Ref> edge{root.ref};
  Int128 margin = 0;
  for (int level = root.level; level > kLeafLevel; --level) {
    std::vector<Ref> next = halves_of(store, edge, outer, outer + along);
    if (next.empty()) {
      margin += Int128{1} << (level - 1);
      next = halves_of(store, edge, inner, inner + along);
    }
    edge = std::move(next);
  }
  const std::uint32_t lines = live_lines(store, edge, of_rows);
  return margin + (far_side ? std::countl_zero(lines) : std::countr_zero(lines));
}

/// Left, top, right and bottom.
std::array<Int128, 4> live_sides(const NodeStore& store, const Square& root) {
  if (root.ref == kEmpty) return {};
  return {root.left + dead_margin(store, root, false, false),
          root.top + dead_margin(store, root, true, false),
          root.left + root.side() - dead_margin(store, root, false, true),
          root.top + root.side() - dead_margin(store, root, true, true)};
}

bool are_on_plane(const std::array<Int128, 4>& sides) {
  return std::min(sides[0], sides[1]) >= kPlane.left &&
         std::max(sides[2], sides[3]) <= kPlane.right;
}

}  // namespace

bool Quadtree::lies_on_plane() const {
  return are_on_plane(
             {root_.left, root_.top, root_.left + root_.side(), root_.top + root_.side()}) ||
         are_on_plane(live_sides(*store_, root_));
}

Rect Quadtree::bounds() const {
  const auto [left, top, right, bottom] = live_sides(*store_, root_);
  return {static_cast<std::int64_t>(left), static_cast<std::int64_t>(top),
          static_cast<std::int64_t>(right), static_cast<std::int64_t>(bottom)};
}

Uint128 Quadtree::population() const {
  const auto of_leaf = [](const Leaf& leaf) {
    unsigned count = 0;
    for (const std::uint64_t pair : std::bit_cast<std::array<std::uint64_t, 16>>(leaf.rows)) {
      if (pair != 0) count += static_cast<unsigned>(std::popcount(pair));
    }
    return Uint128{count};
  };
  return make_reduction<Uint128>(*store_, of_leaf, sum_of_quarters)(root_.ref, root_.level);
}

Uint128 Quadtree::expanded_leaves() const {
  const auto one = [](const Leaf& /*leaf*/) { return Uint128{1}; };
  return make_reduction<Uint128>(*store_, one, sum_of_quarters)(root_.ref, root_.level);
}

std::uint64_t Quadtree::digest() const {
  // What moving to each quarter of a square of each level does to a digest.
  std::vector<std::array<std::uint64_t, 4>> moves;
  for (int level = 0; level <= root_.level; ++level) {
    const Int128 half = (Int128{1} << level) / 2;
    moves.push_back({1, cell_digest(half, 0), cell_digest(0, half), cell_digest(half, half)});
  }
  const auto of_node = [&](const std::array<std::uint64_t, 4>& digests, int level) {
    return std::inner_product(digests.begin(), digests.end(),
                              moves[static_cast<std::size_t>(level)].begin(), std::uint64_t{0},
                              add_digests, move_digest);
  };
  const auto of_leaf = [](const Leaf& leaf) { return digest_of_rows(leaf.rows); };
  return move_digest(
      make_reduction<std::uint64_t>(*store_, of_leaf, of_node)(root_.ref, root_.level),
      cell_digest(root_.left, root_.top));
}

}  // namespace tilelife::detail
