#pragma once

// The parts of a quadtree. A square of level k has 2^k cells a side. Equal squares are stored once,
// so comparing two references compares all their cells.

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "base/integers.hpp"

namespace tilelife::detail {

/// A leaf or a node of one NodeStore.
using Ref = std::uint32_t;

inline constexpr Ref kEmpty = 0;  ///< At every level.
inline constexpr Ref kLeafBit = Ref{1} << 31;

inline constexpr int kLeafLevel = 5;
inline constexpr int kLeafSide = 1 << kLeafLevel;

/// Cell (x, y) is bit x of rows[y].
struct alignas(64) Leaf {
  std::array<std::uint32_t, kLeafSide> rows;

  [[nodiscard]] const Leaf& key() const noexcept { return *this; }
  friend bool operator==(const Leaf& a, const Leaf& b) noexcept {
    return std::memcmp(&a, &b, sizeof(Leaf)) == 0;
  }
};

/// North-west, north-east, south-west, south-east: bit 0 of the index is east, and bit 1 south.
struct Quarters {
  std::array<Ref, 4> refs;

  [[nodiscard]] Ref operator[](std::size_t i) const noexcept { return refs[i]; }
  friend bool operator==(const Quarters& a, const Quarters& b) noexcept {
    return std::memcmp(&a, &b, sizeof(Quarters)) == 0;
  }
};

/// What HashLife remembers about a node. Threads share it through std::atomic_ref.
struct Memo {
  static constexpr std::uint8_t kNothing = 0;
  static constexpr std::uint8_t kUnderWay = 1;

  /// More than the four that a result gets from the squares that it is part of.
  static constexpr std::uint8_t kManyUses = 5;

  Ref result = kEmpty;
  std::uint8_t stride = kNothing;  ///< Any other value names how far ahead `result` is.
  std::uint8_t uses = 0;           ///< Up to kManyUses.

  [[nodiscard]] bool has_result() const noexcept { return stride > kUnderWay; }
};

struct Node {
  Quarters quarters;
  Memo memo{};

  [[nodiscard]] const Quarters& key() const noexcept { return quarters; }
};

/// A square on the plane. Its margin may reach past the coordinate limit, and past 64 bits.
struct Square {
  Ref ref = kEmpty;
  int level = kLeafLevel + 1;
  Int128 left = 0;
  Int128 top = 0;

  [[nodiscard]] Int128 side() const noexcept { return Int128{1} << level; }

  [[nodiscard]] Square quarter(std::size_t index, Ref quarter_ref) const noexcept {
    const Int128 half = side() / 2;
    return {quarter_ref, level - 1, left + (index & 1) * half, top + (index >> 1) * half};
  }

  /// The square of another level that has the same centre.
  [[nodiscard]] Square concentric(Ref other, int other_level) const noexcept {
    const Int128 margin = (side() - (Int128{1} << other_level)) / 2;
    return {other, other_level, left + margin, top + margin};
  }

  friend bool operator==(const Square&, const Square&) = default;
};

/// Each output bit depends on most input bits, unless an input is 0.
inline std::uint64_t folded_product(std::uint64_t a, std::uint64_t b) noexcept {
  const Uint128 product = Uint128{a} * b;
  return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
}

template <class Key>
std::uint64_t hash_of(const Key& key) noexcept {
  constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  std::uint64_t sum = 0;
#pragma GCC unroll 8
  for (std::size_t i = 0; i < sizeof(Key) / 8; i += 2) {
    std::array<std::uint64_t, 2> words;
    std::memcpy(&words, reinterpret_cast<const std::uint8_t*>(&key) + 8 * i, sizeof words);
    sum += folded_product(words[0] ^ kGoldenRatio * (i + 1), words[1] ^ kGoldenRatio * (i + 42));
  }
  return sum * kGoldenRatio;
}

}  // namespace tilelife::detail
