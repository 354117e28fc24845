#include "topology/edges.hpp"

#include <algorithm>

#include "base/rect.hpp"

namespace tilelife::detail {
namespace {

/// Where `along` comes out after leaving by the first edge of the pair, or by the second.
std::int64_t cross_join(Join join, std::int64_t along, std::int64_t length, bool by_first) {
  if (join.mirrored) return length - 1 - join.shift - along;
  return by_first ? along - join.shift : along + join.shift;
}

}  // namespace

bool is_twisted(const Topology& topology) noexcept {
  const auto [across, down] = joins_of(topology);
  return across.mirrored || down.mirrored || across.shift != 0 || down.shift != 0 ||
         topology.boundary() == Boundary::sphere;
}

unsigned neighbourhood_of(Point cell, const Topology& topology, FunctionRef<bool(Point)> is_alive) {
  unsigned bits = 0;
  for (int i = 0; i < 9; ++i) {
    const auto seen = cell_seen_at(topology, {cell.x + i % 3 - 1, cell.y + i / 3 - 1});
    bits = bits << 1 | (seen && is_alive(*seen) ? 1U : 0U);
  }
  return bits;
}

bool is_plain_torus(const Topology& topology) noexcept {
  return topology.boundary() == Boundary::torus && !is_twisted(topology);
}

std::optional<Point> cell_seen_at(const Topology& topology, Point position) noexcept {
  const Rect board = cells_of(topology);
  const auto [x, y] = position;
  const std::int64_t width = board.right;
  const std::int64_t height = board.bottom;
  const bool beside = topology.width() != 0 && (x < 0 || x >= width);
  const bool over_or_under = topology.height() != 0 && (y < 0 || y >= height);
  if (!beside && !over_or_under) return position;

  const Boundary boundary = topology.boundary();
  if (boundary == Boundary::dead) return std::nullopt;
  if (boundary == Boundary::sphere || (boundary == Boundary::cross && beside && over_or_under)) {
    const Point nearest{std::clamp<std::int64_t>(x, 0, width - 1),
                        std::clamp<std::int64_t>(y, 0, height - 1)};
    return beside && over_or_under ? nearest : Point{nearest.y, nearest.x};
  }
  const Joins joins = joins_of(topology);
  Point seen = position;
  if (over_or_under) seen.x = cross_join(joins.top_and_bottom, x, width, y < 0);
  if (beside) seen.y = cross_join(joins.left_and_right, y, height, x < 0);
  if (topology.width() != 0) seen.x = floor_mod(seen.x, width);
  if (topology.height() != 0) seen.y = floor_mod(seen.y, height);
  return seen;
}

}  // namespace tilelife::detail
