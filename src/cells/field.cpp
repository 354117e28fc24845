#include "cells/field.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "base/bits.hpp"
#include "base/fail.hpp"
#include "base/memory_cap.hpp"

namespace tilelife::detail {
namespace {

/// 64 numbers, a digit at a time from the lowest. There is room for the sum of any rule's fields.
class SlicedNumbers {
 public:
  explicit SlicedNumbers(std::uint32_t constant) noexcept {
    for (std::size_t i = 0; i < digits.size(); ++i) digits[i] = -std::uint64_t{constant >> i & 1};
  }

  void add(const std::uint64_t* top_digit, std::size_t pitch) noexcept {
    std::uint64_t carry = 0;
    for (std::size_t i = 0; i < digits.size(); ++i) {
      const std::uint64_t term =
          i < Field::kDigits ? top_digit[(Field::kDigits - 1 - i) * pitch] : 0;
      const std::uint64_t half = digits[i] ^ term;
      const std::uint64_t next = (digits[i] & term) | (half & carry);
      digits[i] = half ^ carry;
      carry = next;
    }
  }

  [[nodiscard]] std::uint64_t at_least(std::uint32_t limit) const noexcept {
    std::uint64_t result = ~std::uint64_t{0};
    for (std::size_t i = 0; i < digits.size(); ++i) {
      result = (limit >> i & 1) != 0 ? result & digits[i] : result | digits[i];
    }
    return result;
  }

  std::array<std::uint64_t, Field::kDigits + 9> digits;
};

}  // namespace

Field::Field(Size size) : size_(size), pitch_(ceil_div<std::size_t>(size.width, 64)) {
  const Uint128 bytes = Uint128{pitch_} * 8 * kDigits * size.height + kCacheLine;
  require_default_room(bytes, "the field");
  digits_ = Buffer(static_cast<std::size_t>(bytes));
}

std::uint32_t Field::at(Point cell) const noexcept {
  std::uint32_t value = 0;
  const std::uint64_t* const word = row(cell.y) + cell.x / 64;
  for (std::size_t digit = 0; digit < kDigits; ++digit) {
    value = 2 * value + static_cast<std::uint32_t>(word[digit * pitch_] >> cell.x % 64 & 1);
  }
  return value;
}

Field Field::sum(std::uint32_t constant, std::span<const Field* const> fields,
                 const std::string& what) {
  Field total(fields[0]->size_);
  const std::size_t pitch = total.pitch_;
  const auto too_much = static_cast<std::uint32_t>(kOne + 1 + (fields.size() + 1) / 2);
  for (std::int64_t y = 0; std::cmp_less(y, total.size_.height); ++y) {
    for (std::size_t word = 0; word < pitch; ++word) {
      SlicedNumbers sums(constant);
      for (const Field* const field : fields) sums.add(field->row(y) + word, pitch);
      if (const std::uint64_t over = sums.at_least(too_much); over != 0) {
        fail(ErrorKind::bad_input,
             "at the cell ({}, {}), the rule's probabilities with {} add up to more than 1",
             64 * word + std::countr_zero(over), y, what);
      }
      const std::uint64_t certain = total.row(y)[word] = sums.at_least(kOne);
      for (std::size_t digit = 1; digit < kDigits; ++digit) {
        total.row(y)[word + digit * pitch] = sums.digits[kDigits - 1 - digit] & ~certain;
      }
    }
  }
  return total;
}

bool operator==(const Field& a, const Field& b) noexcept {
  return a.size_.width == b.size_.width && a.size_.height == b.size_.height &&
         std::equal(a.digits_.data(), a.digits_.data() + a.digits_.size(), b.digits_.data());
}

}  // namespace tilelife::detail
