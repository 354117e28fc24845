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
#include "kernel/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace tilelife::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Asks for 64 elements further on than the hardware's own prefetcher looks.
template <class T>
HWY_INLINE void prefetch_ahead(const T* cells, std::ptrdiff_t bytes) {
  const auto ahead = reinterpret_cast<std::uintptr_t>(cells) + static_cast<std::uintptr_t>(bytes);
  for (std::size_t line = 0; line < sizeof(T); ++line) {
    __builtin_prefetch(
        reinterpret_cast<const void*>(ahead + 64 * line));  // NOLINT(performance-no-int-to-ptr)
  }
}

/// A bit for each element of one vector, set if it is zero. That makes NaN alive and -0.0 dead.
template <class Tag, class T>
HWY_INLINE std::uint64_t dead_bits(Tag tag, const T* cells) {
  const auto dead = hn::LoadU(tag, cells) == hn::Zero(tag);
  std::uint64_t bits = 0;
  if constexpr (sizeof(T) == 2 && HWY_TARGET == HWY_AVX2 && hn::MaxLanes(tag) == 16) {
    // Highway would use pext, which takes AMD's older cores a hundred cycles.
    const hn::Rebind<std::int8_t, decltype(tag)> bytes;
    const auto words = hn::BitCast(hn::RebindToSigned<decltype(tag)>(), hn::VecFromMask(tag, dead));
    hn::StoreMaskBits(bytes, hn::MaskFromVec(hn::DemoteTo(bytes, words)), bytes_of(&bits));
  } else {
    hn::StoreMaskBits(tag, dead, bytes_of(&bits));
  }
  return bits;
}

/// Bits of `word` past the vector's lanes are ignored.
template <class Tag, class T>
HWY_INLINE void store_cells(Tag tag, std::uint64_t word, T* cells) {
  const std::uint64_t part = word & low_bits(hn::MaxLanes(tag));
  const auto alive = hn::LoadMaskBits(tag, bytes_of(&part));
  hn::StoreU(hn::IfThenElseZero(alive, hn::Set(tag, T{1})), tag, cells);
}

/// Calls `convert(tag)` with the longest vector that a row of `count` elements can fill. A row's
/// last vector can then overlap the one before it, and nothing past the row is touched.
template <class T, class Convert>
HWY_INLINE void with_vector_within(std::size_t count, Convert convert) {
  const hn::ScalableTag<T> longest;
  const hn::CappedTag<T, 16 / sizeof(T)> shortest;
  if (count >= hn::MaxLanes(longest)) return convert(longest);
  if (count >= hn::MaxLanes(shortest)) return convert(shortest);
  convert(hn::CappedTag<T, 1>());
}

template <class T>
void pack(const ElementRows& given) noexcept {
  with_vector_within<T>(given.count, [&](auto tag) HWY_ATTR {
    ElementRows rows = given;
    constexpr std::size_t kStep = hn::MaxLanes(decltype(tag)());
    const std::size_t rest = rows.count % 64;
    for (; rows.rows != 0; --rows.rows, rows.elements += rows.stride, rows.words += rows.pitch) {
      const auto* from = reinterpret_cast<const T*>(rows.elements);
      std::uint64_t* word = rows.words;
      for (std::size_t left = rows.count / 64; left != 0; --left, from += 64) {
        prefetch_ahead(from, rows.ahead);
        std::uint64_t dead = 0;
#pragma GCC unroll 8
        for (std::size_t i = 0; i < 64; i += kStep) dead |= dead_bits(tag, from + i) << i;
        *word++ = ~dead;
      }
      if (rest == 0) continue;
      prefetch_ahead(from, rows.ahead);
      std::uint64_t dead = dead_bits(tag, from + rest - kStep) << (64 - kStep) >> (64 - rest);
      for (std::size_t i = 0; i + kStep < rest; i += kStep) dead |= dead_bits(tag, from + i) << i;
      *word = dead ^ low_bits(rest);
    }
  });
}

template <class T>
void unpack(const ElementRows& given) noexcept {
  with_vector_within<T>(given.count, [&](auto tag) HWY_ATTR {
    ElementRows rows = given;
    constexpr std::size_t kStep = hn::MaxLanes(decltype(tag)());
    const std::size_t rest = rows.count % 64;
    for (; rows.rows != 0; --rows.rows, rows.elements += rows.stride, rows.words += rows.pitch) {
      auto* to = reinterpret_cast<T*>(rows.elements);
      const std::uint64_t* next = rows.words;
      std::uint64_t word = 0;
      for (std::size_t left = rows.count / 64; left != 0; --left, to += 64) {
        prefetch_ahead(to, rows.ahead);
        word = *next++;
#pragma GCC unroll 8
        for (std::size_t i = 0; i < 64; i += kStep) store_cells(tag, word >> i, to + i);
      }
      if (rest == 0) continue;
      prefetch_ahead(to, rows.ahead);
      const std::uint64_t last = *next;
      for (std::size_t i = 0; i + kStep < rest; i += kStep) store_cells(tag, last >> i, to + i);
      store_cells(tag, (last << (64 - rest) | word >> rest) >> (64 - kStep), to + rest - kStep);
    }
  });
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

}  // namespace tilelife::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
