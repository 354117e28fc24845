#pragma once

// The kernel that draws the noise. docs/noise.md defines the random numbers, which never change.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "kernel/compiled/diagram_walk.hpp"
#include "rule/diagram/diagram.hpp"

namespace tilelife::detail {

/// All that a generation's random numbers take from the seed and the generation.
using NoiseKeys = std::array<std::uint32_t, 3>;

/// A threshold, and the plane in which the cells are inverted whose numbers are below it.
struct NoiseLimit {
  std::uint64_t threshold;  ///< Below kCertain, and without a field not 0.
  std::size_t plane;
  bool is_first = true;  ///< Of those of its plane, which then starts empty.

  /// For each row, the start of a Field's row, whose digits take the place of the threshold's top.
  const std::uint32_t* const* field_rows = nullptr;

  friend bool operator==(const NoiseLimit&, const NoiseLimit&) = default;
};

/// Machine code that compares the top digits of random numbers with the first few limits. The
/// digits are its extras. It writes the limits' planes, and then one of the numbers that are tied
/// so far.
struct Comparer {
  static constexpr std::size_t kVectors = 8;  ///< In each plane.
  static constexpr std::size_t kMostLimits = 127;
  static constexpr std::size_t kMostDigits = 21;
  static constexpr std::size_t kMostPlanes = 7;

  DiagramWalk::Walk walk = nullptr;
  int digits;
  std::size_t limits;
  std::size_t planes;
};

/// Rows of random numbers, which are compared with thresholds.
struct NoiseRows {
  /// The kernel may write this many words past the end of a plane.
  static constexpr std::size_t kSpareWords = 64;

  /// With a field, a row is whole vectors, or else whole pieces of this size.
  static constexpr std::size_t kPieceBytes = 16;

  /// The three keys of each row, with its y added to the second. Each array has kSpareWords more.
  std::array<const std::uint32_t*, 3> keys;
  std::size_t count;
  std::uint32_t column;  ///< Of each row's first word: x / 32.
  std::size_t words;     ///< Of 32 cells, in each row.

  std::span<const NoiseLimit> limits;
  const Comparer* comparer;  ///< It may be null.
  std::size_t field_pitch;   ///< The words from one digit of a field to the next.

  /// Each plane has row after row, without gaps.
  std::uint32_t* planes;
  std::size_t plane_words;

  /// Or else a threshold for each row, from 0 to kCertain, and one plane.
  std::span<const std::uint64_t> row_thresholds;
};

struct NoiseKernels {
  void (*draw)(const NoiseRows& rows) noexcept;
};

}  // namespace tilelife::detail
