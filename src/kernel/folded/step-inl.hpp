// The one loop that steps packed boards, and the one place that fills their ghosts. Both work on
// any type like VectorOps; the tests supply a portable model of AVX-512.

#if defined(TILELIFE_STEP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILELIFE_STEP_INL
#undef TILELIFE_STEP_INL
#else
#define TILELIFE_STEP_INL
#endif

#include <hwy/highway.h>

#include <cstddef>
#include <cstdint>

#include "kernel/circuit/circuits-inl.hpp"
#include "kernel/circuit/walk-inl.hpp"
#include "kernel/folded/folded_kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace tilelife::detail::HWY_NAMESPACE {

template <class Ops, class Vec>
HWY_INLINE Vec hop(const Hop& way, Vec cells) {
  const Vec words = Ops::permute(cells, way.source.data());
  const Vec left = Ops::shift_left(words, Ops::load(way.left.data()));
  const Vec right = Ops::shift_right(words, Ops::load(way.right.data()));
  return add_product<Ops>(left & Ops::load(way.from_left.data()), right,
                          Ops::load(way.from_right.data()));
}

/// Fills the ghosts at both ends of a row or a column of vectors, which are `step` bytes apart.
template <class Ops>
HWY_INLINE void join_ends(std::uint8_t* first, std::uint8_t* last, std::int64_t step,
                          const PatchBits& full, const Hop& before, const Hop& after) {
  const auto is_full = Ops::load(full.data());
  const auto end = Ops::load(last);
  const auto starts = hop<Ops>(after, Ops::load(first));
  const auto ends = hop<Ops>(before, Ops::select(is_full, end, Ops::load(last - step)));
  Ops::store(ends, first - step);
  Ops::store(Ops::select(is_full, end, starts), last);
  Ops::store(starts, last + step);
}

template <class Ops>
void fill_sides(const Fold& fold, std::uint8_t* row, std::int64_t count) noexcept {
  const std::int64_t last = (fold.across.length - 1) * Ops::kBytes;
  for (; count != 0; --count, row += fold.pitch) {
    join_ends<Ops>(row, row + last, Ops::kBytes, fold.wide, fold.west, fold.east);
  }
}

template <class Ops>
void fill_seam(const Fold& HWY_RESTRICT fold, std::uint8_t* first_row,
               std::uint8_t* last_row) noexcept {
  constexpr std::int64_t kStep = Ops::kBytes;
  for (std::int64_t x = -kStep; x <= fold.across.length * kStep; x += kStep) {
    join_ends<Ops>(first_row + x, last_row + x, fold.pitch, fold.tall, fold.north, fold.south);
  }
}

/// A stored row, as walk_down's column.
template <class Ops>
struct StoredRow {
  const std::uint8_t* above;  // These three start at the west ghost.
  const std::uint8_t* cells;
  const std::uint8_t* below;
  std::uint8_t* out;

  template <class Row>
  HWY_INLINE void read(std::size_t i, Row& row) const {
    const std::size_t at = i * Ops::kBytes;
    fill_row<Ops>(row, Ops::pin(Ops::load(above + at)), Ops::pin(Ops::load(cells + at)),
                  Ops::pin(Ops::load(below + at)));
  }

  HWY_INLINE void write(const RowPair<typename Ops::Vec>& next) const {
    Ops::store(next.upper, out);
    Ops::store(next.lower, out + Ops::kBytes);
  }

  HWY_INLINE void advance() {
    above += 2 * Ops::kBytes;
    cells += 2 * Ops::kBytes;
    below += 2 * Ops::kBytes;
    out += 2 * Ops::kBytes;
  }
};

/// Applies the planes that come after the rule, to a row that is still in the level 1 cache.
template <class Ops>
HWY_INLINE void finish_row(const std::uint8_t* in, std::uint8_t* out, std::int64_t bytes,
                           const FlipPlanes* flips, const std::uint8_t* fixed) {
  if (flips != nullptr) {
    const FlipPlanes planes = *flips;
    for (std::int64_t x = 0; x < bytes; x += Ops::kBytes) {
      const auto old = Ops::load(in + x);
      const auto next = Ops::load(out + x);
      const auto if_dead = Ops::select(old, Ops::load(planes[1] + x), Ops::load(planes[0] + x));
      const auto if_alive = Ops::select(old, Ops::load(planes[3] + x), Ops::load(planes[2] + x));
      Ops::store(Ops::and_not(if_alive, next) | Ops::and_not(next, if_dead), out + x);
    }
  }
  if (fixed != nullptr) {
#pragma GCC unroll 4
    for (std::int64_t x = 0; x < bytes; x += Ops::kBytes) {
      Ops::store(Ops::select(Ops::load(fixed + x), Ops::load(in + x), Ops::load(out + x)), out + x);
    }
  }
}

template <class Ops, class Circuit, class Rules>
HWY_NOINLINE void step_rows(const Fold& HWY_RESTRICT fold, const PlaneRows& HWY_RESTRICT rows,
                            const Rules& rules) {
  typename Circuit::Storage storage;
  const Circuit circuit(rules, storage);
  constexpr std::int64_t kStep = Ops::kBytes;
  const std::int64_t pitch = fold.pitch;
  const std::int64_t bytes = fold.across.length * kStep;
  const auto columns = static_cast<std::size_t>((fold.across.length + 1) & ~1);
  for (std::int64_t at = 0; at != rows.count * pitch; at += pitch) {
    const std::uint8_t* const in = rows.in + at - kStep;
    std::uint8_t* const out = rows.out + at;
    if constexpr (requires { circuit.walks; }) {
      circuit.walks.planes(in - pitch, in, in + pitch, out, kStep, columns);
    } else {
      walk_down(StoredRow<Ops>{in - pitch, in, in + pitch, out}, columns, circuit);
    }
    finish_row<Ops>(in + kStep, out, bytes, rows.flips,
                    rows.fixed != nullptr ? rows.fixed + at : nullptr);
    join_ends<Ops>(out, out + bytes - kStep, kStep, fold.wide, fold.west, fold.east);
  }
}

template <class Ops>
void step_folded(const Fold& fold, const PlaneRows& rows, const KernelRule& rule) noexcept {
  if (rows.own_rules != nullptr) {
    return step_rows<Ops, BitwiseRulesCircuit<Ops>>(fold, rows, *rows.own_rules);
  }
  with_any_circuit<Ops>(rule, [&]<class Circuit>() { step_rows<Ops, Circuit>(fold, rows, rule); });
}

}  // namespace tilelife::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
