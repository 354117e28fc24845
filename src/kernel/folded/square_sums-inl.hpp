// Counts in a square of any radius, by running sums whose digits are vectors.
//
// Each column keeps the sum of the rows within the radius. Going down a row adds one row and takes
// one away, and going along the row does the same with the columns' sums.

#if defined(TILELIFE_SQUARE_SUMS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILELIFE_SQUARE_SUMS_INL
#undef TILELIFE_SQUARE_SUMS_INL
#else
#define TILELIFE_SQUARE_SUMS_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <utility>

#include "kernel/folded/step-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tilelife::detail::HWY_NAMESPACE {

/// Position i of a row or a column of patches, which may lie in the patches before or after.
/// `at(i)` gives one that is stored.
template <class At>
HWY_INLINE VectorOps::Vec seen_along(std::int64_t i, std::int64_t length, VectorOps::Vec is_full,
                                     const HopVectors<VectorOps>& hop, const At& at) {
  if (i < 0) return hop(VectorOps::select(is_full, at(length + i), at(length - 1 + i)));
  return VectorOps::select(is_full, i < length ? at(i) : hop(at(i - length)),
                           hop(at(i - length + 1)));
}

/// With kDigits 0, the number of a column's digits is known only at run time.
template <std::int64_t kDigits>
class SquareSummer {
 public:
  HWY_INLINE SquareSummer(const Fold& fold, const SquareSums& sums)
      : fold_(fold),
        sums_(sums),
        length_(fold.across.length),
        digits_(SquareSums::column_digits(sums.radius)),
        marks_(sums.scratch),
        columns_(marks_ + (2 * length_ + (sums.radius + 1) * digits_) * kStep) {}

  HWY_NOINLINE void run() const {
    const std::int64_t radius = sums_.radius;
    if (!sums_.follows_row_above) {
      std::memset(columns_, 0, static_cast<std::size_t>(length_ * digits() * kStep));
      std::memset(marks_, 0, static_cast<std::size_t>(length_ * kStep));
      for (std::int64_t y = -radius; y < radius; ++y)
        move_down(marks_, counted_cells(sums_.row + y, 1));
    }
    move_down(sums_.follows_row_above ? counted_cells(sums_.row - radius - 1, 0) : marks_,
              counted_cells(sums_.row + radius, 1));
    extend_columns();
    move_along();
  }

 private:
  using Ops = VectorOps;
  using Vec = Ops::Vec;
  static constexpr std::int64_t kStep = Ops::kBytes;

  [[nodiscard]] HWY_INLINE std::int64_t digits() const { return kDigits != 0 ? kDigits : digits_; }
  [[nodiscard]] HWY_INLINE std::uint8_t* column(std::int64_t x) const {
    return columns_ + x * digits() * kStep;
  }

  /// A row of the cells that count, which is in one of two rows of scratch unless it is stored.
  [[nodiscard]] HWY_NOINLINE const std::uint8_t* counted_cells(std::int64_t y,
                                                               std::int64_t scratch) const {
    const std::int64_t rows = fold_.down.length;
    const bool is_stored = y >= 0 && y < rows - 1;
    if (is_stored && fold_.planes == 1 && !sums_.states.empty())
      return sums_.cells + y * fold_.pitch;
    const HopVectors<Ops> hop(y < 0 ? fold_.north : fold_.south);
    const Vec is_tall = Ops::load(fold_.tall.data());
    std::uint8_t* const marks = marks_ + scratch * length_ * kStep;
    const auto mark_all = [&](const auto& is_counted) HWY_ATTR {
      const std::int64_t pitch = fold_.pitch;
      const std::uint8_t* cells = sums_.cells;
      for (std::int64_t x = 0, end = length_ * kStep; x < end; x += kStep, cells += kStep) {
        const auto at = [&](std::int64_t row) HWY_ATTR { return is_counted(cells + row * pitch); };
        Ops::store(is_stored ? at(y) : seen_along(y, rows, is_tall, hop, at), marks + x);
      }
    };
    if (fold_.planes == 1 && !sums_.states.empty()) {
      mark_all([](const std::uint8_t* cells) HWY_ATTR { return Ops::load(cells); });
    } else {
      mark_all([&](const std::uint8_t* cells) HWY_ATTR { return has_counted_state(cells); });
    }
    return marks;
  }

  HWY_INLINE Vec has_counted_state(const std::uint8_t* cells) const {
    Vec any = Ops::broadcast(0);
    for (const unsigned state : sums_.states) {
      Vec all = Ops::broadcast(~std::uint64_t{0});
      for (std::int64_t plane = 0; plane < fold_.planes; ++plane) {
        const Vec digit = Ops::load(cells + plane * fold_.plane_pitch);
        all = (state >> plane & 1) != 0 ? all & digit : Ops::and_not(digit, all);
      }
      any |= all;
    }
    return any;
  }

