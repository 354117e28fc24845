// Counting and combining runs of words, whatever layout their cells are in.

#if defined(TILELIFE_WORDS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILELIFE_WORDS_INL
#undef TILELIFE_WORDS_INL
#else
#define TILELIFE_WORDS_INL
#endif

#include <hwy/highway.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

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

/// Each operation is a XOR of some of its two inputs and their product. With none, it gives the
/// second.
class Combiner {
 public:
  using Vec = VectorOps::Vec;

  HWY_INLINE explicit Combiner(std::optional<Operation> operation) {
    const auto if_one_of = [&](auto... wanted) {
      return ((operation == wanted) || ...) ? ~std::uint64_t{0} : 0;
    };
    keeps_a_ = ~if_one_of(std::nullopt, Operation::bit_and);
    adds_b_ = if_one_of(std::nullopt, Operation::bit_or, Operation::bit_xor);
    adds_product_ = ~if_one_of(std::nullopt, Operation::bit_xor);
  }

  HWY_INLINE Vec operator()(Vec a, Vec b) const {
    const Vec factor = VectorOps::broadcast(adds_b_) ^ (a & VectorOps::broadcast(adds_product_));
    return (a & VectorOps::broadcast(keeps_a_)) ^ (b & factor);
  }

  std::uint64_t operator()(std::uint64_t a, std::uint64_t b) const {
    return (a & keeps_a_) ^ (b & (adds_b_ ^ (a & adds_product_)));
  }

 private:
  std::uint64_t keeps_a_;
  std::uint64_t adds_b_;
  std::uint64_t adds_product_;
};

inline void combine_words(Operation operation, std::uint64_t* a, const std::uint64_t* b,
                          std::size_t words) noexcept {
  using Ops = VectorOps;
  const Combiner combine(operation);
  std::size_t at = 0;
#pragma GCC unroll 4
  for (; at + Ops::kLanes <= words; at += Ops::kLanes) {
    hn::StoreU(combine(Ops::load(a + at), Ops::load(b + at)), Ops::Tag(), a + at);
  }
  for (; at < words; ++at) a[at] = combine(a[at], b[at]);
}

}  // namespace tilelife::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
