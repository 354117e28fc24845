#include "cells/tally.hpp"

#include <bit>
#include <optional>
#include <unordered_map>
#include <utility>

#include "base/memory_cap.hpp"
#include "cells/quadtree/building.hpp"
#include "cells/quadtree/reduction.hpp"

namespace tilelife::detail {
namespace {

/// The cells of one square that are dead in another of the same level.
class Subtraction {
 public:
  explicit Subtraction(NodeStore& store) : store_(store) {}

  Ref operator()(Ref from, Ref taken, int level) {
    if (from == kEmpty || from == taken) return kEmpty;
    if (taken == kEmpty) return from;
    if (level == kLeafLevel) {
      Leaf rest = store_.leaf(from);
      for (std::size_t y = 0; y < rest.rows.size(); ++y)
        rest.rows[y] &= ~store_.leaf(taken).rows[y];
      return store_.add(rest);
    }
    const std::uint64_t pair = std::uint64_t{from} << 32 | taken;
    if (const auto known = known_.find(pair); known != known_.end()) return known->second;
    Quarters rest{};
    for (std::size_t i = 0; i < 4; ++i) {
      rest.refs[i] = (*this)(store_.quarters(from)[i], store_.quarters(taken)[i], level - 1);
    }
    store_.require_room(Uint128{known_.size()} * kBytesPerPair);
    return known_[pair] = store_.add(rest);
  }

 private:
  static constexpr unsigned kBytesPerPair = 48;

  NodeStore& store_;
  std::unordered_map<std::uint64_t, Ref> known_;
};

/// A cell's (y, x), which compare in reading order.
using RowAndColumn = std::optional<std::pair<Int128, Int128>>;

RowAndColumn first_in_leaf(const Leaf& leaf) {
  for (std::size_t y = 0; y < leaf.rows.size(); ++y) {
    if (leaf.rows[y] != 0) return std::pair<Int128, Int128>(y, std::countr_zero(leaf.rows[y]));
  }
  return std::nullopt;
}

RowAndColumn first_in_node(const std::array<RowAndColumn, 4>& in_quarters, int level) {
  RowAndColumn first;
  for (std::size_t i = 0; i < 4; ++i) {
    const RowAndColumn& inside = in_quarters[i];
    if (!inside) continue;
    const Square quarter = Square{.level = level}.quarter(i, kEmpty);
    const std::pair cell(quarter.top + inside->first, quarter.left + inside->second);
    if (!first || cell < *first) first = cell;
  }
  return first;
}

}  // namespace

Tally tally_words(const WordList& a, const WordList& b, std::size_t max_listed) {
  Tally result;
  WordList::Cursor next_a(a);
  WordList::Cursor next_b(b);
  const auto order = [](const WordList::Cursor& at) {
    return at.at_end() ? std::pair(INT64_MAX, INT64_MAX) : std::pair(at.place().y, at.place().x);
  };
  while (!next_a.at_end() || !next_b.at_end()) {
    const auto first = std::min(order(next_a), order(next_b));
    const auto take = [&](WordList::Cursor& at) -> std::uint64_t {
      if (order(at) != first) return 0;
      const std::uint64_t bits = at.bits();
      at.next();
      return bits;
    };
    const Point place{first.second, first.first};
    const std::uint64_t in_a = take(next_a);
    const std::uint64_t in_b = take(next_b);
    result.only_in_a += static_cast<unsigned>(std::popcount(in_a & ~in_b));
    result.only_in_b += static_cast<unsigned>(std::popcount(in_b & ~in_a));
    for (std::uint64_t rest = in_a ^ in_b; rest != 0 && result.first_cells.size() < max_listed;
         rest &= rest - 1) {
      const int bit = std::countr_zero(rest);
      result.first_cells.push_back({{place.x + bit, place.y}, (in_a >> bit & 1U) != 0});
    }
  }
  return result;
}

bool is_huge(const CellSet& cells) {
  const Quadtree* const tree = cells.as_quadtree();
  return tree != nullptr && tree->expanded_leaves() > 1 << 20;
}

Tally tally_trees(const CellSet& a, const CellSet& b, std::size_t max_listed) {
  const Square& huge = (is_huge(a) ? a : b).as_quadtree()->root();
  const Point centre{static_cast<std::int64_t>(huge.left + huge.side() / 2),
                     static_cast<std::int64_t>(huge.top + huge.side() / 2)};
  const auto store = std::make_shared<NodeStore>(MemoryCap());
  Square in_a = build_tree(*store, a, centre);
  Square in_b = build_tree(*store, b, centre);
  while (in_a.level < in_b.level) in_a = with_margin(*store, in_a);
  while (in_b.level < in_a.level) in_b = with_margin(*store, in_b);

  const int level = in_a.level;
  Subtraction subtract(*store);
  Square only_a = centred_on(centre, subtract(in_a.ref, in_b.ref, level), level);
  Square only_b = centred_on(centre, subtract(in_b.ref, in_a.ref, level), level);
  Tally result{Quadtree(store, only_a).population(), Quadtree(store, only_b).population()};

  // Removing a cell makes one new square at each level, so the next is found in as many steps.
  auto first_in = make_reduction<RowAndColumn>(*store, first_in_leaf, first_in_node);
  const auto first_cell = [&](const Square& square) -> RowAndColumn {
    const RowAndColumn inside = first_in(square.ref, square.level);
    if (!inside) return std::nullopt;
    return std::pair(square.top + inside->first, square.left + inside->second);
  };
  while (result.first_cells.size() < max_listed) {
    const RowAndColumn at_a = first_cell(only_a);
    const RowAndColumn at_b = first_cell(only_b);
    const bool is_in_a = at_a && (!at_b || at_a < at_b);
    const RowAndColumn& at = is_in_a ? at_a : at_b;
    if (!at) break;
    const Point cell{static_cast<std::int64_t>(at->second), static_cast<std::int64_t>(at->first)};
    result.first_cells.push_back({cell, is_in_a});
    Square& rest = is_in_a ? only_a : only_b;
    rest = with_cells(*store, rest, cell, 1, 0);
  }
  return result;
}

}  // namespace tilelife::detail
