// Converting between stored rows and reading order.
//
// Each patch's cells are fetched as one word. The words of 64 patches make a square of bits, whose
// transpose has a word for each column. A vector transposes a square in each of its lanes.

#if defined(TILELIFE_TRANSPOSE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILELIFE_TRANSPOSE_INL
#undef TILELIFE_TRANSPOSE_INL
#else
#define TILELIFE_TRANSPOSE_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <type_traits>

#include "base/bits.hpp"
#include "kernel/folded/folded_kernels.hpp"
#include "kernel/rows/words-inl.hpp"
#include "kernel/vector_ops-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tilelife::detail::HWY_NAMESPACE {

using EightVectors = std::array<VectorOps::Vec, 8>;

/// Swaps the off-diagonal quarters of every square of 2 * kSide bits. The rows are kSpacing apart.
template <int kSide, int kSpacing>
HWY_INLINE void swap_quarters(EightVectors& rows) {
  using Ops = VectorOps;
  const Ops::Vec left = Ops::broadcast(~std::uint64_t{0} / ((std::uint64_t{1} << kSide) + 1));
#pragma GCC unroll 8
  for (int i = 0; i < 8; ++i) {
    if ((i & kSide / kSpacing) != 0) continue;
    const Ops::Vec upper = rows[i];
    const Ops::Vec lower = rows[i + kSide / kSpacing];
    const Ops::Vec change = (Ops::shift_right<kSide>(upper) ^ lower) & left;
    rows[i] = Ops::kHasTernary ? Ops::select(left, upper, Ops::shift_left<kSide>(lower))
                               : upper ^ Ops::shift_left<kSide>(change);
    rows[i + kSide / kSpacing] = Ops::kHasTernary
                                     ? Ops::select(left, Ops::shift_right<kSide>(upper), lower)
                                     : lower ^ change;
  }
}

/// Three of a transposition's six rounds, on the eight rows that they mix. The two halves, with the
/// spacings 1 and 8, may come in either order. Only the first `known` rows are read, and only the
/// first `wanted` written.
template <int kSpacing>
HWY_INLINE void transpose_eight(const void* from, void* to, std::int64_t known = 8,
                                std::int64_t wanted = 8) {
  constexpr std::size_t kStep = kSpacing * VectorOps::kBytes;
  EightVectors rows;
#pragma GCC unroll 8
  for (int i = 0; i < 8; ++i) {
    rows[i] = i < known ? VectorOps::load(static_cast<const std::uint8_t*>(from) + i * kStep)
                        : VectorOps::broadcast(0);
  }
  swap_quarters<4 * kSpacing, kSpacing>(rows);
  swap_quarters<2 * kSpacing, kSpacing>(rows);
  swap_quarters<kSpacing, kSpacing>(rows);
#pragma GCC unroll 8
  for (int i = 0; i < 8; ++i) {
    if (i < wanted) VectorOps::store(rows[i], static_cast<std::uint8_t*>(to) + i * kStep);
  }
}

/// Makes the first `count` vectors from a word for each patch. The words are spoilt.
HWY_NOINLINE inline void words_to_vectors(std::uint64_t* words, std::uint8_t* vectors,
                                          std::int64_t count) {
  constexpr std::int64_t kLanes = VectorOps::kLanes;
  for (std::int64_t i = 0; i < 8; ++i) transpose_eight<8>(words + i * kLanes, words + i * kLanes);
  for (std::int64_t i = 0; i < count; i += 8) {
    transpose_eight<1>(words + i * kLanes, vectors + i * kLanes * 8, 8, count - i);
  }
}

/// The reverse. The words' bits from `count` on are 0.
HWY_NOINLINE inline void vectors_to_words(const std::uint8_t* vectors, std::int64_t count,
                                          std::uint64_t* words) {
  constexpr std::int64_t kLanes = VectorOps::kLanes;
  for (std::int64_t i = 0; i < count; i += 8) {
    transpose_eight<1>(vectors + i * kLanes * 8, words + i * kLanes, count - i);
  }
  for (std::int64_t i = 0; i < 8; ++i) {
    transpose_eight<8>(words + i * kLanes, words + i * kLanes, (count + 7) / 8);
  }
}

