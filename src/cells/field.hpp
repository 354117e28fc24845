#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>

#include "platform/buffer.hpp"
#include "tilelife/geometry.hpp"

namespace tilelife::detail {

/// A probability for each cell of a board, as a multiple of 2^-16. It is stored a binary digit at a
/// time, as the random numbers are drawn.
class Field {
 public:
  /// The first is worth 1, and the others are those after the point.
  static constexpr std::size_t kDigits = 17;
  static constexpr std::uint32_t kOne = 1 << (kDigits - 1);

  /// All 0. Errors: limit past the default memory cap.
  explicit Field(Size size);

  [[nodiscard]] Size size() const noexcept { return size_; }

  /// The words from one digit of a row to the next.
  [[nodiscard]] std::size_t pitch() const noexcept { return pitch_; }

  /// Bit x % 64 of word x / 64 + d * pitch() is digit d of the cell (x, y). A vector may be read
  /// from any word.
  [[nodiscard]] std::uint64_t* row(std::int64_t y) const noexcept {
    return reinterpret_cast<std::uint64_t*>(digits_.data()) +
           static_cast<std::size_t>(y) * kDigits * pitch_;
  }

  /// From 0 to kOne.
  [[nodiscard]] std::uint32_t at(Point cell) const noexcept;

  [[nodiscard]] std::uint64_t bytes_held() const noexcept { return digits_.size(); }

  /// The sum of a constant, in the same units, and of fields of one size, but at most kOne.
  /// Errors: bad_input, which names `what`, if it is more than rounding can explain.
  [[nodiscard]] static Field sum(std::uint32_t constant, std::span<const Field* const> fields,
                                 const std::string& what);

  friend bool operator==(const Field& a, const Field& b) noexcept;

 private:
  Size size_;
  std::size_t pitch_;
  Buffer digits_;
};

using Fields = std::map<std::string, std::shared_ptr<const Field>, std::less<>>;

}  // namespace tilelife::detail
