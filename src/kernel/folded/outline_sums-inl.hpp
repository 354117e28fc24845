// Counts in a diamond, a circle or a hexagon, by a running sum whose digits are vectors.
//
//         - . +          Going along the row adds the cells of the shape's right side, and takes
//       - . . . +        away those that its left side has passed. So the cost grows with the
//         - . +          radius, and not with the area.

#if defined(TILELIFE_OUTLINE_SUMS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILELIFE_OUTLINE_SUMS_INL
#undef TILELIFE_OUTLINE_SUMS_INL
#else
#define TILELIFE_OUTLINE_SUMS_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <cstdint>

#include "kernel/folded/counted_cells-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tilelife::detail::HWY_NAMESPACE {

/// The total has kDigits digits, of which the top ones may be unused.
template <std::int64_t kDigits>
class OutlineSummer {
 public:
  HWY_INLINE OutlineSummer(const Fold& fold, const WideSums& sums)
      : fold_(fold), sums_(sums), rows_(2 * sums.radius + 1) {}

  HWY_NOINLINE void run() const {
    const std::int64_t radius = sums_.radius;
    for (std::int64_t dy = sums_.follows_row_above ? radius : -radius; dy <= radius; ++dy) {
      mark_counted_cells(fold_, sums_, sums_.row + dy, marks(dy));
      extend_row(fold_, radius, marks(dy), 1);
    }
    move_along();
  }

 private:
  using Ops = VectorOps;
  using Vec = Ops::Vec;
  using Total = std::array<Vec, kDigits>;
  static constexpr std::int64_t kStep = Ops::kBytes;

  /// The rows within the radius are kept in a ring.
  [[nodiscard]] HWY_INLINE std::uint8_t* marks(std::int64_t dy) const {
    const std::int64_t slot = (sums_.row + dy + sums_.radius) % rows_;
    return sums_.scratch + (slot * (fold_.across.length + rows_) + sums_.radius + 1) * kStep;
  }

  /// Adds eight single digits, of which `term(i)` gives one.
  template <class Term>
  static HWY_INLINE void add_eight(Total& total, const Term& term) {
    const auto twos = [&](int i) HWY_ATTR {
      Vec carry = term(i);
      add_digit<false>(total[0], term(i + 1), carry);
      return carry;
    };
    const auto fours = [&](int i) HWY_ATTR {
      Vec carry = twos(i);
      add_digit<false>(total[1], twos(i + 2), carry);
      return carry;
    };
    Vec carry = fours(0);
    add_digit<false>(total[2], fours(4), carry);
#pragma GCC unroll 17
    for (std::int64_t i = 3; i < kDigits; ++i) {
      total[i] ^= carry;
      carry = Ops::and_not(total[i], carry);
    }
  }

  static HWY_INLINE void add_run(Total& total, const std::uint8_t* first, const std::uint8_t* end) {
    for (const std::uint8_t* at = first; at < end; at += 8 * kStep) {
      add_eight(total, [&](int j) HWY_ATTR {
        return j * kStep < end - at ? Ops::load(at + j * kStep) : Ops::broadcast(0);
      });
    }
  }

  HWY_NOINLINE HWY_FLATTEN void move_along() const {
    const Vec zero = Ops::broadcast(0);
    const Vec one = Ops::broadcast(~std::uint64_t{0});
    Total total;
    total.fill(zero);
    // Each row has the cell that leaves first, and the one that enters. Rows that only fill up a
    // group of four take away what they add.
    std::array<const std::uint8_t*, 2 * (2 * Rule::kMaxRadius + 4)> ends;
    const std::int64_t count = round_up(2 * rows_, 8);
    for (std::int64_t i = 2 * rows_; i < count; ++i) ends[i] = marks(0);
    for (std::int64_t i = 0; i < rows_; ++i) {
      const std::uint8_t* const row = marks(i - sums_.radius);
      ends[2 * i] = row + (sums_.outline[i][0] - 1) * kStep;
      ends[2 * i + 1] = row + sums_.outline[i][1] * kStep;
      add_run(total, ends[2 * i], ends[2 * i + 1]);
    }

    // A leaving cell is added as its inverse, which is one too many.
    Total surplus;
    for (std::int64_t i = 0; i < kDigits; ++i) surplus[i] = (count / 2 >> i & 1) != 0 ? one : zero;
    std::uint8_t* const out = sums_.out;
    const std::int64_t pitch = fold_.plane_pitch;
    const std::int64_t digits = sums_.digits;
    for (std::int64_t x = 0, end = fold_.across.length * kStep; x < end; x += kStep) {
      for (std::int64_t i = 0; i < count; i += 8) {
        add_eight(total, [&](int j) HWY_ATTR {
          return j % 2 == 0 ? Ops::load(ends[i + j] + x) ^ one : Ops::load(ends[i + j] + x);
        });
      }
      Vec borrow = zero;
#pragma GCC unroll 20
      for (std::int64_t i = 0; i < kDigits; ++i) {
        if (i >= 2) add_digit<true>(total[i], surplus[i], borrow);
        if (i < digits) Ops::store(total[i], out + i * pitch + x);
      }
    }
  }

  const Fold& fold_;
  WideSums sums_;
  std::int64_t rows_;
};

inline void sum_within_outlines(const Fold& fold, const WideSums& sums) noexcept {
  if (sums.digits <= 6) return OutlineSummer<6>(fold, sums).run();
  if (sums.digits <= 9) return OutlineSummer<9>(fold, sums).run();
  OutlineSummer<20>(fold, sums).run();
}

}  // namespace tilelife::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
