// Rules as logic circuits. Each bit of a vector is a cell of its own.
//
// First each row's three cells are added into two bits. Then two output rows are made together:
// both count the sums of those same two rows, so the gates that read only them are paid once.

#if defined(TILELIFE_CIRCUITS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILELIFE_CIRCUITS_INL
#undef TILELIFE_CIRCUITS_INL
#else
#define TILELIFE_CIRCUITS_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <cstddef>

#include "core/totalistic.hpp"

HWY_BEFORE_NAMESPACE();
namespace tilelife::detail::HWY_NAMESPACE {

/// A number from 0 to 3.
template <class Vec>
struct TwoBits {
  Vec lo;
  Vec hi;
};

/// Cells, and for each the sum of itself and its two side neighbours.
template <class Vec>
struct SummedRow {
  Vec lo;
  Vec hi;
  Vec cells;
};

template <class Vec>
struct RowPair {
  Vec upper;
  Vec lower;
};

// AVX-512 overwrites a gate's first input, so that is where a value goes for its last use. With
// the inputs in any other order there is a register move for every gate, and the core's front end
// cannot keep its logic units busy.

template <class Ops, class Vec>
HWY_INLINE TwoBits<Vec> add_bits(Vec a, Vec b, Vec c) {
  if constexpr (Ops::kHasTernary) {
    Vec lo = Ops::template ternary<0x96>(a, b, c);
    return {lo, Ops::template ternary<0xB2>(b, lo, c)};  // b where b = c, and otherwise not lo.
  } else {
    const Vec odd = b ^ c;
    return {a ^ odd, (b & c) | (a & odd)};
  }
}

/// GCC keeps a struct on the stack if it is copied whole or declared const; hence this form.
template <class Ops, class Vec>
HWY_INLINE void sum_row(SummedRow<Vec>& row, Vec cells, Vec first, Vec second, Vec third) {
  TwoBits<Vec> sum = add_bits<Ops>(first, second, third);
  row.lo = sum.lo;
  row.hi = sum.hi;
  row.cells = cells;
}

/// B3/S23 in 7.5 three-input or 16 two-input gates a cell, the row sums included. The gates come
/// from a search and have no meaning one by one; the tests run them on every neighbourhood.
template <class Ops>
class LifeCircuit {
 public:
  using Vec = typename Ops::Vec;
  using Row = SummedRow<Vec>;
  struct Storage {};

  LifeCircuit(Totalistic /*rule*/, Storage& /*storage*/) {}

  /// The next generation of rows a and b.
  HWY_INLINE RowPair<Vec> operator()(const Row& above, const Row& a, const Row& b,
                                     const Row& below) const {
    if constexpr (Ops::kHasTernary) {
      const Vec p = gate<0x17>(a.hi, b.hi, b.lo);
      const Vec q = gate<0x2B>(a.hi, b.hi, b.lo);
      const Vec r = gate<0x7E>(q, b.lo, a.lo);

      const Vec upper_v = gate<0x69>(above.lo, b.lo, a.lo);
      const Vec upper_s = gate<0x8B>(above.lo, r, q);
      const Vec upper_t = gate<0x86>(above.hi, p, upper_s);

      // The same three, but the row below lives on and the shared values do not.
      const Vec lower_v = gate<0x69>(a.lo, b.lo, below.lo);
      const Vec lower_s = gate<0xC5>(r, q, below.lo);
      const Vec lower_t = gate<0x94>(p, lower_s, below.hi);
      return {gate<0xB0>(upper_t, upper_v, a.cells), gate<0xB0>(lower_t, lower_v, b.cells)};
    } else {
      const Vec p = a.lo ^ b.lo;
      const Vec q = a.hi ^ b.hi;
      const Vec r = a.hi & b.hi;
      const Vec s = q ^ a.lo;
      const auto next = [&](const Row& third, Vec cells) HWY_ATTR {
        const Vec t = third.lo ^ b.lo;
        const Vec v = q ^ third.hi;
        return Ops::and_not((p | t) ^ v, (a.lo ^ t) | cells) & (r ^ (s | v));
      };
      return {next(above, a.cells), next(below, b.cells)};
    }
  }

