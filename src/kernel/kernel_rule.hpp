#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "kernel/compiled/walks.hpp"
#include "rule/totalistic.hpp"

namespace tilelife::detail {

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

  /// The rule's own machine code, which the kernels prefer. AdaptiveRule sets it and owns it.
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
