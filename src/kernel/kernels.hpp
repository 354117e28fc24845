#pragma once

// The kernels of one instruction set. They start no threads, allocate nothing and never throw.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "kernel/kernel_rule.hpp"
#include "kernel/narrow_layout.hpp"
#include "kernel/sliced_layout.hpp"
#include "kernel/strided_layout.hpp"

namespace tilelife {
enum class Operation;
}  // namespace tilelife

namespace tilelife::detail {

/// The columns [begin, end) of one row, or of kMostRows, in which any nonzero byte is alive.
struct ByteRows {
  /// Several rows share their sums, and give the hardware's prefetcher several streams to follow.
  static constexpr std::size_t kMostRows = 4;

  std::size_t count;

  /// The start of the row above, of each row, and of the row below. The outer two are null if dead.
  std::array<const std::uint8_t*, kMostRows + 2> in;
  std::array<std::uint8_t*, kMostRows> out;

  std::size_t begin;
  std::size_t end;
  std::size_t width;
  bool wrap;          ///< Otherwise the cells beyond the ends of the rows are dead.
  bool bypass_cache;  ///< Use streaming stores. Call finish_streaming() before others read.
};

/// The rows [top, bottom), at least kGroupRows, of a bitmap that is more than a vector wide.
struct BitBand {
  static constexpr std::size_t kGroupRows = 4;

  const std::uint64_t* in;  ///< Row 0. The bits past the width are zero.
  std::uint64_t* out;
  std::size_t pitch_words;
  std::size_t width;
  std::size_t height;
  std::size_t top;
  std::size_t bottom;
  bool wrap;          ///< Otherwise the cells beyond the edges are dead.
  bool bypass_cache;  ///< Use streaming stores.
};

/// The kernels that work on cells of one bit.
struct BitKernels {
  /// Turn `count` rows, sliced::kRowBytes apart, from reading order into planes and back, in place.
  void (*slice)(std::uint8_t* rows, std::size_t count) noexcept;
  void (*unslice)(std::uint8_t* rows, std::size_t count) noexcept;

  /// Copies sliced rows so that segment s of the copy is segment (s + by) % 8, for `by` from 1
  /// to 8.
  void (*rotate_segments)(const std::uint8_t* from, std::uint8_t* to, std::size_t count,
                          int by) noexcept;

  /// Writes the next generation of `count` sliced rows, an even number, to `out`. `in` is the row
  /// above the first; the ghost bytes of its count + 2 rows are overwritten.
  void (*step_sliced)(std::uint8_t* in, std::uint8_t* out, std::size_t count,
                      const sliced::Seams& seams, const KernelRule& rule) noexcept;

  /// Advances a narrow board from `cells`, alternating with `spare`. Returns the one that holds it.
  std::uint64_t* (*step_narrow)(const NarrowLayout& layout, std::uint64_t* cells,
                                std::uint64_t* spare, std::uint64_t generations,
                                const KernelRule& rule) noexcept;

  /// Writes the next generation of some rows, whose neighbours' ghosts must have been filled.
  void (*step_strided)(const StridedLayout& layout, const StridedRows& rows,
                       const KernelRule& rule) noexcept;

  /// `cells` is the first stored row. With `wrap`, the top and bottom edges are joined.
  void (*fill_strided_ghosts)(const StridedLayout& layout, std::uint8_t* cells, bool wrap) noexcept;

  /// The 64-bit words in a vector.
  std::size_t lanes;
};

struct RegisterKernels;

struct Kernels : BitKernels {
  std::string_view isa;

  const RegisterKernels* registers;

  void (*step_direct)(const BitBand& band, const KernelRule& rule) noexcept;

  void (*step_bytes)(const ByteRows& rows, const KernelRule& rule) noexcept;
  void (*finish_streaming)() noexcept;

  /// Convert between 64 * `words` adjacent, aligned elements and bits. Indexed by CellType.
  using Pack = void (*)(const void* cells, std::uint8_t* bits, std::size_t words) noexcept;
  using Unpack = void (*)(const std::uint8_t* bits, void* cells, std::size_t words) noexcept;
  std::array<Pack, 6> pack;
  std::array<Unpack, 6> unpack;

  void (*copy_byte_rows)(std::uint8_t* to, std::size_t to_pitch, const std::uint8_t* from,
                         std::size_t from_pitch, std::size_t bytes, std::size_t rows) noexcept;

  /// Convert between words of cells and the bit `band`, a power of two, of 64 bytes for each word.
  void (*extract_band)(const std::uint8_t* bytes, std::uint8_t band, std::uint64_t* bits,
                       std::size_t words) noexcept;
  void (*insert_band)(const std::uint64_t* bits, std::uint8_t band, std::uint8_t* bytes,
                      std::size_t words) noexcept;

  std::uint64_t (*count_bits)(std::span<const std::uint64_t> words) noexcept;

  /// The bits under `mask` in which two long runs of words differ. A null `b` stands for zeros.
  std::uint64_t (*count_differences)(const std::uint64_t* a, const std::uint64_t* b,
                                     std::size_t words, std::uint64_t mask) noexcept;

  /// Cuts the bits [bit, end) into runs, and adds each run's ones to its element of `counts`.
  void (*add_run_counts)(const std::uint64_t* words, std::size_t bit, std::size_t end,
                         std::size_t first_run, std::size_t run, std::uint64_t* counts) noexcept;

  /// The result replaces `a`.
  void (*combine_words)(Operation operation, std::uint64_t* a, const std::uint64_t* b,
                        std::size_t words) noexcept;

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
