// Conversions between a caller's elements and bits, and counting bits.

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

#include "core/bits.hpp"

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

/// Compiled here so that it can use the target's instruction for it.
inline std::uint64_t count_bits(std::span<const std::uint64_t> words) noexcept {
  std::uint64_t count = 0;
  for (const std::uint64_t word : words) count += hwy::PopCount(word);
  return count;
}

}  // namespace tilelife::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
