#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <tuple>
#include <vector>

#include "tilelife/geometry.hpp"
#include "tilelife/rule.hpp"
#include "tilelife/topology.hpp"

namespace tilelife::detail::reference {

/// Fills `next` with the generation after `now`. Each has a byte for every cell, row after row.
/// Returns false if it gave up because `should_stop`, which it asks before each row, said so.
bool step_board(const Rule& rule, const Topology& topology, const std::vector<std::uint8_t>& now,
                std::vector<std::uint8_t>& next, const std::function<bool()>& should_stop);

struct ReadingOrder {
  bool operator()(Point a, Point b) const noexcept {
    return std::tie(a.y, a.x) < std::tie(b.y, b.x);
  }
};

/// A plane or a strip, as the cells that differ from the background. Without B0 they are the live
/// ones.
struct Plane {
  std::set<Point, ReadingOrder> cells;
  bool background = false;
};

/// The generation after `now`. It calls `grow`, which may throw, before it adds each cell.
Plane step_plane(const Rule& rule, const Topology& topology, const Plane& now,
                 const std::function<void(Point cell)>& grow);

}  // namespace tilelife::detail::reference
