#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "kernel/compiled/walks.hpp"
#include "rule/totalistic.hpp"

namespace tilelife::detail {

/// The 64-bit words in the longest vector.
inline constexpr std::size_t kMostLanes = 8;

inline constexpr std::size_t kCountTerms = 10;

/// The next state of a dead or a live cell, as a polynomial over XOR and AND in the four bits of
/// the nine cells' total. Bit i is the coefficient of the product of the bits that i has.
constexpr unsigned count_polynomial(Totalistic rule, bool is_alive) noexcept {
  unsigned table = is_alive ? rule.survival << 1 : rule.birth;  // A live cell counts itself.
  // The Moebius transform turns the values into coefficients.
  table ^= (table & 0x5555) << 1;
  table ^= (table & 0x3333) << 2;
  table ^= (table & 0x0F0F) << 4;
  return table ^ (table & 0x00FF) << 8;
}

/// A B/S rule for each bit of a vector.
struct BitwiseRules {
  using Bits = std::array<std::uint64_t, kMostLanes>;

  /// Each bit is given a rule only once.
  void set(const Bits& bits, Totalistic rule) noexcept;

  alignas(64) std::array<Bits, kCountTerms> if_dead{};
  std::array<Bits, kCountTerms> change_if_alive{};
};

/// A rule in the forms that the kernels read. A plain value.
struct KernelRule {
  /// The cheapest of the built-in circuits that can run it.
  enum class Kind { life, totalistic, table };

  explicit KernelRule(const Rule& rule = {}) noexcept;

  /// Null unless the rule has been compiled for vectors of this many words.
  [[nodiscard]] const Walks* walks_for(std::size_t lanes) const noexcept {
    return walks != nullptr && walks->lanes == lanes ? walks : nullptr;
  }

  Kind kind;

  /// The rule's own machine code, which the kernels prefer. SelfCompilingRule sets it and owns it.
  const Walks* walks = nullptr;

  /// Unless the kind is `table`.
  Totalistic counts;

  // The rest is for that kind alone.

  /// The next state as a polynomial, over XOR and AND, in seven neighbours. Coefficient i is that
  /// of the product of those whose bits i has, from bit 0 up: W, E, S, NW, SE, NE, SW. It is a
  /// function of the other two cells, whose truth table, indexed by centre + 2 * N, is the high
  /// half of its byte.
  std::array<std::uint8_t, 128> coefficients{};

  /// How many coefficients count: 8 for von Neumann's neighbours, 32 for hexagonal ones, or all.
  std::uint8_t terms = 0;

  /// Bit i % 8 of byte i / 8 is the next state for neighbourhood i.
  std::array<std::uint8_t, 64> table{};
};

}  // namespace tilelife::detail
