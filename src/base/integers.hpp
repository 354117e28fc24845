#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

namespace tilelife::detail {

// Products of sizes and sums of coordinates are formed in 128 bits, where they cannot wrap.
__extension__ using Int128 = __int128;
__extension__ using Uint128 = unsigned __int128;

/// For value >= 0 and divisor > 0.
template <std::integral T>
constexpr T ceil_div(T value, std::type_identity_t<T> divisor) noexcept {
  return value / divisor + (value % divisor != 0 ? 1 : 0);
}

template <std::integral T>
constexpr T round_up(T value, std::type_identity_t<T> multiple) noexcept {
  return ceil_div(value, multiple) * multiple;
}

/// The remainder in [0, modulus), also for a negative value.
constexpr std::int64_t floor_mod(std::int64_t value, std::int64_t modulus) noexcept {
  const std::int64_t remainder = value % modulus;
  return remainder < 0 ? remainder + modulus : remainder;
}

/// Where part `index` starts when `total` is cut into `parts` that differ by at most one.
constexpr std::int64_t even_split(std::int64_t total, std::int64_t parts,
                                  std::int64_t index) noexcept {
  const std::int64_t longer_parts = total % parts;
  return total / parts * index + (index < longer_parts ? index : longer_parts);
}

}  // namespace tilelife::detail
