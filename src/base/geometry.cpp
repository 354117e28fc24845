#include "tilelife/geometry.hpp"

#include <fmt/format.h>

#include <ostream>

#include "base/fail.hpp"
#include "base/rect.hpp"

namespace tilelife {

std::string to_string(Count count) {
  return fmt::format("{}", detail::Uint128{count.high()} << 64 | count.low());
}

std::ostream& operator<<(std::ostream& out, Count count) { return out << to_string(count); }

std::ostream& operator<<(std::ostream& out, Point point) {
  return out << fmt::format("({}, {})", point.x, point.y);
}

std::ostream& operator<<(std::ostream& out, const Box& box) {
  return out << fmt::format("{}x{} at ({}, {})", box.width, box.height, box.x, box.y);
}

namespace detail {

Rect checked_rect(Int128 x, Int128 y, std::uint64_t width, std::uint64_t height) {
  if (x < kPlane.left || y < kPlane.top || x + width > kPlane.right || y + height > kPlane.bottom) {
    fail(ErrorKind::limit, "{}x{} cells at ({}, {}) reach past the coordinate limit of 2^62", width,
         height, x, y);
  }
  return {static_cast<std::int64_t>(x), static_cast<std::int64_t>(y),
          static_cast<std::int64_t>(x + width), static_cast<std::int64_t>(y + height)};
}

Rect checked_move(const Rect& rect, Int128 dx, Int128 dy) {
  if (rect.empty()) return {};
  const Box box = rect.box();
  return checked_rect(box.x + dx, box.y + dy, box.width, box.height);
}

}  // namespace detail
}  // namespace tilelife
