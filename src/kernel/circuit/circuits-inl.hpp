// The built-in circuits: Life's, and general ones for a rule that has not been compiled. Each bit
// of a vector is a cell of its own.
//
// Every circuit makes two output rows together, from four of its Rows, which fill_row() prepares.
// For the rules that count, that adds each row's three cells into two bits. Both output rows count
// the sums of the same two rows, so the gates that read only those are paid once.

#if defined(TILELIFE_CIRCUITS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILELIFE_CIRCUITS_INL
#undef TILELIFE_CIRCUITS_INL
#else
#define TILELIFE_CIRCUITS_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <cstddef>
#include <cstdint>

#include "kernel/kernel_rule.hpp"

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
struct PlainRow {
  Vec west;
  Vec cells;
  Vec east;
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

/// a ^ (b & c)
template <class Ops, class Vec>
HWY_INLINE Vec add_product(Vec a, Vec b, Vec c) {
  if constexpr (Ops::kHasTernary) {
    return Ops::template ternary<0x78>(a, b, c);
  } else {
    return a ^ (b & c);
  }
}

/// GCC keeps a struct on the stack if it is copied whole or declared const; hence this form.
template <class Ops, class Vec>
HWY_INLINE void fill_row(SummedRow<Vec>& row, Vec west, Vec cells, Vec east) {
  TwoBits<Vec> sum = add_bits<Ops>(west, east, cells);
  row.lo = sum.lo;
  row.hi = sum.hi;
  row.cells = cells;
}

template <class Ops, class Vec>
HWY_INLINE void fill_row(PlainRow<Vec>& row, Vec west, Vec cells, Vec east) {
  row.west = west;
  row.cells = cells;
  row.east = east;
}

/// B3/S23 in 7.5 three-input or 16 two-input gates a cell, the row sums included. The gates come
/// from a search and have no meaning one by one; the tests run them on every neighbourhood.
template <class Ops>
class LifeCircuit {
 public:
  using Vec = typename Ops::Vec;
  using Row = SummedRow<Vec>;
  struct Storage {};