  HWY_NOINLINE void move_down(const std::uint8_t* leaving, const std::uint8_t* entering) const {
    const std::int64_t count = digits();
    std::uint8_t* digit = columns_;
    for (std::int64_t x = 0, end = length_ * kStep; x < end; x += kStep) {
      const Vec falls = Ops::load(leaving + x);
      Vec changes = falls ^ Ops::load(entering + x);
#pragma GCC unroll 8
      for (std::int64_t i = 0; i < count; ++i, digit += kStep) {
        const Vec old = Ops::pin(Ops::load(digit));
        Ops::store(old ^ changes, digit);
        changes &= old ^ falls;
      }
    }
  }

  HWY_INLINE void extend_columns() const {
    const Vec is_wide = Ops::load(fold_.wide.data());
    const auto extend = [&, *this](const Hop& side, std::int64_t first, std::int64_t end) HWY_ATTR {
      const HopVectors<Ops> hop(side);
      for (std::int64_t x = first; x < end; ++x) {
        for (std::int64_t at = 0; at < digits() * kStep; at += kStep) {
          const auto digit = [&](std::int64_t i) HWY_ATTR { return Ops::load(column(i) + at); };
          Ops::store(seen_along(x, length_, is_wide, hop, digit), column(x) + at);
        }
      }
    };
    extend(fold_.west, -sums_.radius, 0);
    extend(fold_.east, length_ - 1, length_ + sums_.radius);
  }

  // The column before the first of the square's is always zero.
  HWY_NOINLINE HWY_FLATTEN void move_along() const {
    constexpr std::int64_t kMostDigits = kDigits != 0 ? 2 * kDigits : 20;
    const std::int64_t count = digits();
    const std::int64_t radius = sums_.radius;
    const std::int64_t pitch = fold_.plane_pitch;
    const bool has_top_digit = sums_.digits == 2 * count;
    std::array<Vec, kMostDigits> total;
    total.fill(Ops::broadcast(0));
    const auto move = [&](const std::uint8_t* leaving, const std::uint8_t* entering, bool subtracts)
                          HWY_ATTR {
                            Vec borrow = Ops::broadcast(0);
                            Vec carry = borrow;
#pragma GCC unroll 16
                            for (std::int64_t i = 0; i < 2 * count; ++i) {
                              Vec change = i < count ? Ops::load(entering + i * kStep) : borrow;
                              if (i < count && subtracts)
                                add_digit<true>(change, Ops::load(leaving + i * kStep), borrow);
                              add_digit<false>(total[i], change, carry);
                            }
                          };
    for (std::int64_t x = -radius; x < radius; ++x) move(nullptr, column(x), false);
    const std::uint8_t* leaving = column(-radius - 1);
    const std::int64_t ahead = (2 * radius + 1) * count * kStep;
    for (std::uint8_t *out = sums_.out, *const end = out + length_ * kStep; out != end;
         out += kStep, leaving += count * kStep) {
      move(leaving, leaving + ahead, true);
#pragma GCC unroll 16
      for (std::int64_t i = 0; i < 2 * count - 1; ++i) Ops::store(total[i], out + i * pitch);
      if (has_top_digit) Ops::store(total[2 * count - 1], out + (2 * count - 1) * pitch);
    }
  }

  /// Unlike add_bits(), this finds the carry without waiting for the sum.
  template <bool kSubtracts>
  static HWY_INLINE void add_digit(Vec& sum, Vec term, Vec& carry) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
    const Vec old = std::exchange(sum, Ops::ternary<0x96>(sum, term, carry));
    carry = Ops::ternary < kSubtracts ? 0xB2 : 0xE8 > (carry, old, term);
#else
    const Vec odd = sum ^ term;
    const Vec made = kSubtracts ? Ops::and_not(sum, term) : sum & term;
    sum = odd ^ carry;
    carry = made | (kSubtracts ? Ops::and_not(odd, carry) : odd & carry);
#endif
  }

  const Fold& fold_;
  SquareSums sums_;
  std::int64_t length_;
  std::int64_t digits_;
  std::uint8_t* marks_;
  std::uint8_t* columns_;
};

/// The usual radii keep their totals in registers.
inline void sum_squares(const Fold& fold, const SquareSums& sums) noexcept {
  switch (SquareSums::column_digits(sums.radius)) {
    case 3: return SquareSummer<3>(fold, sums).run();
    case 4: return SquareSummer<4>(fold, sums).run();
    case 5: return SquareSummer<5>(fold, sums).run();
    default: return SquareSummer<0>(fold, sums).run();
  }
}

}  // namespace tilelife::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
