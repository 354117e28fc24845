#include "periods/ash/cell_list.hpp"

#include <algorithm>

namespace tilelife::detail {

Rect box_around(std::span<const Point> cells) noexcept {
  if (cells.empty()) return {};
  Rect box{cells[0].x, cells[0].y, cells[0].x, cells[0].y};
  for (const auto [x, y] : cells) {
    box = {std::min(box.left, x), std::min(box.top, y), std::max(box.right, x),
           std::max(box.bottom, y)};
  }
  return {box.left, box.top, box.right + 1, box.bottom + 1};
}

bool have_same_shape(std::span<const Point> a, std::span<const Point> b) noexcept {
  return std::ranges::equal(a, b, [&](Point in_a, Point in_b) {
    return in_a.x - a[0].x == in_b.x - b[0].x && in_a.y - a[0].y == in_b.y - b[0].y;
  });
}

ListStepper::ListStepper(const Rule& rule) {
  for (unsigned cells = 0; cells < next_state_.size(); ++cells) {
    next_state_[cells] = rule.next_state(cells);
  }
}

CellList ListStepper::operator()(std::span<const Point> cells) {
  const Rect area = box_around(cells).grown(1, 1);
  const auto index_of = [&](std::int64_t x, std::int64_t y) {
    return static_cast<std::size_t>((y - area.top) * area.width() + x - area.left);
  };
  neighbourhoods_.assign(index_of(area.left, area.bottom), 0);
  for (const auto [x, y] : cells) {
    // A cell is the south-east neighbour, bit 0, of the one to its north-west.
    for (int bit = 0; bit < 9; ++bit) {
      neighbourhoods_[index_of(x + bit % 3 - 1, y + bit / 3 - 1)] |=
          static_cast<std::uint16_t>(1 << bit);
    }
  }
  CellList next;
  next.reserve(2 * cells.size());
  for (std::int64_t y = area.top; y < area.bottom; ++y) {
    for (std::int64_t x = area.left; x < area.right; ++x) {
      if (next_state_[neighbourhoods_[index_of(x, y)]]) next.push_back({x, y});
    }
  }
  return next;
}

}  // namespace tilelife::detail
