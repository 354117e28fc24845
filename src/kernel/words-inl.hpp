// Counting and combining runs of words, whatever layout their cells are in.

#if defined(TILELIFE_WORDS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILELIFE_WORDS_INL
#undef TILELIFE_WORDS_INL
#else
#define TILELIFE_WORDS_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/bits.hpp"
#include "kernel/circuits-inl.hpp"
#include "kernel/vector_ops-inl.hpp"
#include "tilelife/universe.hpp"

HWY_BEFORE_NAMESPACE();
namespace tilelife::detail::HWY_NAMESPACE {

/// Compiled here so that it can use the target's instruction for it.
inline std::uint64_t count_bits(std::span<const std::uint64_t> words) noexcept {
  std::uint64_t count = 0;
  for (const std::uint64_t word : words) count += hwy::PopCount(word);
  return count;
}

/// Where there is no instruction for it, Highway's own count of wide lanes takes twice as long.
HWY_INLINE VectorOps::Vec count_in_lanes(VectorOps::Vec bits) {
#if HWY_TARGET == HWY_SCALAR
  return hn::PopulationCount(bits);
#else
  return hn::SumsOf8(hn::PopulationCount(hn::BitCast(hn::ScalableTag<std::uint8_t>(), bits)));
#endif
}

/// Harley and Seal's method: full adders reduce eight vectors to one, and only that one is counted.
template <bool kDifference>
HWY_INLINE std::uint64_t count_with_adders(const std::uint64_t* a, const std::uint64_t* b,
                                           std::size_t words, std::uint64_t mask) {
  using Ops = VectorOps;
  using Vec = Ops::Vec;
  constexpr std::size_t kRound = 8 * Ops::kLanes;
  const auto count = [mask](Vec bits)
                         HWY_ATTR { return count_in_lanes(bits & Ops::broadcast(mask)); };
  const auto carry_of = [](Vec& sum, Vec first, Vec second) HWY_ATTR {
    TwoBits<Vec> total = add_bits<Ops>(sum, first, second);
    sum = total.lo;
    return total.hi;
  };

  Vec ones = Ops::broadcast(0);
  Vec twos = ones;
  Vec fours = ones;
  Vec eights_counted = ones;
  std::size_t at = 0;
  const auto next = [&]() HWY_ATTR {
    const Vec bits = kDifference ? Ops::load(a + at) ^ Ops::load(b + at) : Ops::load(a + at);
    at += Ops::kLanes;
    return Ops::pin(bits);
  };
  const auto next_twos = [&]() HWY_ATTR { return carry_of(ones, next(), next()); };
  const auto next_fours = [&]() HWY_ATTR { return carry_of(twos, next_twos(), next_twos()); };
  while (at + kRound <= words) eights_counted += count(carry_of(fours, next_fours(), next_fours()));

  Vec total = eights_counted;
  for (const Vec bits : {fours, twos, ones}) total = total + total + count(bits);
  std::uint64_t sum = hn::GetLane(hn::SumOfLanes(Ops::Tag(), total));
  for (; at < words; ++at) sum += hwy::PopCount((kDifference ? a[at] ^ b[at] : a[at]) & mask);
  return sum;
}

inline std::uint64_t count_differences(const std::uint64_t* a, const std::uint64_t* b,
                                       std::size_t words, std::uint64_t mask) noexcept {
  return b != nullptr ? count_with_adders<true>(a, b, words, mask)
                      : count_with_adders<false>(a, b, words, mask);
}

inline void combine_words(Operation operation, std::uint64_t* a, const std::uint64_t* b,
                          std::size_t words) noexcept {
  // Each operation is a XOR of some of a, b and their product.
  const auto if_one_of = [&](auto... wanted) {
    return ((operation == wanted) || ...) ? ~std::uint64_t{0} : 0;
  };
  const std::uint64_t keeps_a = ~if_one_of(Operation::bit_and);
  const std::uint64_t adds_b = if_one_of(Operation::bit_or, Operation::bit_xor);
  const std::uint64_t adds_product = ~if_one_of(Operation::bit_xor);

  using Ops = VectorOps;
  std::size_t at = 0;
#pragma GCC unroll 4
  for (; at + Ops::kLanes <= words; at += Ops::kLanes) {
    const Ops::Vec own = Ops::load(a + at);
    const Ops::Vec factor = Ops::broadcast(adds_b) ^ (own & Ops::broadcast(adds_product));
    hn::StoreU((own & Ops::broadcast(keeps_a)) ^ (Ops::load(b + at) & factor), Ops::Tag(), a + at);
  }
  for (; at < words; ++at) a[at] = (a[at] & keeps_a) ^ (b[at] & (adds_b ^ (a[at] & adds_product)));
}

inline void add_run_counts(const std::uint64_t* words, std::size_t bit, std::size_t end,
                           std::size_t first_run, std::size_t run, std::uint64_t* counts) noexcept {
  for (std::size_t left = first_run; bit < end;) {
    std::size_t in_word = std::min(end - bit, 64 - bit % 64);
    std::uint64_t word = words[bit / 64] >> bit % 64 & low_bits(in_word);
    bit += in_word;
    for (; left < in_word; in_word -= left, word >>= left, left = run) {
      *counts++ += hwy::PopCount(word & ((std::uint64_t{1} << left) - 1));
    }
    *counts += hwy::PopCount(word);
    left -= in_word;
  }
}

}  // namespace tilelife::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
