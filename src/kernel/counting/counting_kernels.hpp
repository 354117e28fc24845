#pragma once

// The kernels between bits and small numbers: counts over space and time, states and probabilities.

#include <array>
#include <cstddef>
#include <cstdint>

namespace tilelife::detail {

/// Rows of bytes for the kernels below have room for this many more.
inline constexpr std::size_t kSpareBytes = 128;

/// One addition to a binary counter that has a plane of bits for each digit. A carry waits at its
/// digit until a second one comes, so that a full adder can take both.
struct PlaneAddition {
  /// The plane that is added is a ^ b. Either may be null, for zeros.
  const std::uint64_t* a;
  const std::uint64_t* b;

  /// It passes through this many digits that have a carry waiting, and then waits itself.
  std::size_t carries;
  std::uint64_t* const* digits;
  std::uint64_t* const* waiting;

  std::size_t first;  ///< The words, in whole vectors.
  std::size_t end;
};

struct CountingKernels {
  /// Cuts the bits [bit, end) into runs, and adds each run's ones to its element of `counts`.
  void (*add_run_counts)(const std::uint64_t* words, std::size_t bit, std::size_t end,
                         std::size_t first_run, std::size_t run, std::uint64_t* counts) noexcept;

  /// Byte i becomes the sum of bit i of some strings that are `pitch` words apart. With
  /// `is_binary`, each string counts twice as much as the next.
  void (*sum_strings)(const std::uint64_t* first, std::size_t pitch, std::size_t strings,
                      bool is_binary, std::uint8_t* sums, std::size_t words) noexcept;

  /// Replaces the first `runs` bytes by the sums of runs of `side` bytes, which is below 16.
  void (*sum_runs)(std::uint8_t* bytes, std::size_t side, std::size_t runs) noexcept;

  /// Sums the eight bytes around each of a rectangle. The rows of both arrays are `pitch` apart.
  void (*sum_neighbours)(const std::uint8_t* cells, std::uint8_t* sums, std::size_t pitch,
                         std::size_t width, std::size_t rows) noexcept;

  /// Adds to each total the cells of a rectangle, given the running sums at its corners, in reading
  /// order.
  void (*add_rectangles)(const std::array<const std::uint32_t*, 4>& corners, std::size_t count,
                         std::uint32_t* totals) noexcept;

  void (*add_plane)(const PlaneAddition& addition) noexcept;

  /// As store_numbers(), for bytes and adjacent, aligned elements. Indexed by CellType.
  using Store = void (*)(const std::uint8_t* numbers, void* elements, std::size_t count,
                         int weight) noexcept;
  std::array<Store, 6> store;

  /// Whether the elements are all from 0 to `most`, and if so asked, whole numbers.
  using Fit = bool (*)(const void* elements, std::size_t count, unsigned most,
                       bool are_whole) noexcept;
  std::array<Fit, 6> fit;

  /// Takes the bits `mask` of each element, which is a whole number below 256.
  using Load = void (*)(const void* elements, std::size_t count, unsigned mask,
                        std::uint8_t* numbers) noexcept;
  std::array<Load, 6> load;

  /// Rounds at most kSlicedAtOnce probabilities to multiples of 2^-16, and writes their 17 binary
  /// digits, from the top down, as strings that are `pitch` words apart.
  static constexpr std::size_t kSlicedAtOnce = 1024;
  using Slice = void (*)(const void* elements, std::size_t count, std::uint64_t* digits,
                         std::size_t pitch) noexcept;
  std::array<Slice, 6> slice;
};

}  // namespace tilelife::detail
