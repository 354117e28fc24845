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

#include <array>
#include <cstdint>
#include <cstring>

#include "kernel/folded/counted_cells-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tilelife::detail::HWY_NAMESPACE {

/// With kDigits 0, the number of a column's digits is known only at run time.
template <std::int64_t kDigits>
class SquareSummer {
 public:
  HWY_INLINE SquareSummer(const Fold& fold, const WideSums& sums)
      : fold_(fold),
        sums_(sums),
        length_(fold.across.length),
        digits_(WideSums::column_digits(sums.radius)),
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
    extend_row(fold_, radius, columns_, digits());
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
  [[nodiscard]] HWY_INLINE const std::uint8_t* counted_cells(std::int64_t y,
                                                             std::int64_t scratch) const {
    if (y >= 0 && y < fold_.down.length - 1 && fold_.planes == 1 && !sums_.states.empty())
      return sums_.cells + y * fold_.pitch;
    std::uint8_t* const marks = marks_ + scratch * length_ * kStep;
    mark_counted_cells(fold_, sums_, y, marks);
    return marks;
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

  const Fold& fold_;
  WideSums sums_;
  std::int64_t length_;
  std::int64_t digits_;
  std::uint8_t* marks_;
  std::uint8_t* columns_;
};

/// The usual radii keep their totals in registers.
inline void sum_squares(const Fold& fold, const WideSums& sums) noexcept {
  switch (WideSums::column_digits(sums.radius)) {
    case 3: return SquareSummer<3>(fold, sums).run();
    case 4: return SquareSummer<4>(fold, sums).run();
    case 5: return SquareSummer<5>(fold, sums).run();
    default: return SquareSummer<0>(fold, sums).run();
  }
}

}  // namespace tilelife::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
