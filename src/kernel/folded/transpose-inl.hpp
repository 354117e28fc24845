// Converting between stored rows and reading order.
//
// The lines' strings are interleaved a word at a time, so that one shift cuts a word of cells out
// of the same patch of several lines. The words of 64 patches make a square of bits, whose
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

/// Word j of row i of `to` becomes word i of row j of `from`. The pitches count bytes.
HWY_NOINLINE inline void transpose_words(const std::uint8_t* from, std::size_t from_pitch,
                                         std::size_t rows, std::size_t words, std::uint8_t* to,
                                         std::size_t to_pitch) {
  using Ops = VectorOps;
  constexpr std::size_t kLanes = Ops::kLanes;
  if (rows < kLanes || words < kLanes) {
    const bool by_rows = rows < words;
    const std::array<std::size_t, 2> along{by_rows ? 8 : from_pitch, by_rows ? to_pitch : 8};
    const std::array<std::size_t, 2> across{by_rows ? from_pitch : 8, by_rows ? 8 : to_pitch};
    for (std::size_t i = std::min(rows, words); i != 0; --i, from += across[0], to += across[1]) {
      const std::size_t count = std::max(rows, words);
#pragma GCC unroll 4
      for (std::size_t j = 0; j < count; ++j)
        std::memcpy(to + j * along[1], from + j * along[0], 8);
    }
    return;
  }
  // The last square along each side overlaps the one before.
  for (std::size_t top = 0; top < rows; top += kLanes) {
    for (std::size_t left = 0; left < words; left += kLanes) {
      const std::size_t y = std::min(top, rows - kLanes);
      const std::size_t x = std::min(left, words - kLanes);
      const auto square = transposed_lanes<Ops>(
          [&](std::size_t i) HWY_ATTR { return Ops::load(from + (y + i) * from_pitch + 8 * x); });
#pragma GCC unroll 8
      for (std::size_t i = 0; i < kLanes; ++i) {
        Ops::store_unaligned(square[i], to + (x + i) * to_pitch + 8 * y);
      }
    }
  }
}

/// A piece's strings, with word j of every line before word j + 1 of any.
class InterleavedLines {
 public:
  HWY_INLINE InterleavedLines(const Fold& fold, const RowPiece& piece)
      : across_(fold.across),
        stride_(fold.lines),
        patches_(piece.patches),
        lines_(static_cast<std::size_t>(patches_.height())),
        words_(piece.scratch +
               ceil_div(piece.end - piece.first, RowPiece::kChunk) * RowPiece::kChunkWords),
        length_(static_cast<std::size_t>(
            ceil_div(patches_.width() == 1
                         ? piece.end - piece.first
                         : across_.start_of(patches_.right) - across_.start_of(patches_.left),
                     64))) {}

  HWY_INLINE void take(const RowPiece& piece) const {
    transpose_words(piece.bits, piece.pitch, lines_, length_, bytes_of(words_), 8 * lines_);
  }
  HWY_INLINE void give(const RowPiece& piece) const {
    transpose_words(bytes_of(words_), 8 * lines_, length_, lines_, piece.bits, piece.pitch);
  }

  /// Goes along the strings of a few lines at a time, through `chunks` chunks of each patch from
  /// number `first` on. For each, it calls `copy(low, high, shift, word)`, where `copy` is what
  /// `start(tag)` made for those lines. The chunk's cells start `shift` bits into the words `low`,
  /// and go on in `high`. `word` is the place of the first line's patch among the chunks' words.
  template <class Start>
  HWY_INLINE void for_each_word(std::size_t first, std::size_t chunks, const Start& start) const {
    const auto run = [&, *this](auto tag, std::size_t lines) HWY_ATTR {
      constexpr std::size_t kStep = hn::MaxLanes(decltype(tag)());
      for (std::size_t next = 0; next < lines; next += kStep) {
        const std::size_t line = std::min(next, lines - kStep);
        auto copy = start(tag);
        std::size_t bit = 64 * first;
        auto patch = static_cast<std::size_t>(patches_.left * stride_ + patches_.top) + line;
        for (auto column = patches_.left; column < patches_.right; ++column, patch += stride_) {
          std::uint64_t* low = words_ + bit / 64 * lines + line;
          std::size_t chunk = 0;
          do {
            copy(low, low + lines, static_cast<int>(bit % 64),
                 chunk * RowPiece::kChunkWords + patch);
            low += lines;
          } while (++chunk < chunks);
          bit += static_cast<std::size_t>(across_.length - (column < across_.full ? 0 : 1));
        }
      }
    };
    if (lines_ >= VectorOps::kLanes) return run(VectorOps::Tag(), lines_);
    if (lines_ >= 2) return run(hn::CappedTag<std::uint64_t, 2>(), lines_);
    run(hn::CappedTag<std::uint64_t, 1>(), 1);
  }

