// The binary digits that noise compares, for a word of 32 cells in each lane: those of the cells'
// random numbers, and those of a field.

#if defined(TILELIFE_DIGITS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILELIFE_DIGITS_INL
#undef TILELIFE_DIGITS_INL
#else
#define TILELIFE_DIGITS_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "kernel/noise/noise_kernels.hpp"
#include "kernel/vector_ops-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tilelife::detail::HWY_NAMESPACE {

using WordTag = hn::ScalableTag<std::uint32_t>;
using Words = hn::Vec<WordTag>;

HWY_INLINE Words each_word(std::size_t value) {
  return hn::Set(WordTag(), static_cast<std::uint32_t>(value));
}

/// Without it the compiler interleaves three digits' work, and runs out of registers.
HWY_INLINE Words pin(Words words) {
#if HWY_TARGET == HWY_SCALAR
  return words;
#else
  return hn::BitCast(WordTag(), VectorOps::pin(hn::BitCast(VectorOps::Tag(), words)));
#endif
}

template <int kBits>
HWY_INLINE Words rotate_left(Words words) {
#if HWY_TARGET == HWY_AVX2  // More ports can shuffle than can shift.
  if constexpr (kBits == 8) {
    alignas(16) static constexpr std::array<std::uint32_t, 4> kSources{0x02010003, 0x06050407,
                                                                       0x0A09080B, 0x0E0D0C0F};
    return hn::TableLookupBytes(words, hn::LoadDup128(WordTag(), kSources.data()));
  }
#endif
  return hn::RotateRight<32 - kBits>(words);
}

HWY_INLINE Words mix(Words z) {
  z = (z ^ hn::ShiftRight<16>(z)) * each_word(0x7FEB352D);
  z = (z ^ hn::ShiftRight<15>(z)) * each_word(0x846CA68B);
  return z ^ hn::ShiftRight<16>(z);
}

/// The state of each lane's generator. `a` is its next random word.
struct Stream {
  HWY_INLINE void advance() {
    const Words product = c * each_word(0xC61D672B);
    c = pin(rotate_left<19>(c - b));
    b = rotate_left<8>(b - a);
    a = product;
  }

  Words a;
  Words b;
  Words c;
};

/// The first says that the probability is 1.
inline constexpr int kFieldDigits = 17;

/// A limit's field, for a group of vectors from one word of the rows on. Each vector is put
/// together from kPieces pieces, so that several narrow rows can share it.
template <std::size_t kGroup, std::size_t kPieces>
class FieldDigits {
 public:
  HWY_INLINE FieldDigits(const NoiseRows& rows, const NoiseLimit& limit, std::size_t first)
      : pitch_(rows.field_pitch) {
    std::size_t row = first / rows.words;
    std::size_t word = first % rows.words;
    for (const std::uint32_t*& start : starts_) {
      start = limit.field_rows[std::min(row, rows.count - 1)] + rows.column + word;
      if ((word += sizeof(Words) / 4 / kPieces) == rows.words) word = 0, ++row;
    }
  }

  [[nodiscard]] HWY_INLINE Words at(int digit, std::size_t v) const {
    return load<kPieces>(WordTag(), &starts_[v * kPieces], digit * pitch_);
  }

 private:
  template <std::size_t kCount, class Tag>
  HWY_INLINE hn::Vec<Tag> load(Tag tag, const std::uint32_t* const* starts, std::size_t at) const {
    if constexpr (kCount > 1) {
      const hn::Half<Tag> half;
      return Combine(tag, load<kCount / 2>(half, starts + kCount / 2, at),
                     load<kCount / 2>(half, starts, at));
    } else {
      // A wide field does not fit in the caches, so this also asks for its next row.
      const std::uintptr_t below =
          reinterpret_cast<std::uintptr_t>(*starts + at) + pitch_ * 4 * kFieldDigits;
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      if (kPieces == 1) __builtin_prefetch(reinterpret_cast<const void*>(below), 0, 2);
      return hn::LoadU(tag, *starts + at);
    }
  }

  std::size_t pitch_;
  std::array<const std::uint32_t*, kGroup * kPieces> starts_;
};

}  // namespace tilelife::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
