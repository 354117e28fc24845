// The one loop that steps packed boards, and the one place that fills their ghosts. Both work on
// any type like VectorOps; the tests supply a portable model of AVX-512.

#if defined(TILELIFE_STEP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILELIFE_STEP_INL
#undef TILELIFE_STEP_INL
#else
#define TILELIFE_STEP_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>

#include "kernel/circuit/circuits-inl.hpp"
#include "kernel/circuit/interpreter-inl.hpp"
#include "kernel/circuit/walk-inl.hpp"
#include "kernel/folded/folded_kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace tilelife::detail::HWY_NAMESPACE {

/// A Hop in registers.
template <class Ops>
class HopVectors {
 public:
  using Vec = typename Ops::Vec;

  HWY_INLINE explicit HopVectors(const Hop& hop)
      : source_(Ops::load(hop.source.data())),
        left_(Ops::load(hop.left.data())),
        from_left_(Ops::load(hop.from_left.data())),
        right_(Ops::load(hop.right.data())),
        from_right_(Ops::load(hop.from_right.data())) {}

  HWY_INLINE Vec operator()(Vec cells) const {
    const Vec words = Ops::permute(cells, source_);
    return add_product<Ops>(Ops::shift_left(words, left_) & from_left_,
                            Ops::shift_right(words, right_), from_right_);
  }

 private:
  Vec source_;
  Vec left_;
  Vec from_left_;
  Vec right_;
  Vec from_right_;
};

/// Fills the ghosts at both ends of a row or a column of vectors, which are `step` bytes apart.
template <class Ops>
class EndJoiner {
 public:
  HWY_INLINE EndJoiner(const PatchBits& full, const Hop& before, const Hop& after,
                       std::int64_t step)
      : is_full_(Ops::load(full.data())), before_(before), after_(after), step_(step) {}

  HWY_INLINE void operator()(std::uint8_t* first, std::uint8_t* last) const {
    const auto end = Ops::load(last);
    const auto starts = after_(Ops::load(first));
    const auto ends = before_(Ops::select(is_full_, end, Ops::load(last - step_)));
    Ops::store(ends, first - step_);
    Ops::store(Ops::select(is_full_, end, starts), last);
    Ops::store(starts, last + step_);
  }

 private:
  typename Ops::Vec is_full_;
  HopVectors<Ops> before_;
  HopVectors<Ops> after_;
  std::int64_t step_;
};

template <class Ops>
HWY_INLINE void fill_sides(const Fold& fold, std::uint8_t* row, std::int64_t count) noexcept {
  EndJoiner<Ops> join(fold.wide, fold.west, fold.east, Ops::kBytes);
  const std::int64_t last = (fold.across.length - 1) * Ops::kBytes;
  count *= fold.planes;
  for (const std::int64_t pitch = fold.plane_pitch; count > 0; --count, row += pitch) {
    join(row, row + last);
  }
}

/// From a stored row's first vector to the east ghost of its last plane.
HWY_INLINE std::int64_t used_bytes(const Fold& fold) noexcept {
  return fold.pitch - fold.plane_pitch + fold.across.length * fold.vector_bytes();
}

template <class Ops>
HWY_INLINE void fill_seam(const Fold& fold, std::uint8_t* first_row,
                          std::uint8_t* last_row) noexcept {
  constexpr std::int64_t kStep = Ops::kBytes;
  EndJoiner<Ops> join(fold.tall, fold.north, fold.south, fold.pitch);
  for (std::int64_t x = -kStep, end = used_bytes(fold); x <= end; x += kStep) {
    join(first_row + x, last_row + x);
  }
}

inline void copy_single_bits(std::span<const BitCopy> copies, std::uint8_t* first_row) noexcept {
  auto* const words = reinterpret_cast<std::uint64_t*>(first_row);
  for (const BitCopy& copy : copies) {
    std::int64_t from = copy.from;
    std::int64_t to = copy.to;
    std::int64_t left = copy.count;
    do {
      words[to] |= std::rotl(words[from], copy.turn) & copy.bit;
      from += copy.from_step;
      to += copy.to_step;
    } while (--left != 0);
  }
}

/// A stored row, as walk_down's column.
template <class Ops, bool kHasFixed = false>
struct StoredRow {
  const std::uint8_t* above;  // These three start at the west ghost.
  const std::uint8_t* cells;
  const std::uint8_t* below;
  std::uint8_t* out;
  const std::uint8_t* fixed = nullptr;

  template <class Row>
  HWY_INLINE void read(std::size_t i, Row& row) const {
    const std::size_t at = i * Ops::kBytes;
    fill_row<Ops>(row, Ops::pin(Ops::load(above + at)), Ops::pin(Ops::load(cells + at)),
                  Ops::pin(Ops::load(below + at)));
  }

