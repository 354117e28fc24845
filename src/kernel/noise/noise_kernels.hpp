#pragma once

// The kernel that draws the noise. docs/noise.md defines the random numbers, which never change.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace tilelife::detail {

/// Probabilities are compared in fixed point, with this many binary digits.
inline constexpr int kNoiseDigits = 60;
inline constexpr std::uint64_t kCertain = std::uint64_t{1} << kNoiseDigits;

/// All that a generation's random numbers take from the seed and the generation.
using NoiseKeys = std::array<std::uint32_t, 3>;

/// Rows of random numbers, which are compared with up to four thresholds.
struct NoiseRows {
  /// The kernel may write this many words past the end of a plane.
  static constexpr std::size_t kSpareWords = 64;

  /// The three keys of each row, with its y added to the second. Each array has kSpareWords more.
  std::array<const std::uint32_t*, 3> keys;
  std::size_t count;
  std::uint32_t column;  ///< Of each row's first word: x / 32.
  std::size_t words;     ///< Of 32 cells, in each row.

  /// Each lies strictly between 0 and kCertain.
  std::span<const std::uint64_t> thresholds;

  /// For each threshold, the cells whose numbers are below it, row after row without gaps.
  std::array<std::uint32_t*, 4> planes;

  /// Or else a threshold for each row, from 0 to kCertain, and one plane.
  std::span<const std::uint64_t> row_thresholds;
};

struct NoiseKernels {
  void (*draw)(const NoiseRows& rows) noexcept;
};

}  // namespace tilelife::detail
