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
#include <span>

#include "base/bits.hpp"

HWY_BEFORE_NAMESPACE();
namespace tilelife::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
void pack(const void* cells, std::uint8_t* bits, std::size_t words) noexcept {
  const hn::ScalableTag<T> tag;
  const auto* from = static_cast<const T*>(cells);
  for (; words != 0; --words, from += 64, bits += 8) {
    std::uint64_t dead = 0;  // Comparing for equality makes NaN alive and -0.0 dead.
#pragma GCC unroll 8
    for (std::size_t i = 0; i < 64; i += hn::MaxLanes(tag)) {
      std::uint64_t part = 0;
      hn::StoreMaskBits(tag, hn::LoadU(tag, from + i) == hn::Zero(tag), bytes_of(&part));
      dead |= part << i;
    }
    const std::uint64_t alive = ~dead;
    std::memcpy(bits, &alive, 8);
  }
}

template <class T>
void unpack(const std::uint8_t* bits, void* cells, std::size_t words) noexcept {
  const hn::ScalableTag<T> tag;
  auto* to = static_cast<T*>(cells);
  for (; words != 0; --words, to += 64, bits += 8) {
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

/// Compiled here so that it can use the target's instruction for it.
inline std::uint64_t count_bits(std::span<const std::uint64_t> words) noexcept {
  std::uint64_t count = 0;
  for (const std::uint64_t word : words) count += hwy::PopCount(word);
  return count;
}

}  // namespace tilelife::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
