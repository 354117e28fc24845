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
struct SummedRow : TwoBits<Vec> {
  Vec cells;
};

template <class Vec>
struct RowPair {
  Vec upper;
  Vec lower;
};

template <class Ops, class Vec>
HWY_INLINE TwoBits<Vec> add_bits(Vec a, Vec b, Vec c) {
  if constexpr (Ops::kHasTernary) {
    return {Ops::template ternary<0x96>(a, b, c), Ops::template ternary<0xE8>(a, b, c)};
  } else {
    const Vec odd = b ^ c;
    return {a ^ odd, (b & c) | (a & odd)};
  }
}

template <class Ops, class Vec>
HWY_INLINE SummedRow<Vec> sum_row(Vec west, Vec cells, Vec east) {
  return {add_bits<Ops>(west, cells, east), cells};
}

/// Two columns side by side. With two-input gates they share the half-sum of their common cells.
template <class Ops, class Vec>
HWY_INLINE std::array<SummedRow<Vec>, 2> sum_rows(Vec west, Vec left, Vec right, Vec east) {
  return {{{add_bits<Ops>(west, left, right), left}, {add_bits<Ops>(east, left, right), right}}};
}

/// B3/S23 in 7.5 three-input or 16 two-input gates a cell, the row sums included. The gates come
/// from a search and have no meaning one by one; the tests run them on every neighbourhood.
template <class Ops>
class LifeCircuit {
 public:
  using Vec = typename Ops::Vec;
  using Row = SummedRow<Vec>;

  explicit LifeCircuit(Totalistic /*rule*/) {}

  /// The next generation of rows a and b.
  HWY_INLINE RowPair<Vec> operator()(const Row& above, const Row& a, const Row& b,
                                     const Row& below) const {
    return {next(above, a, b, a.cells), next(below, a, b, b.cells)};
  }

 private:
  // The compiler merges the two calls' first gates, which do not read u or cells.
  static HWY_INLINE Vec next(const Row& u, const Row& a, const Row& b, Vec cells) {
    if constexpr (Ops::kHasTernary) {
      const Vec p = Ops::template ternary<0x17>(b.hi, b.lo, a.hi);
      const Vec q = Ops::template ternary<0x4D>(b.hi, b.lo, a.hi);
      const Vec r = Ops::template ternary<0x7E>(q, b.lo, a.lo);

      const Vec s = Ops::template ternary<0xC5>(r, q, u.lo);
      const Vec t = Ops::template ternary<0x94>(p, s, u.hi);
      const Vec v = Ops::template ternary<0x69>(u.lo, b.lo, a.lo);
      return Ops::template ternary<0xB0>(t, v, cells);
    } else {
      const Vec p = a.lo ^ b.lo;
      const Vec q = a.hi ^ b.hi;
      const Vec r = a.hi & b.hi;
      const Vec s = q ^ a.lo;

      const Vec t = u.lo ^ b.lo;
      const Vec v = q ^ u.hi;
      return Ops::and_not((p | t) ^ v, (a.lo ^ t) | cells) & (r ^ (s | v));
    }
  }
};

/// Any B/S rule: adds up the nine cells, and lets the total's bits pick among ten outcomes.
///
/// For a given total the outcome is one of 0, 1, the cell, or its opposite. Those four wait in
/// memory and the rule is ten pointers to them, so applying it costs loads instead of gates.
template <class Ops>
class TotalisticCircuit {
 public:
  using Vec = typename Ops::Vec;
  using Row = SummedRow<Vec>;

  explicit TotalisticCircuit(Totalistic rule) {
    choices_[kDead] = Ops::broadcast(0);
    choices_[kAlive] = Ops::broadcast(~std::uint64_t{0});
    for (std::size_t total = 0; total < outcomes_.size(); ++total) {
      const unsigned if_dead = rule.birth >> total & 1U;
      const unsigned if_alive = rule.survival << 1 >> total & 1U;  // It counts itself.
      outcomes_[total] = &choices_[if_dead * kFlipped + if_alive * kKept];
    }
  }
  TotalisticCircuit(const TotalisticCircuit&) = delete;
  TotalisticCircuit& operator=(const TotalisticCircuit&) = delete;

  HWY_INLINE RowPair<Vec> operator()(const Row& above, const Row& a, const Row& b,
                                     const Row& below) {
    const Vec ones = a.lo ^ b.lo;
    const TwoBits<Vec> twos = add_bits<Ops>(a.lo & b.lo, a.hi, b.hi);
    return {next(above, ones, twos, a.cells), next(below, ones, twos, b.cells)};
  }

 private:
  enum : std::size_t { kDead, kFlipped, kKept, kAlive };

  HWY_INLINE Vec next(const Row& u, Vec ones, const TwoBits<Vec>& twos, Vec cells) {
    choices_[kKept] = cells;
    choices_[kFlipped] = cells ^ Ops::broadcast(~std::uint64_t{0});

    // total = odd + 2 * more.lo + 4 * (more.hi + twos.hi)
    const Vec odd = ones ^ u.lo;
    const TwoBits<Vec> more = add_bits<Ops>(ones & u.lo, twos.lo, u.hi);
    const Vec from_0 = Ops::select(more.lo, outcome(2, odd), outcome(0, odd));
    const Vec from_4 = Ops::select(more.lo, outcome(6, odd), outcome(4, odd));
    const Vec from_8 = outcome(8, odd);
    return Ops::select(more.hi ^ twos.hi, from_4, Ops::select(twos.hi, from_8, from_0));
  }

  [[nodiscard]] HWY_INLINE Vec outcome(std::size_t even_total, Vec odd) const {
    return Ops::select(odd, *outcomes_[even_total + 1], *outcomes_[even_total]);
  }

  std::array<Vec, 4> choices_;
  std::array<const Vec*, 10> outcomes_;
};

/// Steps `count` rows, an even number, keeping the row sums in registers from pair to pair.
///
/// `columns` is one or two columns of vectors. read(i) sums input row i, write(i, c, v) stores
/// column c of output row i, which is input row i + 1, and advance() moves down two rows.
template <class Columns, class Circuit>
HWY_INLINE void walk_down(Columns columns, std::size_t count, Circuit& circuit) {
  auto above = columns.read(0);
  auto upper = columns.read(1);
  for (; count != 0; count -= 2) {
    const auto lower = columns.read(2);
    const auto below = columns.read(3);
#pragma GCC unroll 2
    for (std::size_t c = 0; c < above.size(); ++c) {
      const auto next = circuit(above[c], upper[c], lower[c], below[c]);
      columns.write(0, c, next.upper);
      columns.write(1, c, next.lower);
    }
    above = lower;
    upper = below;
    columns.advance();
  }
}

}  // namespace tilelife::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
