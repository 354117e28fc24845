// The vector operations that the bit kernels are written in, for the current Highway target.
// Like every -inl header, this one is compiled once per target; hence the odd guard.

#if defined(TILELIFE_VECTOR_OPS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILELIFE_VECTOR_OPS_INL
#undef TILELIFE_VECTOR_OPS_INL
#else
#define TILELIFE_VECTOR_OPS_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <cstddef>
#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace tilelife::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Vec also has the operators &, | and ^. Shifts work within each 64-bit lane.
struct VectorOps {
  using Tag = hn::ScalableTag<std::uint64_t>;
  using Vec = hn::Vec<Tag>;
  static constexpr std::size_t kBytes = sizeof(Vec);
  static constexpr std::size_t kLanes = kBytes / 8;

  static HWY_INLINE Vec broadcast(std::uint64_t word) { return hn::Set(Tag(), word); }

  /// At any address.
  static HWY_INLINE Vec load(const void* from) {
    const auto* const bytes = static_cast<const std::uint8_t*>(from);
#if HWY_TARGET == HWY_SCALAR
    std::uint64_t word;
    hwy::CopyBytes<kBytes>(bytes, &word);
    return broadcast(word);
#else
    // Not by memcpy, with which GCC 12.2 folds the mask for the last of eight lanes to zero.
    return hn::BitCast(Tag(), hn::LoadU(hn::ScalableTag<std::uint8_t>(), bytes));
#endif
  }

  /// At a multiple of kBytes.
  static HWY_INLINE void store(Vec value, void* to) {
    hn::Store(value, Tag(), static_cast<std::uint64_t*>(to));
  }

  static HWY_INLINE void store_unaligned(Vec value, void* to) {
    hn::StoreU(value, Tag(), static_cast<std::uint64_t*>(to));
  }

  /// Makes the compiler hold `value` in a register and forget where it came from.
  static HWY_INLINE Vec pin(Vec value) {
    auto raw = value.raw;
#if HWY_TARGET == HWY_SCALAR
    asm("" : "+r"(raw));
#elif HWY_ARCH_X86
    asm("" : "+v"(raw));
#else
    asm("" : "+w"(raw));
#endif
    return Vec{raw};
  }

  /// ~a & b
  static HWY_INLINE Vec and_not(Vec a, Vec b) { return hn::AndNot(a, b); }

  /// Each bit from `yes` where `mask` has a 1, and otherwise from `no`.
  static HWY_INLINE Vec select(Vec mask, Vec yes, Vec no) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
    return ternary<0xCA>(mask, yes, no);
#else
    return no ^ (mask & (yes ^ no));  // Highway's IfVecThenElse does not select by bit.
#endif
  }

  template <int kBits>
  static HWY_INLINE Vec shift_left(Vec value) {
    return hn::ShiftLeft<kBits>(value);
  }
  template <int kBits>
  static HWY_INLINE Vec shift_right(Vec value) {
    return hn::ShiftRight<kBits>(value);
  }

  /// Each lane by its own count, which is below 64.
  static HWY_INLINE Vec shift_left(Vec value, Vec bits) { return value << bits; }
  static HWY_INLINE Vec shift_right(Vec value, Vec bits) { return value >> bits; }

  /// Half i of the result's lanes is the half of `value` that half i of `sources` names.
  static HWY_INLINE Vec permute(Vec value, [[maybe_unused]] Vec sources) {
#if HWY_TARGET == HWY_SCALAR
    return value;
#else
    const hn::ScalableTag<std::uint32_t> halves;
    const auto indices = hn::IndicesFromVec(halves, hn::BitCast(halves, sources));
    return hn::BitCast(Tag(), hn::TableLookupLanes(hn::BitCast(halves, value), indices));
#endif
  }

  /// Each cell's west neighbour, given the word before: cells << 1 | before >> 63.
  static HWY_INLINE Vec west_of(Vec cells, Vec before) {
#if HWY_TARGET == HWY_AVX3_DL
    return Vec{_mm512_shldi_epi64(cells.raw, before.raw, 1)};
#else
    return (cells + cells) | shift_right<63>(before);  // More ports can add than can shift.
#endif
  }

  /// Each cell's east neighbour, given the word after: cells >> 1 | after << 63.
  static HWY_INLINE Vec east_of(Vec cells, Vec after) {
#if HWY_TARGET == HWY_AVX3_DL
    return Vec{_mm512_shrdi_epi64(cells.raw, after.raw, 1)};
#else
    return shift_right<1>(cells) | shift_left<63>(after);
#endif
  }

  /// Lane i of the result is lane (i + kBy) % kLanes of `value`.
  template <std::size_t kBy>
  static HWY_INLINE Vec rotate_lanes(Vec value) {
    static constexpr std::array<std::int64_t, kLanes> kSources = [] {
      std::array<std::int64_t, kLanes> sources{};
      for (std::size_t i = 0; i < kLanes; ++i) sources[i] = std::int64_t((i + kBy) % kLanes);
      return sources;
    }();
    return hn::TableLookupLanes(value, hn::SetTableIndices(Tag(), kSources.data()));
  }

  // Every second lane of `first` and then of `second`.
#if HWY_TARGET == HWY_SCALAR
  static HWY_INLINE Vec even_lanes(Vec first, Vec /*second*/) { return first; }
  static HWY_INLINE Vec odd_lanes(Vec /*first*/, Vec second) { return second; }
#else
  static HWY_INLINE Vec even_lanes(Vec first, Vec second) {
    return hn::ConcatEven(Tag(), second, first);
  }
  static HWY_INLINE Vec odd_lanes(Vec first, Vec second) {
    return hn::ConcatOdd(Tag(), second, first);
  }
#endif

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  static constexpr bool kHasTernary = true;

  /// Each result bit is bit 4a + 2b + c of kTable.
  template <int kTable>
  static HWY_INLINE Vec ternary(Vec a, Vec b, Vec c) {
    return Vec{_mm512_ternarylogic_epi64(a.raw, b.raw, c.raw, kTable)};
  }
#else
  static constexpr bool kHasTernary = false;
#endif
};

/// Lane j of vector i of the result is lane i of `vector(j)`.
template <class Ops, class Source>
HWY_INLINE auto transposed_lanes(const Source& vector) {
  constexpr std::size_t kLanes = Ops::kLanes;
  using Square = std::array<typename Ops::Vec, kLanes>;
  Square square;
#pragma GCC unroll 8
  for (std::size_t i = 0; i < kLanes; ++i) square[i] = vector(i);
#pragma GCC unroll 3
  for (std::size_t round = 1; round < kLanes; round *= 2) {
    const Square before = square;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < kLanes / 2; ++i) {
      square[i] = Ops::even_lanes(before[2 * i], before[2 * i + 1]);
      square[kLanes / 2 + i] = Ops::odd_lanes(before[2 * i], before[2 * i + 1]);
    }
  }
  return square;
}

}  // namespace tilelife::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
