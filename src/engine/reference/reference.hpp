#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "tilelife/geometry.hpp"
#include "tilelife/rule.hpp"
#include "tilelife/topology.hpp"

namespace tilelife::detail::reference {

/// What the cells of a bounded board see beyond its edges.
class Edges {
 public:
  explicit Edges(const Topology& topology);

  /// The cell seen at a position; nothing if that is dead. Only at dead edges and on the plain
  /// torus may it be more than one step outside the board.
  [[nodiscard]] std::optional<Point> seen_at(std::int64_t x, std::int64_t y) const {
    if (x >= 0 && x < width_ && y >= 0 && y < height_) [[likely]] {
      return Point{x, y};
    }
    return seen_outside(x, y);
  }

 private:
  /// How a pair of opposite edges is joined, read from one size in Golly's suffix, such as `30*+1`.
  struct Seam {
    Seam(const std::string& size, Boundary boundary);

    bool mirrored;
    std::int64_t shift;
  };

  Edges(const Topology& topology, const std::string& suffix);
  [[nodiscard]] std::optional<Point> seen_outside(std::int64_t x, std::int64_t y) const;

  std::int64_t width_;
  std::int64_t height_;
  Boundary boundary_;
  Seam across_;  // Joins the top to the bottom.
  Seam down_;
};

/// The same on a plane or a strip.
std::optional<Point> seen_on_strip(const Topology& topology, std::int64_t x, std::int64_t y);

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
