// Moving cells about: between a caller's elements and bits, and between rows of bits.

#if defined(TILELIFE_CONVERT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILELIFE_CONVERT_INL
#undef TILELIFE_CONVERT_INL
#else
#define TILELIFE_CONVERT_INL
#endif

#include <hwy/highway.h>

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "base/bits.hpp"

HWY_BEFORE_NAMESPACE();
namespace tilelife::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Asks for 64 elements a page further on, where the hardware's own prefetcher does not go.
template <class T>
HWY_INLINE void prefetch_ahead(const T* cells) {
  const auto ahead = reinterpret_cast<std::uintptr_t>(cells) + 4096;
  for (std::size_t line = 0; line < sizeof(T); ++line) {
    __builtin_prefetch(
        reinterpret_cast<const void*>(ahead + 64 * line));  // NOLINT(performance-no-int-to-ptr)
  }
}

/// A bit for each element of one vector, set if it is zero. That makes NaN alive and -0.0 dead.
template <class T>
HWY_INLINE std::uint64_t dead_bits(const T* cells) {
  const hn::ScalableTag<T> tag;
  const auto dead = hn::LoadU(tag, cells) == hn::Zero(tag);
  std::uint64_t bits = 0;
  if constexpr (sizeof(T) == 2 && HWY_TARGET == HWY_AVX2) {
    // Highway would use pext, which takes AMD's older cores a hundred cycles.
    const hn::Rebind<std::int8_t, decltype(tag)> bytes;
    const auto words = hn::BitCast(hn::RebindToSigned<decltype(tag)>(), hn::VecFromMask(tag, dead));
    hn::StoreMaskBits(bytes, hn::MaskFromVec(hn::DemoteTo(bytes, words)), bytes_of(&bits));
  } else {
    hn::StoreMaskBits(tag, dead, bytes_of(&bits));
  }
  return bits;
}

template <class T>
void pack(const void* cells, std::uint8_t* bits, std::size_t words) noexcept {
  const hn::ScalableTag<T> tag;
  const auto* from = static_cast<const T*>(cells);
  for (; words != 0; --words, from += 64, bits += 8) {
    prefetch_ahead(from);
    std::uint64_t dead = 0;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < 64; i += hn::MaxLanes(tag)) dead |= dead_bits(from + i) << i;
    const std::uint64_t alive = ~dead;
    std::memcpy(bits, &alive, 8);
  }
}

template <class T>
void unpack(const std::uint8_t* bits, void* cells, std::size_t words) noexcept {
  const hn::ScalableTag<T> tag;
  auto* to = static_cast<T*>(cells);
  for (; words != 0; --words, to += 64, bits += 8) {
    prefetch_ahead(to);
    std::uint64_t word = 0;
    std::memcpy(&word, bits, 8);
#pragma GCC unroll 8
    for (std::size_t i = 0; i < 64; i += hn::MaxLanes(tag)) {
      const std::uint64_t part = word >> i & low_bits(hn::MaxLanes(tag));
      const auto alive = hn::LoadMaskBits(tag, bytes_of(&part));
      hn::StoreU(hn::IfThenElseZero(alive, hn::Set(tag, T{1})), tag, to + i);
    }
  }
}

/// memcpy for each of many short rows, without the cost of a call for each.
inline void copy_byte_rows(std::uint8_t* to, std::size_t to_pitch, const std::uint8_t* from,
                           std::size_t from_pitch, std::size_t bytes, std::size_t rows) noexcept {
  const hn::ScalableTag<std::uint8_t> tag;
  constexpr std::size_t kVector = hn::MaxLanes(tag);
  // The last piece of a row overlaps the one before, so as not to run past the end.
  if (kVector > 8 && bytes >= kVector) {
    for (; rows != 0; --rows, to += to_pitch, from += from_pitch) {
      for (std::size_t i = 0; i < bytes - kVector; i += kVector) {
        hn::StoreU(hn::LoadU(tag, from + i), tag, to + i);
      }
      hn::StoreU(hn::LoadU(tag, from + bytes - kVector), tag, to + bytes - kVector);
    }
  } else if (bytes >= 8) {
    for (; rows != 0; --rows, to += to_pitch, from += from_pitch) {
      for (std::size_t i = 0; i < bytes - 8; i += 8) std::memcpy(to + i, from + i, 8);
      std::memcpy(to + bytes - 8, from + bytes - 8, 8);
    }
  } else {
    for (; rows != 0; --rows, to += to_pitch, from += from_pitch) {
      for (std::size_t i = 0; i < bytes; ++i) to[i] = from[i];
    }
  }
}

/// Collects one bit of each of 64 * `words` bytes.
inline void extract_band(const std::uint8_t* bytes, std::uint8_t band, std::uint64_t* bits,
                         std::size_t words) noexcept {
  const hn::ScalableTag<std::uint8_t> tag;
  const auto wanted = hn::Set(tag, band);
  for (; words != 0; --words, bytes += 64) {
    std::uint64_t word = 0;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < 64; i += hn::MaxLanes(tag)) {
      std::uint64_t part = 0;
      hn::StoreMaskBits(tag, hn::TestBit(hn::LoadU(tag, bytes + i), wanted), bytes_of(&part));
      word |= part << i;
    }
    *bits++ = word;
  }
}

/// The reverse, which leaves the bytes' other bits as they are.
inline void insert_band(const std::uint64_t* bits, std::uint8_t band, std::uint8_t* bytes,
                        std::size_t words) noexcept {
  const hn::ScalableTag<std::uint8_t> tag;
  const auto wanted = hn::Set(tag, band);
  for (; words != 0; --words, bytes += 64) {
    const std::uint64_t word = *bits++;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < 64; i += hn::MaxLanes(tag)) {
      const std::uint64_t part = word >> i & low_bits(hn::MaxLanes(tag));
      const auto alive = hn::IfThenElseZero(hn::LoadMaskBits(tag, bytes_of(&part)), wanted);
      hn::StoreU(hn::AndNot(wanted, hn::LoadU(tag, bytes + i)) | alive, tag, bytes + i);
    }
  }
}

}  // namespace tilelife::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
