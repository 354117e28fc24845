#pragma once

// The kernels of one instruction set. They start no threads, allocate nothing and never throw.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/totalistic.hpp"
#include "kernel/narrow_layout.hpp"
#include "kernel/sliced_layout.hpp"

namespace tilelife::detail {

/// Part of a row of one-byte cells, in which any nonzero byte is alive, and the rows around it.
struct ByteRow {
  const std::uint8_t* above;  ///< Null for a row of dead cells.
  const std::uint8_t* cells;
  const std::uint8_t* below;  ///< Null for a row of dead cells.
  std::uint8_t* out;
  std::size_t count;
  std::uint8_t west_sum;  ///< The live cells, 0 to 3, in the column before the first.
  std::uint8_t east_sum;  ///< The same for the column after the last.
  bool bypass_cache;      ///< Use streaming stores. Call finish_streaming() before others read.

  [[nodiscard]] std::uint8_t column_sum(std::size_t x) const noexcept {
    return static_cast<std::uint8_t>(int{above != nullptr && above[x] != 0} + int{cells[x] != 0} +
                                     int{below != nullptr && below[x] != 0});
  }
};

/// The kernels that work on cells of one bit.
struct BitKernels {
  /// Turn `count` rows, sliced::kRowBytes apart, from reading order into planes and back, in place.
  void (*slice)(std::uint8_t* rows, std::size_t count) noexcept;
  void (*unslice)(std::uint8_t* rows, std::size_t count) noexcept;

  /// Writes the next generation of `count` sliced rows, an even number, to `out`. `in` is the row
  /// above the first; the ghost bytes of its count + 2 rows are overwritten.
  void (*step_sliced)(std::uint8_t* in, std::uint8_t* out, std::size_t count,
                      const sliced::Seams& seams, Totalistic rule) noexcept;

  /// Advances a narrow board from `cells`, alternating with `spare`. Returns the one that holds it.
  std::uint64_t* (*step_narrow)(const NarrowLayout& layout, std::uint64_t* cells,
                                std::uint64_t* spare, std::uint64_t generations,
                                Totalistic rule) noexcept;

  /// The 64-bit words in a vector.
  std::size_t lanes;
};

struct Kernels : BitKernels {
  std::string_view isa;

  void (*step_bytes)(const ByteRow& row, Totalistic rule) noexcept;
  void (*finish_streaming)() noexcept;

  /// Convert between 64 * `words` adjacent, aligned elements and bits. Indexed by CellType.
  using Pack = void (*)(const void* cells, std::uint8_t* bits, std::size_t words) noexcept;
  using Unpack = void (*)(const std::uint8_t* bits, void* cells, std::size_t words) noexcept;
  std::array<Pack, 6> pack;
  std::array<Unpack, 6> unpack;

  void (*copy_byte_rows)(std::uint8_t* to, std::size_t to_pitch, const std::uint8_t* from,
                         std::size_t from_pitch, std::size_t bytes, std::size_t rows) noexcept;

  std::uint64_t (*count_bits)(std::span<const std::uint64_t> words) noexcept;

  /// Issues rounds of independent bitwise instructions, as fast as the core can. Returns how many
  /// cell updates the best published Life circuit would get from them: the ceiling, once timed.
  double (*saturate_logic_units)(std::uint64_t rounds) noexcept;
};

/// The kernels that this processor can run, best first.
std::span<const Kernels* const> usable_kernels();

/// An empty name stands for the best.
/// Errors: unsupported if this processor lacks the instruction set; bad_input if it is unknown.
const Kernels& kernels_for(std::string_view isa);

}  // namespace tilelife::detail
