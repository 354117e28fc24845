#pragma once

// Small patterns as lists of their live cells, in reading order.

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "base/rect.hpp"
#include "tilelife/rule.hpp"

namespace tilelife::detail {

using CellList = std::vector<Point>;

inline constexpr auto kReadingOrder = [](Point a, Point b) {
  return a.y != b.y ? a.y < b.y : a.x < b.x;
};

Rect box_around(std::span<const Point> cells) noexcept;

/// Whether one is the other, moved.
bool have_same_shape(std::span<const Point> a, std::span<const Point> b) noexcept;

/// Steps on the plane, under a rule without B0. It takes time for each cell of the bounding box.
class ListStepper {
 public:
  explicit ListStepper(const Rule& rule);

  /// The cells that it would visit.
  [[nodiscard]] static double work_for(const Rect& box) noexcept {
    return static_cast<double>(box.width() + 2) * static_cast<double>(box.height() + 2);
  }

  /// `cells` may be in any order.
  CellList operator()(std::span<const Point> cells);

 private:
  std::array<bool, 512> next_state_{};
  std::vector<std::uint16_t> neighbourhoods_;
};

/// Groups of numbered things, which start apart and are joined in pairs.
class Groups {
 public:
  void reset(std::size_t count) {
    parents_.resize(count);
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  /// The lowest number in its group.
  std::size_t first_of(std::size_t member) noexcept {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }

  void join(std::size_t a, std::size_t b) noexcept {
    a = first_of(a);
    b = first_of(b);
    parents_[std::max(a, b)] = std::min(a, b);
  }

 private:
  std::vector<std::size_t> parents_;
};

}  // namespace tilelife::detail