 private:
  template <int kTable>
  static HWY_INLINE Vec gate(Vec a, Vec b, Vec c) {
    return Ops::template ternary<kTable>(a, b, c);
  }
};

/// Any B/S rule, in 18.5 three-input or 36 two-input gates a cell.
///
/// The next state is a polynomial, over XOR and AND, in the four bits of the nine cells' total.
/// Each of its ten coefficients is 0, 1, the cell or its opposite. Those four wait in memory and
/// the rule is ten pointers to them, so choosing among them costs loads instead of gates.
template <class Ops>
class TotalisticCircuit {
 public:
  using Vec = typename Ops::Vec;
  using Row = SummedRow<Vec>;

  /// Indexed by the value for a dead cell, plus twice that for a live one. It is kept apart from
  /// the circuit so that the compiler can hold the pointers in registers.
  using Storage = std::array<Vec, 4>;

  TotalisticCircuit(Totalistic rule, Storage& values) : values_(values) {
    values[0] = Ops::broadcast(0);
    values[3] = Ops::broadcast(~std::uint64_t{0});
    const unsigned if_dead = coefficients_of(rule.birth);
    const unsigned if_alive = coefficients_of(rule.survival << 1);  // The cell counts itself.
#pragma GCC unroll 10
    for (std::size_t i = 0; i < coefficients_.size(); ++i) {
      coefficients_[i] = &values[(if_dead >> i & 1U) + 2 * (if_alive >> i & 1U)];
    }
  }

  HWY_INLINE RowPair<Vec> operator()(const Row& above, const Row& a, const Row& b,
                                     const Row& below) const {
    return {next(above, a, b, a.cells), next(below, a, b, b.cells)};
  }

 private:
  /// The Moebius transform: from a truth table to the coefficient of each product of its inputs.
  static constexpr unsigned coefficients_of(unsigned table) {
    table ^= (table & 0x5555) << 1;
    table ^= (table & 0x3333) << 2;
    table ^= (table & 0x0F0F) << 4;
    return table ^ (table & 0x00FF) << 8;
  }

  /// a ^ (b & c)
  static HWY_INLINE Vec add_product(Vec a, Vec b, Vec c) {
    if constexpr (Ops::kHasTernary) {
      return Ops::template ternary<0x78>(a, b, c);
    } else {
      return a ^ (b & c);
    }
  }

  /// The bits of the total, lowest first. The two calls share the gates that read only a and b.
  static HWY_INLINE std::array<Vec, 4> total_of(const Row& third, const Row& a, const Row& b) {
    if constexpr (Ops::kHasTernary) {
      const Vec carry = Ops::template ternary<0xE8>(third.lo, a.lo, b.lo);
      const Vec fours = Ops::template ternary<0xE8>(third.hi, a.hi, b.hi);
      const Vec twos = Ops::template ternary<0x96>(third.hi, carry, a.hi ^ b.hi);
      return {Ops::template ternary<0x96>(third.lo, a.lo, b.lo), twos,
              Ops::template ternary<0xB4>(fours, carry, twos),   // fours ^ (carry & ~twos)
              Ops::template ternary<0x40>(carry, fours, twos)};  // fours & carry & ~twos
    } else {
      TwoBits<Vec> low = add_bits<Ops>(third.lo, a.lo, b.lo);
      TwoBits<Vec> high = add_bits<Ops>(third.hi, a.hi, b.hi);
      const Vec carry = low.hi & high.lo;
      return {low.lo, low.hi ^ high.lo, high.hi ^ carry, high.hi & carry};
    }
  }

  [[nodiscard]] HWY_INLINE Vec next(const Row& third, const Row& a, const Row& b, Vec cells) const {
    values_[2] = cells;
    values_[1] = cells ^ Ops::broadcast(~std::uint64_t{0});
    auto [ones, twos, fours, eights] = total_of(third, a, b);
    const Vec from_0 = add_product(pair(0, ones), twos, pair(2, ones));
    const Vec from_4 = add_product(pair(4, ones), twos, pair(6, ones));
    return add_product(add_product(from_0, fours, from_4), eights, pair(8, ones));
  }

  [[nodiscard]] HWY_INLINE Vec pair(std::size_t first, Vec ones) const {
    return add_product(*coefficients_[first], ones, *coefficients_[first + 1]);
  }

  Storage& values_;
  std::array<const Vec*, 10> coefficients_;
};

}  // namespace tilelife::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