inline void transpose_squares(std::uint64_t* words) noexcept {
  words_to_vectors(words, bytes_of(words), 64);
}

/// Calls `action(first_word, bit, lines)` for each column of patches, with the place of its first
/// line's word and of its first cell in the strings. A wide board has so few lines that a loop over
/// them would cost more than its body, so their number is a constant where it can be.
template <class Action>
HWY_INLINE void for_each_patch_column(const Fold& fold, const Rect& patches, const Action& action) {
  const auto run = [&, across = fold.across, stride = fold.lines](auto lines) HWY_ATTR {
    std::int64_t bit = 0;
    for (std::int64_t column = patches.left; column < patches.right; ++column) {
      action(column * stride + patches.top, static_cast<std::size_t>(bit), lines);
      bit += across.length - (column < across.full ? 0 : 1);
    }
  };
  if (patches.height() == 1) return run(std::integral_constant<std::int64_t, 1>());
  if (patches.height() == 4) return run(std::integral_constant<std::int64_t, 4>());
  run(patches.height());
}

inline void fold_piece(const Fold& fold, const RowPiece& given, std::uint8_t* row,
                       std::optional<Operation> operation) noexcept {
  using Ops = VectorOps;
  const RowPiece piece = given;
  const bool replaces_all =
      !operation && piece.patches == Rect{0, 0, fold.across.patches, fold.lines};
  for (std::int64_t x = piece.first; x < piece.end; x += RowPiece::kChunk) {
    const std::uint8_t* const strings = piece.bits + (x - piece.first) / 8;
    for_each_patch_column(fold, piece.patches, [&](std::int64_t word, std::size_t bit, auto lines) {
      const std::uint8_t* from = strings + bit / 8;
      const std::int64_t end_line = lines;
#pragma GCC unroll 4
      for (std::int64_t line = 0; line < end_line; ++line, from += piece.pitch) {
        std::uint64_t cells = 0;
        std::memcpy(&cells, from, 8);
        piece.scratch[word + line] = cells >> bit % 8;
      }
    });

    const std::int64_t count = std::min(RowPiece::kChunk, piece.end - x);
    std::uint8_t* const own = row + x * Ops::kBytes;
    words_to_vectors(piece.scratch, replaces_all ? own : bytes_of(piece.scratch), count);
    if (replaces_all) continue;
    const Combiner combine(operation);
    const Ops::Vec chosen = Ops::load(fold.patches_in(piece.patches).data());
    for (std::int64_t i = 0; i < count; ++i) {
      const Ops::Vec old = Ops::load(own + i * Ops::kBytes);
      const Ops::Vec next = combine(old, Ops::load(piece.scratch + i * Ops::kLanes));
      Ops::store(Ops::select(chosen, next, old), own + i * Ops::kBytes);
    }
  }
}

// Each word overwrites what the one before it has left past its own cells.
inline void unfold_piece(const Fold& fold, const std::uint8_t* row,
                         const RowPiece& given) noexcept {
  const RowPiece piece = given;
  std::uint64_t* end = piece.scratch;
  for (std::int64_t x = piece.first; x < piece.end; x += RowPiece::kChunk) {
    vectors_to_words(row + x * VectorOps::kBytes, std::min(RowPiece::kChunk, piece.end - x), end);
    end += RowPiece::kChunkWords;
  }
  for_each_patch_column(fold, piece.patches, [&](std::int64_t word, std::size_t bit, auto lines) {
    const std::uint64_t earlier = (std::uint64_t{1} << bit % 8) - 1;
    std::uint8_t* start = piece.bits + bit / 8;
    for (const std::uint64_t* words = piece.scratch; words != end; words += RowPiece::kChunkWords) {
      std::uint8_t* to = start;
      const std::int64_t end_line = lines;
#pragma GCC unroll 4
      for (std::int64_t line = 0; line < end_line; ++line, to += piece.pitch) {
        const std::uint64_t cells = (*to & earlier) | words[word + line] << bit % 8;
        std::memcpy(to, &cells, 8);
      }
      start += RowPiece::kChunk / 8;
    }
  });
}

}  // namespace tilelife::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
