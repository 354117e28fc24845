#pragma once

// Strings of cells, one bit each. Cell i is bit i % 8 of byte i / 8, which on the little-endian
// machines that the library supports is also bit i % 64 of word i / 64.

#include <bit>
#include <cstddef>
#include <cstdint>

namespace tilelife::detail {

static_assert(std::endian::native == std::endian::little);

/// A word whose lowest `count` bits are set, for count <= 64.
constexpr std::uint64_t low_bits(std::size_t count) noexcept {
  return count >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
}

/// Reverses the bits within each byte.
constexpr std::uint64_t mirror_bytes(std::uint64_t word) noexcept {
  word = (word & 0x0F0F0F0F0F0F0F0F) << 4 | (word >> 4 & 0x0F0F0F0F0F0F0F0F);
  word = (word & 0x3333333333333333) << 2 | (word >> 2 & 0x3333333333333333);
  return (word & 0x5555555555555555) << 1 | (word >> 1 & 0x5555555555555555);
}

inline bool test_bit(const std::uint8_t* bits, std::size_t index) noexcept {
  return ((bits[index / 8] >> (index % 8)) & 1) != 0;
}

inline std::uint8_t* bytes_of(std::uint64_t* words) noexcept {
  return reinterpret_cast<std::uint8_t*>(words);
}

inline const std::uint8_t* bytes_of(const std::uint64_t* words) noexcept {
  return reinterpret_cast<const std::uint8_t*>(words);
}

/// Copies `count` bits between strings that do not overlap. Other bits keep their values, and only
/// the bytes that hold the bits are touched.
void copy_bits(std::uint8_t* to, std::size_t to_bit, const std::uint8_t* from, std::size_t from_bit,
               std::size_t count) noexcept;

}  // namespace tilelife::detail