 private:
  FoldAxis across_;
  std::int64_t stride_;
  Rect patches_;
  std::size_t lines_;
  std::uint64_t* words_;
  std::size_t length_;
};

/// The words that start `shift` bits into `low`, and go on in `high`.
template <class Tag>
HWY_INLINE hn::Vec<Tag> bits_from(Tag tag, const std::uint64_t* low, const std::uint64_t* high,
                                  int shift) {
  const auto first = hn::LoadU(tag, low);
  const auto next = hn::LoadU(tag, high);
#if HWY_TARGET == HWY_AVX3_DL
  if constexpr (sizeof first == 64) {
    return decltype(first){_mm512_shrdv_epi64(first.raw, next.raw, _mm512_set1_epi64(shift))};
  }
#endif
  return hn::ShiftRightSame(first, shift) | hn::ShiftLeftSame(next + next, 63 - shift);
}

inline void fold_piece(const Fold& fold, const RowPiece& piece, std::uint8_t* row,
                       std::optional<Operation> operation) noexcept {
  using Ops = VectorOps;
  const bool replaces_all =
      !operation && piece.patches == Rect{0, 0, fold.across.patches, fold.lines};
  const InterleavedLines lines(fold, piece);
  lines.take(piece);
  const auto cut = [scratch = piece.scratch](auto tag) HWY_ATTR {
    return [=](const std::uint64_t* low, const std::uint64_t* high, int shift, std::size_t word)
               HWY_ATTR { hn::StoreU(bits_from(tag, low, high, shift), tag, scratch + word); };
  };
  for (std::int64_t x = piece.first; x < piece.end; x += RowPiece::kChunk) {
    lines.for_each_word(static_cast<std::size_t>((x - piece.first) / RowPiece::kChunk), 1, cut);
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

/// Each word overwrites what the one before it has left past its own cells. The two words that were
/// stored last stay in registers, since loading them again would take longer than all the rest.
template <class Tag>
class WordJoiner {
 public:
  HWY_INLINE explicit WordJoiner(const std::uint64_t* chunks)
      : low_(hn::Zero(Tag())), high_(low_), chunks_(chunks) {}

  HWY_INLINE void operator()(std::uint64_t* low, std::uint64_t* high, int shift, std::size_t word) {
    const Tag tag;
    if (low != last_) low_ = high_;
    const auto cells = hn::LoadU(tag, chunks_ + word);
    low_ = (low_ & hn::Set(tag, (std::uint64_t{1} << shift) - 1)) | hn::ShiftLeftSame(cells, shift);
    high_ = hn::ShiftRightSame(hn::ShiftRight<1>(cells), 63 - shift);
    hn::StoreU(low_, tag, low);
    hn::StoreU(high_, tag, high);
    last_ = low;
  }

 private:
  hn::Vec<Tag> low_;
  hn::Vec<Tag> high_;
  const std::uint64_t* chunks_;
  const std::uint64_t* last_ = nullptr;
};

inline void unfold_piece(const Fold& fold, const std::uint8_t* row,
                         const RowPiece& piece) noexcept {
  std::size_t chunks = 0;
  for (std::int64_t x = piece.first; x < piece.end; x += RowPiece::kChunk) {
    vectors_to_words(row + x * VectorOps::kBytes, std::min(RowPiece::kChunk, piece.end - x),
                     piece.scratch + chunks++ * RowPiece::kChunkWords);
  }
  const auto join = [scratch = piece.scratch](auto tag)
                        HWY_ATTR { return WordJoiner<decltype(tag)>(scratch); };
  const InterleavedLines lines(fold, piece);
  lines.for_each_word(0, chunks, join);
  lines.give(piece);
}

}  // namespace tilelife::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
