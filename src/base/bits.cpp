#include "base/bits.hpp"

#include <algorithm>
#include <cstring>

namespace tilelife::detail {
namespace {

/// The `count` bits from `bit` on, count <= 8, in the low end of the result.
unsigned read_few(const std::uint8_t* from, std::size_t bit, std::size_t count) noexcept {
  unsigned window = from[bit / 8];
  if (bit % 8 + count > 8) window |= unsigned{from[bit / 8 + 1]} << 8;
  return window >> bit % 8;
}

/// Writes the low `count` bits of `value` from `bit` on, all within one byte.
void write_few(std::uint8_t* to, std::size_t bit, std::size_t count, unsigned value) noexcept {
  const unsigned mask = ((1U << count) - 1) << bit % 8;
  to[bit / 8] = static_cast<std::uint8_t>((to[bit / 8] & ~mask) | (value << bit % 8 & mask));
}

/// Fills whole bytes from a string that starts `shift` bits, 1 to 7, into `from`.
void copy_shifted(std::uint8_t* to, const std::uint8_t* from, std::size_t shift,
                  std::size_t bytes) noexcept {
  std::size_t i = 0;
  for (; i + 8 <= bytes; i += 8) {
    std::uint64_t word = 0;
    std::memcpy(&word, from + i, 8);
    word = word >> shift | std::uint64_t{from[i + 8]} << (64 - shift);
    std::memcpy(to + i, &word, 8);
  }
  for (; i < bytes; ++i) to[i] = static_cast<std::uint8_t>(read_few(from + i, shift, 8));
}

}  // namespace

void copy_bits(std::uint8_t* to, std::size_t to_bit, const std::uint8_t* from, std::size_t from_bit,
               std::size_t count) noexcept {
  if (const std::size_t head = std::min(count, (8 - to_bit % 8) % 8); head != 0) {
    write_few(to, to_bit, head, read_few(from, from_bit, head));
    to_bit += head;
    from_bit += head;
    count -= head;
  }
  if (from_bit % 8 == 0) {
    std::memcpy(to + to_bit / 8, from + from_bit / 8, count / 8);
  } else {
    copy_shifted(to + to_bit / 8, from + from_bit / 8, from_bit % 8, count / 8);
  }
  if (const std::size_t tail = count % 8; tail != 0) {
    write_few(to, to_bit + count - tail, tail, read_few(from, from_bit + count - tail, tail));
  }
}

}  // namespace tilelife::detail
