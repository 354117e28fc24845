#pragma once

// The kernels of one instruction set. They start no threads, allocate nothing and never throw.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "kernel/kernel_rule.hpp"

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

/// Rows of a caller's adjacent, aligned elements, and the same cells as strings of bits.
struct ElementRows {
  std::uint8_t* elements;
  std::ptrdiff_t stride;  ///< In bytes.
  std::uint64_t* words;
  std::size_t pitch;  ///< In words.
  std::size_t count;  ///< In each row.
  std::size_t rows;

  /// The elements this many bytes on will be wanted soon.
  std::ptrdiff_t ahead = 4096;
};

struct CountingKernels;
struct FoldedKernels;
struct NoiseKernels;
struct RegisterKernels;

struct Kernels {
  std::string_view isa;

  /// The 64-bit words in a vector.
  std::size_t lanes;

  const FoldedKernels* folded;
  const RegisterKernels* registers;
  const NoiseKernels* noise;
  const CountingKernels* counting;

  /// Writes the next generation of an even number of rows of `pitch` words, in reading order. They
  /// count as one string of bits, so the bit before a row is the last of the row above. `in` has a
  /// row and a word before it, and a row, a vector and a word after it; `out` has a vector to
  /// spare.
  void (*step_words)(const std::uint64_t* in, std::uint64_t* out, std::size_t pitch,
                     std::size_t rows, const KernelRule& rule) noexcept;

  void (*step_bytes)(const ByteRows& rows, const KernelRule& rule) noexcept;
  void (*finish_streaming)() noexcept;

  /// From elements to bits, and back. Packing clears the rest of a row's last word. Indexed by
  /// CellType.
  using Convert = void (*)(const ElementRows& rows) noexcept;
  std::array<Convert, 6> pack;
  std::array<Convert, 6> unpack;

  void (*copy_byte_rows)(std::uint8_t* to, std::size_t to_pitch, const std::uint8_t* from,
                         std::size_t from_pitch, std::size_t bytes, std::size_t rows) noexcept;

  std::uint64_t (*count_bits)(std::span<const std::uint64_t> words) noexcept;

  /// The result replaces `a`.
  void (*combine_words)(Operation operation, std::uint64_t* a, const std::uint64_t* b,
                        std::size_t words) noexcept;

  /// Issues rounds of independent bitwise instructions, as fast as the core can. Returns how many
  /// cell updates the library's Life circuit would get from them: the ceiling, once timed.
  double (*saturate_logic_units)(std::uint64_t rounds) noexcept;
};

/// The kernels that this processor can run, best first.
std::span<const Kernels* const> usable_kernels();

/// An empty name stands for the best.
/// Errors: unsupported if this processor lacks the instruction set; bad_input if it is unknown.
const Kernels& kernels_for(std::string_view isa);

}  // namespace tilelife::detail