  HWY_INLINE void write(const RowPair<typename Ops::Vec>& next) const {
    const auto write_one = [&](typename Ops::Vec result, std::size_t at) HWY_ATTR {
      if constexpr (kHasFixed) {
        result = Ops::select(Ops::load(fixed + at), Ops::load(cells + Ops::kBytes + at), result);
      }
      Ops::store(result, out + at);
    };
    write_one(next.upper, 0);
    write_one(next.lower, Ops::kBytes);
  }

  HWY_INLINE void advance() {
    above += 2 * Ops::kBytes;
    cells += 2 * Ops::kBytes;
    below += 2 * Ops::kBytes;
    out += 2 * Ops::kBytes;
    if constexpr (kHasFixed) fixed += 2 * Ops::kBytes;
  }
};

template <class Ops>
class DiagramCircuit {
 public:
  struct Storage {};

  HWY_INLINE DiagramCircuit(const PlaneRows& rows, Storage& /*storage*/) : rows_(rows) {}

  HWY_INLINE void walk(const std::uint8_t* west, std::int64_t pitch, std::uint8_t* out,
                       std::size_t columns) const {
    const DiagramWalk& code = *rows_.diagram;
    if (code.walk != nullptr)
      return code.walk(west - pitch, west, west + pitch, out, rows_.extras, columns);
    interpret<Ops>(code.gates, {west - pitch, west, west + pitch, out, rows_.extras, rows_.scratch},
                   columns);
  }

 private:
  const PlaneRows& rows_;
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

template <class Ops, class Circuit>
HWY_INLINE void step_rows(const Fold& fold, const PlaneRows& rows, const Circuit& circuit,
                          const std::uint8_t* in, std::uint8_t* out) {
  constexpr std::int64_t kStep = Ops::kBytes;
  constexpr std::int64_t kBytesInCache = 8192;
  const std::int64_t pitch = fold.pitch;
  const auto columns = static_cast<std::size_t>((fold.across.length + 1) & ~1);
  const bool is_plain = rows.flips == nullptr && rows.fixed == nullptr;
  // The sides of a few rows are filled together, which keeps the two loops' registers apart.
  for (std::int64_t at = 0, end = rows.count * pitch; at != end;) {
    const std::int64_t first = at;
    std::int64_t count = 0;
    for (const std::int64_t last = std::min(end, at + kBytesInCache); at < last;
         at += pitch, ++count) {
      const std::uint8_t* const west = in + at - kStep;
      if constexpr (std::is_same_v<Circuit, DiagramCircuit<Ops>>) {
        circuit.walk(west, pitch, out + at, columns);
      } else if constexpr (requires { circuit.walks; }) {
        circuit.walks.planes(west - pitch, west, west + pitch, out + at, kStep, columns);
      } else {
        // Life is so quick that a second trip along the row would cost it a third.
        if constexpr (std::is_same_v<Circuit, LifeCircuit<Ops>>) {
          if (!is_plain && rows.flips == nullptr) {
            walk_down(
                StoredRow<Ops, true>{west - pitch, west, west + pitch, out + at, rows.fixed + at},
                columns, circuit);
            continue;
          }
        }
        walk_down(StoredRow<Ops>{west - pitch, west, west + pitch, out + at}, columns, circuit);
      }
      if (is_plain) continue;
      finish_row<Ops>(in + at, out + at, used_bytes(fold), rows.flips,
                      rows.fixed != nullptr ? rows.fixed + at : nullptr);
    }
    fill_sides<Ops>(fold, out + first, count);
  }
}

template <class Ops, class Circuit, class Rules>
HWY_NOINLINE void step_with(const Fold& fold, const PlaneRows& rows, const Rules& rules) {
  typename Circuit::Storage storage;
  const Circuit circuit(rules, storage);
  std::uint8_t* in = rows.in;
  std::uint8_t* out = rows.out;
  for (std::uint64_t left = rows.whole_generations;; std::swap(in, out)) {
    step_rows<Ops>(fold, rows, circuit, in, out);
    if (left == 0) return;
    fill_seam<Ops>(fold, out, out + (rows.count - 1) * fold.pitch);
    if (--left == 0) return;
  }
}

template <class Ops>
void step_folded(const Fold& fold, const PlaneRows& rows, const KernelRule& rule) noexcept {
  if (rows.diagram != nullptr) return step_with<Ops, DiagramCircuit<Ops>>(fold, rows, rows);
  if (rows.own_rules != nullptr) {
    return step_with<Ops, BitwiseRulesCircuit<Ops>>(fold, rows, *rows.own_rules);
  }
  with_any_circuit<Ops>(rule, [&]<class Circuit>() { step_with<Ops, Circuit>(fold, rows, rule); });
}

}  // namespace tilelife::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
