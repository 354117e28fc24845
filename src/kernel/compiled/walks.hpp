#pragma once

// What the kernels see of a compiled rule: one loop, a walk down a column of vectors, in a version
// for each way of finding a cell's side neighbours.

#include <cstddef>

namespace tilelife::detail {

struct Walks {
  /// Writes the next generation of `rows` vectors, an even number and not 0, to `out`. The inputs
  /// start a row above the first and have `rows + 2` vectors. All four columns have their rows
  /// `stride` bytes apart, at any address, and `out` overlaps none of the others.
  using Walk = void (*)(const void* west, const void* cells, const void* east, void* out,
                        std::size_t stride, std::size_t rows) noexcept;

  /// A cell's side neighbours are the same bit of `west` and of `east`.
  Walk planes;

  /// They are the adjacent bits of its 64-bit word, and dead beyond it. Only `cells` is read.
  Walk lone_words;

  /// The same, but the row goes on in the words `west` and `east`.
  Walk words;

  /// The 64-bit words in a vector.
  std::size_t lanes;
};

}  // namespace tilelife::detail