  LifeCircuit(const KernelRule& /*rule*/, Storage& /*storage*/) {}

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

/// The bits of the nine cells' total, lowest first. The calls for two output rows share the gates
/// that read only a and b.
template <class Ops, class Vec>
HWY_INLINE std::array<Vec, 4> total_of(const SummedRow<Vec>& third, const SummedRow<Vec>& a,
                                       const SummedRow<Vec>& b) {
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

/// Evaluates a count_polynomial(), whose term i has the coefficient `coefficient(i)`.
template <class Ops, class Vec, class Coefficient>
HWY_INLINE Vec evaluate_count(const std::array<Vec, 4>& total, const Coefficient& coefficient) {
  const auto pair = [&](std::size_t first) HWY_ATTR {
    return add_product<Ops>(coefficient(first), total[0], coefficient(first + 1));
  };
  const Vec from_0 = add_product<Ops>(pair(0), total[1], pair(2));
  const Vec from_4 = add_product<Ops>(pair(4), total[1], pair(6));
  return add_product<Ops>(add_product<Ops>(from_0, total[2], from_4), total[3], pair(8));
}

/// Any B/S rule, in 18.5 three-input or 36 two-input gates a cell.
///
/// Each coefficient of its polynomial is 0, 1, the cell or its opposite. Those four wait in memory
/// and the rule is ten pointers to them, so choosing among them costs loads instead of gates.
template <class Ops>
class TotalisticCircuit {
 public:
  using Vec = typename Ops::Vec;
  using Row = SummedRow<Vec>;

  /// Indexed by the value for a dead cell, plus twice that for a live one. It is kept apart from
  /// the circuit so that the compiler can hold the pointers in registers.
  using Storage = std::array<Vec, 4>;

  TotalisticCircuit(const KernelRule& rule, Storage& values) : values_(values) {
    values[0] = Ops::broadcast(0);
    values[3] = Ops::broadcast(~std::uint64_t{0});
    const unsigned if_dead = count_polynomial(rule.counts, false);
    const unsigned if_alive = count_polynomial(rule.counts, true);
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
  [[nodiscard]] HWY_INLINE Vec next(const Row& third, const Row& a, const Row& b, Vec cells) const {
    values_[2] = cells;
    values_[1] = cells ^ Ops::broadcast(~std::uint64_t{0});
    return evaluate_count<Ops>(total_of<Ops>(third, a, b),
                               [this](std::size_t i) HWY_ATTR { return *coefficients_[i]; });
  }

  Storage& values_;
  std::array<const Vec*, kCountTerms> coefficients_;
};

/// A different B/S rule in each bit position.
template <class Ops>
class BitwiseRulesCircuit {
 public:
  using Vec = typename Ops::Vec;
  using Row = SummedRow<Vec>;
  struct Storage {};

  BitwiseRulesCircuit(const BitwiseRules& rules, Storage& /*storage*/) : rules_(rules) {}

  HWY_INLINE RowPair<Vec> operator()(const Row& above, const Row& a, const Row& b,
                                     const Row& below) const {
    return {next(above, a, b, a.cells), next(below, a, b, b.cells)};
  }

 private:
  [[nodiscard]] HWY_INLINE Vec next(const Row& third, const Row& a, const Row& b, Vec cells) const {
    return evaluate_count<Ops>(total_of<Ops>(third, a, b), [&](std::size_t i) HWY_ATTR {
      return add_product<Ops>(Ops::load(rules_.if_dead[i].data()), cells,
                              Ops::load(rules_.change_if_alive[i].data()));
    });
  }

  const BitwiseRules& rules_;
};

/// Any rule at all, as the polynomial in KernelRule: 127 three-input gates a cell, 31 over the
/// hexagonal neighbourhood and 7 over von Neumann's, or twice as many with two inputs.
///
/// As above, the coefficients are loads. There are sixteen functions of a cell and the one to its
/// north, and each call first writes them all out.
template <class Ops>
class TableCircuit {
 public:
  using Vec = typename Ops::Vec;
  using Row = PlainRow<Vec>;

  /// Indexed by the function's truth table.
  using Storage = std::array<RowPair<Vec>, 16>;

  TableCircuit(const KernelRule& rule, Storage& functions) : rule_(rule), functions_(functions) {}

  /// Out of line, so that all the kernels share one copy.
  HWY_NOINLINE RowPair<Vec> operator()(const Row& above, const Row& a, const Row& b,
                                       const Row& below) const {
    write_functions<&RowPair<Vec>::upper>(a.cells, above.cells);
    write_functions<&RowPair<Vec>::lower>(b.cells, a.cells);
    const Variables variables{{{a.west, b.west},
                               {a.east, b.east},
                               {b.cells, below.cells},
                               {above.west, a.west},
                               {b.east, below.east}}};
    const std::uint8_t* const first = rule_.coefficients.data();
    if (rule_.terms == 8) return polynomial<3>(first, variables);

    // The last two variables take a loop, in place of four times as much code.
    const Vec ones = Ops::broadcast(~std::uint64_t{0});
    const std::array<RowPair<Vec>, 4> factors{{{ones, ones},
                                               {above.east, a.east},
                                               {b.west, below.west},
                                               {above.east & b.west, a.east & below.west}}};
    RowPair<Vec> sum{Ops::broadcast(0), Ops::broadcast(0)};
#pragma GCC unroll 1
    for (std::size_t i = 0; 32 * i < rule_.terms; ++i) {
      sum = add_products(sum, factors[i], polynomial<5>(first + 32 * i, variables));
    }
    return sum;
  }

 private:
  using Variables = std::array<RowPair<Vec>, 5>;

  template <Vec RowPair<Vec>::*kRow>
  HWY_INLINE void write_functions(Vec centre, Vec north) const {
    const Vec ones = Ops::broadcast(~std::uint64_t{0});
    const std::array<Vec, 8> first_half{
        Ops::broadcast(0), (centre | north) ^ ones,     Ops::and_not(north, centre),
        north ^ ones,      Ops::and_not(centre, north), centre ^ ones,
        centre ^ north,    (centre & north) ^ ones};
#pragma GCC unroll 8
    for (std::size_t i = 0; i < 8; ++i) {
      functions_[i].*kRow = first_half[i];
      functions_[15 - i].*kRow = first_half[i] ^ ones;
    }
  }

  static HWY_INLINE RowPair<Vec> add_products(const RowPair<Vec>& a, const RowPair<Vec>& b,
                                              const RowPair<Vec>& c) {
    return {add_product<Ops>(a.upper, b.upper, c.upper),
            add_product<Ops>(a.lower, b.lower, c.lower)};
  }

  /// The polynomial in the first kCount variables that has these coefficients.
  template <std::size_t kCount>
  HWY_INLINE RowPair<Vec> polynomial(const std::uint8_t* coefficients,
                                     const Variables& variables) const {
    if constexpr (kCount == 0) {
      // A coefficient is 16 times its index, so that an addressing mode can do the rest.
      const auto* const pair = reinterpret_cast<const std::uint8_t*>(functions_.data()) +
                               *coefficients * (sizeof(RowPair<Vec>) / 16);
      return {Ops::load(pair), Ops::load(pair + sizeof(Vec))};
    } else {
      constexpr std::size_t kHalf = std::size_t{1} << (kCount - 1);
      return add_products(polynomial<kCount - 1>(coefficients, variables), variables[kCount - 1],
                          polynomial<kCount - 1>(coefficients + kHalf, variables));
    }
  }

  const KernelRule& rule_;
  Storage& functions_;
};

/// Returns `body.operator()<Circuit>()` for the cheapest built-in circuit that can run the rule.
template <class Ops, class Body>
HWY_INLINE auto with_circuit(const KernelRule& rule, const Body& body) {
  if (rule.kind == KernelRule::Kind::life) return body.template operator()<LifeCircuit<Ops>>();
  if (rule.kind == KernelRule::Kind::table) return body.template operator()<TableCircuit<Ops>>();
  return body.template operator()<TotalisticCircuit<Ops>>();
}

/// Stands in for a built-in circuit, for a rule that has machine code.
struct CompiledCircuit {
  struct Storage {};

  CompiledCircuit(const KernelRule& rule, Storage& /*storage*/) : walks(*rule.walks) {}

  const Walks& walks;
};

/// As with_circuit, but the rule's own machine code comes first.
template <class Ops, class Body>
HWY_INLINE auto with_any_circuit(const KernelRule& rule, const Body& body) {
  if (rule.walks_for(Ops::kLanes) != nullptr) return body.template operator()<CompiledCircuit>();
  return with_circuit<Ops>(rule, body);
}

}  // namespace tilelife::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
