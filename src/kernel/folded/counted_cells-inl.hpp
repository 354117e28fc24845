// What the counts beyond radius 1 share: the cells that count, also in the patches around.

#if defined(TILELIFE_COUNTED_CELLS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILELIFE_COUNTED_CELLS_INL
#undef TILELIFE_COUNTED_CELLS_INL
#else
#define TILELIFE_COUNTED_CELLS_INL
#endif

#include <hwy/highway.h>

#include <cstdint>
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

HWY_INLINE VectorOps::Vec has_counted_state(const Fold& fold, const WideSums& sums,
                                            const std::uint8_t* cells) {
  auto any = VectorOps::broadcast(0);
  for (const unsigned state : sums.states) {
    auto all = VectorOps::broadcast(~std::uint64_t{0});
    for (std::int64_t plane = 0; plane < fold.planes; ++plane) {
      const auto digit = VectorOps::load(cells + plane * fold.plane_pitch);
      all = (state >> plane & 1) != 0 ? all & digit : VectorOps::and_not(digit, all);
    }
    any |= all;
  }
  return any;
}

/// Writes the cells that count in stored row y, which may lie in the patches above or below.
HWY_NOINLINE inline void mark_counted_cells(const Fold& fold, const WideSums& sums, std::int64_t y,
                                            std::uint8_t* marks) {
  constexpr std::int64_t kStep = VectorOps::kBytes;
  const std::int64_t rows = fold.down.length;
  const bool is_stored = y >= 0 && y < rows - 1;
  const HopVectors<VectorOps> hop(y < 0 ? fold.north : fold.south);
  const auto is_tall = VectorOps::load(fold.tall.data());
  const auto mark_all = [&](const auto& is_counted) HWY_ATTR {
    const std::int64_t pitch = fold.pitch;
    const std::uint8_t* cells = sums.cells;
    for (std::int64_t x = 0, end = fold.across.length * kStep; x < end;
         x += kStep, cells += kStep) {
      const auto at = [&](std::int64_t row) HWY_ATTR { return is_counted(cells + row * pitch); };
      VectorOps::store(is_stored ? at(y) : seen_along(y, rows, is_tall, hop, at), marks + x);
    }
  };
  if (fold.planes == 1 && !sums.states.empty()) {
    mark_all([](const std::uint8_t* cells) HWY_ATTR { return VectorOps::load(cells); });
  } else {
    mark_all([&](const std::uint8_t* cells)
                 HWY_ATTR { return has_counted_state(fold, sums, cells); });
  }
}

/// Continues a row of numbers for `radius` places into the patches on each side.
HWY_INLINE void extend_row(const Fold& fold, std::int64_t radius, std::uint8_t* row,
                           std::int64_t digits) {
  constexpr std::int64_t kStep = VectorOps::kBytes;
  const std::int64_t length = fold.across.length;
  const auto is_wide = VectorOps::load(fold.wide.data());
  const auto extend = [=](const Hop& side, std::int64_t first, std::int64_t end) HWY_ATTR {
    const HopVectors<VectorOps> hop(side);
    for (std::int64_t x = first; x < end; ++x) {
      for (std::uint8_t* at = row; at < row + digits * kStep; at += kStep) {
        const auto digit = [&](std::int64_t i)
                               HWY_ATTR { return VectorOps::load(at + i * digits * kStep); };
        VectorOps::store(seen_along(x, length, is_wide, hop, digit), at + x * digits * kStep);
      }
    }
  };
  extend(fold.west, -radius, 0);
  extend(fold.east, length - 1, length + radius);
}

/// Unlike add_bits(), this finds the carry without waiting for the sum.
template <bool kSubtracts>
HWY_INLINE void add_digit(VectorOps::Vec& sum, VectorOps::Vec term, VectorOps::Vec& carry) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  const auto old = std::exchange(sum, VectorOps::ternary<0x96>(sum, term, carry));
  constexpr int kCarry = kSubtracts ? 0xB2 : 0xE8;
  carry = VectorOps::ternary<kCarry>(carry, old, term);
#else
  const auto odd = sum ^ term;
  const auto made = kSubtracts ? VectorOps::and_not(sum, term) : sum & term;
  sum = odd ^ carry;
  carry = made | (kSubtracts ? VectorOps::and_not(odd, carry) : odd & carry);
#endif
}

}  // namespace tilelife::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
