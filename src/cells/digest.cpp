#include "cells/digest.hpp"

#include <array>
#include <bit>

#include "cells/quadtree/quadtree.hpp"
#include "cells/queries.hpp"

namespace tilelife::detail {
namespace {

constexpr std::uint64_t kPrimeGap = 59;
constexpr std::uint64_t kPrime = 0 - kPrimeGap;

// The first primitive roots from the fractional bits of pi and of e. Their powers repeat only after
// 2^64 - 60 steps, which is more than the plane is wide.
constexpr std::uint64_t kBaseX = 0x243F6A8885A308D4;
constexpr std::uint64_t kBaseY = 0xB7E151628AED2A6A;

constexpr std::uint64_t reduce(Uint128 value) noexcept {
  // 2^64 is congruent to the gap, so each fold shrinks the high half: to 6 bits, then to 1.
  for (int fold = 0; fold < 2; ++fold) {
    value = Uint128{static_cast<std::uint64_t>(value >> 64)} * kPrimeGap +
            static_cast<std::uint64_t>(value);
  }
  return static_cast<std::uint64_t>(value >= kPrime ? value - kPrime : value);
}

constexpr std::uint64_t multiply(std::uint64_t a, std::uint64_t b) noexcept {
  return reduce(Uint128{a} * b);
}

/// A function of a 64-bit number, tabulated for each value of each of its bytes.
using ByteTable = std::array<std::array<std::uint64_t, 256>, 8>;

/// Entry [i][v] is base^(v * 256^i).
constexpr ByteTable power_table(std::uint64_t base) {
  ByteTable table{};
  for (auto& powers : table) {
    powers[0] = 1;
    for (std::size_t v = 1; v < powers.size(); ++v) powers[v] = multiply(powers[v - 1], base);
    base = multiply(powers.back(), base);
  }
  return table;
}

constexpr ByteTable kPowersOfX = power_table(kBaseX);
constexpr ByteTable kPowersOfY = power_table(kBaseY);

/// Entry [i][v] is the digest of the cells v at x = 8i to 8i + 7.
constexpr ByteTable kByteDigests = [] {
  ByteTable table{};
  for (std::size_t i = 0; i < table.size(); ++i) {
    for (std::size_t v = 1; v < table[i].size(); ++v) {
      const auto lowest = static_cast<std::size_t>(std::countr_zero(v));
      table[i][v] = reduce(Uint128{table[i][v & (v - 1)]} + kPowersOfX[0][8 * i + lowest]);
    }
  }
  return table;
}();

std::uint64_t power(const ByteTable& powers, Int128 exponent) noexcept {
  constexpr Int128 kPeriod = kPrime - 1;
  if (exponent <= -kPeriod || exponent >= kPeriod) exponent %= kPeriod;
  auto rest = static_cast<std::uint64_t>(exponent < 0 ? exponent + kPeriod : exponent);
  std::uint64_t result = powers[0][rest & 0xFF];
  for (std::size_t i = 1; (rest >>= 8) != 0; ++i) result = multiply(result, powers[i][rest & 0xFF]);
  return result;
}

/// The digest of words that start at (0, 0), by Horner's rule.
std::uint64_t digest_of_words(std::span<const std::uint64_t> words) noexcept {
  std::uint64_t digest = 0;
  for (std::size_t k = words.size(); k-- > 0;) {
    Uint128 sum = Uint128{digest} * kPowersOfX[0][64];  // Leaves room below 2^128 for eight terms.
    for (std::size_t i = 0; i < 8; ++i) sum += kByteDigests[i][words[k] >> 8 * i & 0xFF];
    digest = reduce(sum);
  }
  return digest;
}

}  // namespace

std::uint64_t digest_of(const CellSet& cells, const Rect& window) {
  std::uint64_t digest = 0;
  if (cells.planes() > 1) {
    for (std::size_t i = cells.planes(); i-- != 0;) {
      digest = add_digests(add_digests(digest, digest), digest_of(cells.plane(i), window));
    }
    return digest;
  }
  if (const Quadtree* const tree = whole_quadtree(cells, window)) return tree->digest();
  cells.visit(window, [&](const RowSpan& span) {
    digest =
        add_digests(digest, multiply(digest_of_words(span.words), cell_digest(span.x, span.y)));
  });
  return digest;
}

std::uint64_t add_digests(std::uint64_t a, std::uint64_t b) noexcept {
  return reduce(Uint128{a} + b);
}

std::uint64_t cell_digest(Int128 x, Int128 y) noexcept {
  return multiply(power(kPowersOfX, x), power(kPowersOfY, y));
}

std::uint64_t move_digest(std::uint64_t digest, std::uint64_t by) noexcept {
  return multiply(digest, by);
}

std::uint64_t digest_of_rows(std::span<const std::uint32_t> rows) noexcept {
  Uint128 digest = 0;
  for (std::size_t y = 0; y < rows.size(); ++y) {
    if (rows[y] == 0) continue;
    Uint128 row = 0;
    for (std::size_t i = 0; i < 4; ++i) row += kByteDigests[i][rows[y] >> 8 * i & 0xFF];
    digest += multiply(reduce(row), kPowersOfY[0][y]);
  }
  return reduce(digest);
}

}  // namespace tilelife::detail
