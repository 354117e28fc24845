#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <type_traits>

#include "tilelife/export.hpp"

namespace tilelife {

/// Both coordinates of every cell lie in [-kMaxCoordinate, kMaxCoordinate].
inline constexpr std::int64_t kMaxCoordinate = std::int64_t{1} << 62;

/// The last generation that can be reached.
inline constexpr std::uint64_t kMaxGeneration = std::uint64_t{1} << 62;

/// A cell's position. x grows to the right and y downwards.
struct Point {
  std::int64_t x = 0;
  std::int64_t y = 0;

  friend constexpr bool operator==(Point a, Point b) noexcept { return a.x == b.x && a.y == b.y; }
  friend constexpr bool operator!=(Point a, Point b) noexcept { return !(a == b); }
};

struct Size {
  std::uint64_t width = 0;
  std::uint64_t height = 0;

  friend constexpr bool operator==(Size a, Size b) noexcept {
    return a.width == b.width && a.height == b.height;
  }
  friend constexpr bool operator!=(Size a, Size b) noexcept { return !(a == b); }
};

/// A rectangle of cells whose top-left cell is (x, y).
struct Box {
  std::int64_t x = 0;
  std::int64_t y = 0;
  std::uint64_t width = 0;
  std::uint64_t height = 0;

  friend constexpr bool operator==(const Box& a, const Box& b) noexcept {
    return a.x == b.x && a.y == b.y && a.width == b.width && a.height == b.height;
  }
  friend constexpr bool operator!=(const Box& a, const Box& b) noexcept { return !(a == b); }
};

/// An exact number of cells, high * 2^64 + low. It compares with plain integers, and
/// multiplying or dividing it by a number gives a double.
class Count {
  template <class Number>
  using DoubleIfNumber = std::enable_if_t<std::is_arithmetic_v<Number>, double>;

 public:
  // NOLINTNEXTLINE(google-explicit-constructor): `population() == 5` should read as it does.
  constexpr Count(std::uint64_t low = 0, std::uint64_t high = 0) noexcept
      : low_(low), high_(high) {}

  [[nodiscard]] constexpr std::uint64_t low() const noexcept { return low_; }
  [[nodiscard]] constexpr std::uint64_t high() const noexcept { return high_; }

  constexpr explicit operator double() const noexcept {
    return static_cast<double>(high_) * 0x1p64 + static_cast<double>(low_);
  }

  template <class Number>
  friend constexpr DoubleIfNumber<Number> operator/(Count a, Number b) noexcept {
    return static_cast<double>(a) / static_cast<double>(b);
  }
  template <class Number>
  friend constexpr DoubleIfNumber<Number> operator*(Count a, Number b) noexcept {
    return static_cast<double>(a) * static_cast<double>(b);
  }
  template <class Number>
  friend constexpr DoubleIfNumber<Number> operator*(Number a, Count b) noexcept {
    return b * a;
  }

  friend constexpr bool operator==(Count a, Count b) noexcept {
    return a.low_ == b.low_ && a.high_ == b.high_;
  }
  friend constexpr bool operator<(Count a, Count b) noexcept {
    return a.high_ != b.high_ ? a.high_ < b.high_ : a.low_ < b.low_;
  }
  friend constexpr bool operator!=(Count a, Count b) noexcept { return !(a == b); }
  friend constexpr bool operator>(Count a, Count b) noexcept { return b < a; }
  friend constexpr bool operator<=(Count a, Count b) noexcept { return !(b < a); }
  friend constexpr bool operator>=(Count a, Count b) noexcept { return !(a < b); }

 private:
  std::uint64_t low_;
  std::uint64_t high_;
};

/// The count in decimal.
TILELIFE_API std::string to_string(Count count);

TILELIFE_API std::ostream& operator<<(std::ostream& out, Count count);
TILELIFE_API std::ostream& operator<<(std::ostream& out, Point point);
TILELIFE_API std::ostream& operator<<(std::ostream& out, const Box& box);

}  // namespace tilelife
