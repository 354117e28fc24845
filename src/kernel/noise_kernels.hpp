#pragma once

// The kernels that finish a generation under noise and fixed cells. docs/noise.md defines the
// random numbers, which never change.

#include <array>
#include <cstddef>
#include <cstdint>

#include "kernel/kernel_rule.hpp"
#include "kernel/strided_layout.hpp"

namespace tilelife::detail {

/// The chances that a cell ends in the opposite of the state that the rule gives it.
///
/// There are four kinds of cell, numbered by the old state plus twice the rule's state. The members
/// that are not counts are sets of kinds, a bit for each.
struct NoiseOdds {
  static constexpr std::size_t kDigits = 60;
  static constexpr std::uint64_t kOne = std::uint64_t{1} << kDigits;

  /// These two sets are multiplied by 16, so that an addressing mode can look them up.
  struct Digit {
    std::uint8_t zeros = 16 * 15;  ///< The kinds whose threshold has a 0 here.
    std::uint8_t changes = 0;      ///< Those for which the digit before was another.
  };

  /// Each kind's threshold, from 0 to kOne.
  explicit constexpr NoiseOdds(const std::array<std::uint64_t, 4>& thresholds) noexcept {
    for (unsigned kind = 0; kind < 4; ++kind) {
      if (thresholds[kind] == 0) continue;
      (thresholds[kind] == kOne ? certain : uncertain) |= 1U << kind;
    }
    unsigned before = 0;
    for (std::size_t i = 0; i <= kDigits; ++i) {
      unsigned ones = 0;
      for (unsigned kind = 0; kind < 4; ++kind) {
        ones |= static_cast<unsigned>(thresholds[kind] << i >> (kDigits - 1) & 1) << kind;
      }
      if (ones != 0) length = i + 2;
      if (ones != 0 && ones == uncertain) ones = 15;  // The other kinds are never tied.
      if (ones != 0 && ones != 15) differ = true;
      digits[i] = {static_cast<std::uint8_t>(16 * (15 ^ ones)),
                   static_cast<std::uint8_t>(16 * (ones ^ before))};
      before = ones;
    }
  }

  unsigned certain = 0;
  unsigned uncertain = 0;
  bool differ = false;  ///< Whether the uncertain kinds' thresholds do.

  /// From the top, with room for a kernel to read on to a multiple of three.
  std::array<Digit, kDigits + 3> digits{};
  std::size_t length = 0;  ///< No digit changes after these.
};

/// All that a generation's random numbers take from the seed and the generation.
using NoiseKeys = std::array<std::uint32_t, 3>;

/// Rows of words of 32 cells, in reading order.
struct NoiseRows {
  const std::uint8_t* before;
  std::uint8_t* after;  ///< The rule's result. Its bits from `width` on must be 0, and stay so.
  std::size_t count;
  std::size_t pitch;  ///< In bytes, a multiple of 4.
  std::size_t width;
  std::uint32_t column;  ///< Of the first word on the board: x / 32.
  std::uint32_t y;
};

struct NoiseKernels {
  void (*add_noise)(const NoiseOdds& odds, const NoiseKeys& keys, const NoiseRows& rows) noexcept;

  /// Clears the bits of `dead` and sets those of `alive`, in any layout. Either may be null.
  void (*hold)(std::uint64_t* cells, const std::uint64_t* dead, const std::uint64_t* alive,
               std::size_t words) noexcept;

  /// Gives the cells of `fixed`, which is laid out like rows.out, the states that they have in
  /// rows.in.
  void (*restore_strided)(const StridedLayout& layout, const StridedRows& rows,
                          const std::uint8_t* fixed) noexcept;

  /// step_strided and restore_strided in one, for Life, which is fast enough for that to matter.
  void (*step_strided_life)(const StridedLayout& layout, const StridedRows& rows,
                            const std::uint8_t* fixed, const KernelRule& life) noexcept;
};

}  // namespace tilelife::detail
