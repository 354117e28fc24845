#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "base/integers.hpp"
#include "tilelife/geometry.hpp"
#include "tilelife/topology.hpp"

namespace tilelife::detail {

/// The cells with left <= x < right and top <= y < bottom: a Box in the form that loops want.
struct Rect {
  std::int64_t left = 0;
  std::int64_t top = 0;
  std::int64_t right = 0;
  std::int64_t bottom = 0;

  /// These two overflow for a rectangle that spans the plane; box() does not.
  [[nodiscard]] constexpr std::int64_t width() const noexcept { return right - left; }
  [[nodiscard]] constexpr std::int64_t height() const noexcept { return bottom - top; }

  [[nodiscard]] constexpr bool empty() const noexcept { return left >= right || top >= bottom; }

  [[nodiscard]] constexpr Box box() const noexcept {
    return {left, top, static_cast<std::uint64_t>(Int128{right} - left),
            static_cast<std::uint64_t>(Int128{bottom} - top)};
  }

  [[nodiscard]] constexpr std::optional<Box> box_unless_empty() const noexcept {
    return empty() ? std::nullopt : std::optional(box());
  }

  [[nodiscard]] constexpr bool contains(const Rect& other) const noexcept {
    return other.empty() || (left <= other.left && other.right <= right && top <= other.top &&
                             other.bottom <= bottom);
  }

  [[nodiscard]] constexpr bool contains(Point cell) const noexcept {
    return left <= cell.x && cell.x < right && top <= cell.y && cell.y < bottom;
  }

  [[nodiscard]] constexpr Rect intersection(const Rect& other) const noexcept {
    return {std::max(left, other.left), std::max(top, other.top), std::min(right, other.right),
            std::min(bottom, other.bottom)};
  }

  [[nodiscard]] constexpr Rect grown(std::int64_t across, std::int64_t down) const noexcept {
    return {left - across, top - down, right + across, bottom + down};
  }

  [[nodiscard]] constexpr Rect moved(std::int64_t dx, std::int64_t dy) const noexcept {
    return {left + dx, top + dy, right + dx, bottom + dy};
  }

  /// The smallest rectangle around both.
  [[nodiscard]] constexpr Rect hull(const Rect& other) const noexcept {
    if (empty() || other.empty()) return empty() ? other : *this;
    return {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
            std::max(bottom, other.bottom)};
  }

  friend constexpr bool operator==(const Rect&, const Rect&) = default;
};

/// Every cell that can be addressed.
inline constexpr Rect kPlane{-kMaxCoordinate, -kMaxCoordinate, kMaxCoordinate + 1,
                             kMaxCoordinate + 1};

/// Every cell of the topology.
inline Rect cells_of(const Topology& topology) noexcept {
  Rect cells = kPlane;
  if (topology.width() != 0) {
    cells.left = 0;
    cells.right = static_cast<std::int64_t>(topology.width());
  }
  if (topology.height() != 0) {
    cells.top = 0;
    cells.bottom = static_cast<std::int64_t>(topology.height());
  }
  return cells;
}

/// Whether something of this size has room on the topology.
inline bool fits_on(Size size, const Topology& topology) noexcept {
  return (topology.width() == 0 || size.width <= topology.width()) &&
         (topology.height() == 0 || size.height <= topology.height());
}

/// The rectangle at (x, y). Errors: limit if it reaches past kMaxCoordinate.
Rect checked_rect(Int128 x, Int128 y, std::uint64_t width, std::uint64_t height);

/// `rect` moved by (dx, dy). Errors: limit if that reaches past kMaxCoordinate.
Rect checked_move(const Rect& rect, Int128 dx, Int128 dy);

constexpr Count to_count(Uint128 value) noexcept {
  return {static_cast<std::uint64_t>(value), static_cast<std::uint64_t>(value >> 64)};
}

}  // namespace tilelife::detail
