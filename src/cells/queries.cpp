#include "cells/queries.hpp"

#include <algorithm>
#include <bit>

#include "base/bits.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "cells/quadtree/quadtree.hpp"
#include "cells/states.hpp"
#include "cells/view_access.hpp"

namespace tilelife::detail {

const Quadtree* whole_quadtree(const CellSet& cells, const Rect& window) {
  return window.contains(cells.extent()) ? cells.as_quadtree() : nullptr;
}

void require_expandable_tree(const CellSet& cells, const MemoryCap& cap) {
  const Quadtree* const tree = cells.as_quadtree();
  if (tree == nullptr || tree->expanded_leaves() <= cap.bytes() / sizeof(Leaf)) return;
  fail(ErrorKind::limit,
       "the pattern's {} live cells are too many to spell out within the memory cap of {}; only "
       "the macrocell format (mc) and the hashlife engine can hold them",
       to_string(to_count(tree->population())), describe_bytes(cap.bytes()));
}

void require_expandable(const CellSet& cells, const MemoryCap& cap) {
  if (cells.as_quadtree() != nullptr) return require_expandable_tree(cells, cap);
  const Box area = cells.extent().box();
  if (cells.is_soup()) cap.require(Uint128{area.width} * area.height / 8, "the soup");
}

void require_finite_soup(const CellSet& cells, const Rect& window) {
  const Rect part = cells.extent().intersection(window);
  if (!cells.is_soup() || part.empty()) return;
  require_default_room(Uint128{part.box().width} * part.box().height / 8, "the soup");
}

std::uint64_t count_bits_portably(std::span<const std::uint64_t> words) noexcept {
  std::uint64_t count = 0;
  for (const std::uint64_t word : words) count += static_cast<unsigned>(std::popcount(word));
  return count;
}

Uint128 count_live(const CellSet& cells, const Rect& window, CountBits* count) {
  if (const Quadtree* const tree = whole_quadtree(cells, window)) return tree->population();
  Uint128 total = 0;
  cells.visit(window, [&](const RowSpan& span) { total += count(span.words); });
  return total;
}

Rect bounds_of(const RowSpan& span) noexcept {
  const auto has_life = [](std::uint64_t word) { return word != 0; };
  const auto first = std::find_if(span.words.begin(), span.words.end(), has_life);
  if (first == span.words.end()) return {};
  const auto last = std::find_if(span.words.rbegin(), span.words.rend(), has_life);
  return {span.x + 64 * (first - span.words.begin()) + std::countr_zero(*first), span.y,
          span.end_x() - 64 * (last - span.words.rbegin()) - std::countl_zero(*last), span.y + 1};
}

Rect live_bounds(const CellSet& cells, const Rect& window) {
  if (const Quadtree* const tree = whole_quadtree(cells, window)) return tree->bounds();
  Rect bounds;
  cells.visit(window, [&](const RowSpan& span) { bounds = bounds.hull(bounds_of(span)); });
  return bounds;
}

std::vector<Point> list_live(const CellSet& cells, const MemoryCap& cap) {
  const Uint128 population = count_live(cells, cells.extent());
  cap.require(std::min(population, Uint128{1} << 120) * sizeof(Point), "the list of live cells");
  std::vector<Point> live;
  live.reserve(static_cast<std::size_t>(population));
  for_each_word(cells, [&](Point first, std::uint64_t word) {
    for (; word != 0; word &= word - 1) live.push_back({first.x + std::countr_zero(word), first.y});
  });
  return live;
}

void read_cells(const CellSet& cells, Point origin, CellView out) {
  check_view(out);
  if (out.empty()) return;
  const Rect window = checked_rect(origin.x, origin.y, out.width(), out.height());
  clear_view(out);
  if (cells.planes() > 1 && !holds_bits(out)) {
    return with_cell_type(out.type(), [&]<class T>(T /*zero*/) {
      for_each_state(cells, window, [&](Point cell, unsigned state) {
        store_element(address_of(out, {cell.x - origin.x, cell.y - origin.y}), T(state));
      });
    });
  }
  cells.visit(window, [&](const RowSpan& span) {
    const std::int64_t left = std::max(span.x, window.left);
    const std::int64_t right = std::min(span.end_x(), window.right);
    if (left >= right) return;
    write_view(out, {left - window.left, span.y - window.top},
               static_cast<std::size_t>(right - left), bytes_of(span.words.data()),
               static_cast<std::size_t>(left - span.x));
  });
}

}  // namespace tilelife::detail
