// Counting and finding cells where they are stored.

#if defined(TILELIFE_MEASURE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILELIFE_MEASURE_INL
#undef TILELIFE_MEASURE_INL
#else
#define TILELIFE_MEASURE_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <utility>

#include "kernel/circuit/circuits-inl.hpp"
#include "kernel/folded/transpose-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tilelife::detail::HWY_NAMESPACE {

/// Where there is no instruction for it, Highway's own count of wide lanes takes twice as long.
HWY_INLINE VectorOps::Vec count_in_lanes(VectorOps::Vec bits) {
#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_AVX3_DL
  return hn::PopulationCount(bits);
#else
  return hn::SumsOf8(hn::PopulationCount(hn::BitCast(hn::ScalableTag<std::uint8_t>(), bits)));
#endif
}

/// Passes on the cells of `part` in which two boards differ, without the ghosts that short patches
/// keep among them. `take_four` gets as many vectors as it can, and `take` gets the rest.
template <class TakeFour, class Take>
HWY_INLINE void for_each_vector(const Fold& fold, const std::uint8_t* a, const std::uint8_t* b,
                                const Rect& part, const TakeFour& take_four, const Take& take) {
  using Ops = VectorOps;
  constexpr std::int64_t kStep = Ops::kBytes;
  const std::int64_t whole = std::min(part.right, fold.across.length - 1);
  const auto run = [&](const auto& at) HWY_ATTR {
    const auto run_rows = [&](std::int64_t top, std::int64_t bottom, const auto& cells) HWY_ATTR {
      for (std::int64_t y = top; y < bottom; ++y) {
        std::int64_t x = (y - part.top) * fold.pitch + part.left * kStep;
        const std::int64_t end = (y - part.top) * fold.pitch + whole * kStep;
        for (; x + 4 * kStep <= end; x += 4 * kStep) {
          take_four(cells(x), cells(x + kStep), cells(x + 2 * kStep), cells(x + 3 * kStep));
        }
        for (; x < end; x += kStep) take(cells(x));
        if (whole != part.right) take(cells(x) & Ops::load(fold.wide.data()));
      }
    };
    const std::int64_t last = std::min(part.bottom, fold.down.length - 1);
    run_rows(part.top, last, at);
    run_rows(std::max(last, part.top), part.bottom,
             [&](std::int64_t x) HWY_ATTR { return at(x) & Ops::load(fold.tall.data()); });
  };
  if (fold.planes > 1) {
    return run([&, pitch = fold.plane_pitch, end = fold.pitch](std::int64_t x) HWY_ATTR {
      Ops::Vec any = Ops::broadcast(0);
      for (std::int64_t at = x; at != x + end; at += pitch) {
        any |= b != nullptr ? Ops::load(a + at) ^ Ops::load(b + at) : Ops::load(a + at);
      }
      return any;
    });
  }
  if (b == nullptr) return run([&](std::int64_t x) HWY_ATTR { return Ops::pin(Ops::load(a + x)); });
  run([&](std::int64_t x) HWY_ATTR { return Ops::load(a + x) ^ Ops::load(b + x); });
}

/// Harley and Seal's method: full adders reduce four vectors to one, and only that one is counted.
inline std::uint64_t count_cells(const Fold& fold, const std::uint8_t* a, const std::uint8_t* b,
                                 const Rect& part) noexcept {
  using Ops = VectorOps;
  using Vec = Ops::Vec;
  const Vec first_board = Ops::load(fold.first_board.data());
  const auto count = [&](Vec bits) HWY_ATTR { return count_in_lanes(bits & first_board); };
  const auto carry_of = [](Vec& sum, Vec first, Vec second) HWY_ATTR {
    TwoBits<Vec> total = add_bits<Ops>(sum, first, second);
    sum = total.lo;
    return total.hi;
  };
  Vec ones = Ops::broadcast(0);
  Vec twos = ones;
  Vec fours_counted = ones;
  Vec counted = ones;
  for_each_vector(
      fold, a, b, part,
      [&](Vec p, Vec q, Vec r, Vec s) HWY_ATTR {
        const Vec first = carry_of(ones, p, q);
        fours_counted += count(carry_of(twos, first, carry_of(ones, r, s)));
      },
      [&](Vec cells) HWY_ATTR { counted += count(cells); });
  counted += Ops::shift_left<2>(fours_counted) + Ops::shift_left<1>(count(twos)) + count(ones);
  return hn::GetLane(hn::SumOfLanes(Ops::Tag(), counted));
}

inline PatchBits find_cells(const Fold& fold, const std::uint8_t* a, const std::uint8_t* b,
                            const Rect& part) noexcept {
  using Vec = VectorOps::Vec;
  Vec found = VectorOps::broadcast(0);
  for_each_vector(
      fold, a, b, part, [&](Vec p, Vec q, Vec r, Vec s) HWY_ATTR { found |= (p | q) | (r | s); },
      [&](Vec cells) HWY_ATTR { found |= cells; });
  PatchBits patches{};
  hn::StoreU(found, VectorOps::Tag(), patches.data());
  return patches;
}

/// Adds the vectors up in a binary counter with a vector for each digit. Transposed, its digits are
/// each patch's count.
inline void count_patches(const Fold& fold, const std::uint8_t* a, const std::uint8_t* b,
                          const Rect& part, std::uint64_t* counts) noexcept {
  using Ops = VectorOps;
  using Vec = Ops::Vec;
  // A carry waits at its digit until a second one comes, so a full adder can take both.
  std::array<Vec, 64> digits;
  std::array<Vec, 64> waiting;
  const auto vectors = static_cast<std::uint64_t>(part.width() * part.height());
  const int length = 64 - std::countl_zero(vectors + 3);
  std::fill_n(digits.begin(), length, Ops::broadcast(0));
  std::uint64_t added = 0;
  // Groups of four vectors have two digits of their own, which stay in registers.
  Vec ones = Ops::broadcast(0);
  Vec twos = ones;
  const auto add = [&](Vec carry, int digit) HWY_ATTR {
    const std::uint64_t before = std::exchange(added, added + (std::uint64_t{1} << digit));
    for (; (before >> digit & 1) != 0; ++digit) {
      TwoBits<Vec> sum = add_bits<Ops>(digits[digit], waiting[digit], carry);
      digits[digit] = sum.lo;
      carry = sum.hi;
    }
    waiting[digit] = carry;
  };
  for_each_vector(
      fold, a, b, part,
      [&](Vec p, Vec q, Vec r, Vec s) HWY_ATTR {
        TwoBits<Vec> first = add_bits<Ops>(ones, p, q);
        TwoBits<Vec> second = add_bits<Ops>(first.lo, r, s);
        TwoBits<Vec> carries = add_bits<Ops>(twos, first.hi, second.hi);
        ones = second.lo;
        twos = carries.lo;
        add(carries.hi, 2);
      },
      [&](Vec one) HWY_ATTR { add(one, 0); });
  add(ones, 0);
  add(twos, 1);

  Vec carry = Ops::broadcast(0);
  for (int digit = 0; digit < length; ++digit) {
    const Vec left_over = (added >> digit & 1) != 0 ? waiting[digit] : Ops::broadcast(0);
    TwoBits<Vec> sum = add_bits<Ops>(digits[digit], left_over, carry);
    digits[digit] = sum.lo;
    carry = sum.hi;
  }
  vectors_to_words(reinterpret_cast<const std::uint8_t*>(digits.data()), length, counts);
}

}  // namespace tilelife::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
