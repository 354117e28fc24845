// The kernels for the layout in sliced_layout.hpp.

#if defined(TILELIFE_SLICED_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILELIFE_SLICED_INL
#undef TILELIFE_SLICED_INL
#else
#define TILELIFE_SLICED_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <cstddef>
#include <cstdint>

#include "kernel/circuits-inl.hpp"
#include "kernel/sliced_layout.hpp"
#include "kernel/walk-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tilelife::detail::HWY_NAMESPACE {

/// One of the three rounds of an 8x8 transposition of bits, in every byte at once.
template <class Ops, int kDistance, class Vec>
HWY_INLINE void swap_bits(std::array<Vec, 8>& vectors, std::uint8_t low_half) {
  const Vec mask = Ops::broadcast(low_half * std::uint64_t{0x0101010101010101});
#pragma GCC unroll 8
  for (int i = 0; i < 8; ++i) {
    if ((i & kDistance) != 0) continue;
    Vec& a = vectors[i];
    Vec& b = vectors[i + kDistance];
    const Vec lowered = Ops::template shift_right<kDistance>(a);
    if constexpr (Ops::kHasTernary) {
      a = Ops::select(mask, a, Ops::template shift_left<kDistance>(b));
      b = Ops::select(mask, lowered, b);
    } else {
      const Vec change = (lowered ^ b) & mask;
      a = a ^ Ops::template shift_left<kDistance>(change);
      b = b ^ change;
    }
  }
}

/// The transposition is its own inverse; only the places of the eight vectors differ.
template <class Ops, bool kToPlanes>
void transpose_rows(std::uint8_t* rows, std::size_t count) noexcept {
  for (; count != 0; --count, rows += sliced::kRowBytes) {
    for (std::uint8_t* at = rows; at != rows + sliced::kPlaneBytes; at += Ops::kBytes) {
      std::array<typename Ops::Vec, 8> vectors;
#pragma GCC unroll 8
      for (int i = 0; i < 8; ++i) {
        vectors[i] =
            Ops::load(at + (kToPlanes ? i * sliced::kPlaneBytes : sliced::plane_offset(i)));
      }
      swap_bits<Ops, 4>(vectors, 0x0F);
      swap_bits<Ops, 2>(vectors, 0x33);
      swap_bits<Ops, 1>(vectors, 0x55);
#pragma GCC unroll 8
      for (int i = 0; i < 8; ++i) {
        Ops::store(vectors[i],
                   at + (kToPlanes ? sliced::plane_offset(i) : i * sliced::kPlaneBytes));
      }
    }
  }
}

template <class Ops>
void rotate_segments(const std::uint8_t* from, std::uint8_t* to, std::size_t count,
                     int by) noexcept {
  const auto lowered = Ops::broadcast((0xFFU >> by) * std::uint64_t{0x0101010101010101});
  for (std::size_t at = 0; at < count * sliced::kRowBytes; at += Ops::kBytes) {
    const auto bits = Ops::load(from + at);
    Ops::store(Ops::select(lowered, Ops::shift_right(bits, by), Ops::shift_left(bits, 8 - by)),
               to + at);
  }
}

HWY_INLINE void fill_ghost_bytes(std::uint8_t* row, const sliced::Seams& seams) {
  constexpr std::size_t kLast = sliced::column_offset(sliced::kSegmentCells - 1);
  row[sliced::kWestGhost] = seams.west_of_first[row[kLast]];
  row[sliced::kEastGhost] = seams.east_of_last[row[sliced::column_offset(0)]];
}

/// One vector of planes kPlane and kPlane + 1, for walk_down.
///
/// The walk that has kFillsGhosts also sets each row's ghost bytes for the later walks. That takes
/// only loads and stores, which the logic hides.
template <class Ops, class Row, int kPlane, bool kFillsGhosts = false>
struct PlanePair {
  using Vec = typename Ops::Vec;

  struct Rows {
    Row left;
    Row right;
  };

  std::uint8_t* in;
  std::uint8_t* out;
  const sliced::Seams* seams = nullptr;

  HWY_INLINE void read(std::size_t i, Rows& rows) const {
    std::uint8_t* const row = in + i * sliced::kRowBytes;
    const Vec left = load<kPlane>(row);
    const Vec right = load<kPlane + 1>(row);
    // In this order, two-input gates share the half-sum of the two columns' common cells.
    fill_row<Ops, SumOrder::west_cells_east>(rows.left, load<kPlane - 1>(row), left, right);
    fill_row<Ops, SumOrder::east_west_cells>(rows.right, left, right, load<kPlane + 2>(row));
    if constexpr (kFillsGhosts) fill_ghost_bytes(row, *seams);
  }

  HWY_INLINE void write(int column, const RowPair<Vec>& next) const {
    std::uint8_t* const upper = out + sliced::plane_offset(kPlane + column);
    Ops::store(next.upper, upper);
    Ops::store(next.lower, upper + sliced::kRowBytes);
  }

  HWY_INLINE void advance() {
    in += 2 * sliced::kRowBytes;
    out += 2 * sliced::kRowBytes;
  }

  /// Pinned, or the compiler would repeat the load in each gate that reads it.
  template <int kWhich>
  static HWY_INLINE Vec load(const std::uint8_t* row) {
    return Ops::pin(Ops::load(row + sliced::plane_offset(kWhich)));
  }
};

template <class Ops, class Circuit>
HWY_NOINLINE void step_planes(std::uint8_t* in, std::uint8_t* out, std::size_t count,
                              const sliced::Seams& seams, const KernelRule& rule) {
  using Row = typename Circuit::Row;
  typename Circuit::Storage storage;
  const Circuit circuit(rule, storage);
  walk_down(PlanePair<Ops, Row, 2, true>{in, out, &seams}, count, circuit);
  for (std::size_t at = 0; at < sliced::kPlaneBytes; at += Ops::kBytes) {
    if (at != 0) walk_down(PlanePair<Ops, Row, 2>{in + at, out + at}, count, circuit);
    walk_down(PlanePair<Ops, Row, 4>{in + at, out + at}, count, circuit);
    walk_down(PlanePair<Ops, Row, 6>{in + at, out + at}, count, circuit);
    walk_down(PlanePair<Ops, Row, 0>{in + at, out + at}, count, circuit);
  }
}

template <class Ops>
void walk_planes(std::uint8_t* in, std::uint8_t* out, std::size_t count, const sliced::Seams& seams,
                 Walks::Walk walk) {
  for (std::size_t i = 0; i < count + 2; ++i) fill_ghost_bytes(in + i * sliced::kRowBytes, seams);
    // The planes that read the ghost bytes come last, when those stores have reached the cache.
#pragma GCC unroll 8
  for (int i = 1; i <= 8; ++i) {
    const int plane = i % 8;
    for (std::size_t at = 0; at < sliced::kPlaneBytes; at += Ops::kBytes) {
      walk(in + at + sliced::plane_offset(plane - 1), in + at + sliced::plane_offset(plane),
           in + at + sliced::plane_offset(plane + 1), out + at + sliced::plane_offset(plane),
           sliced::kRowBytes, count);
    }
  }
}

template <class Ops>
void step_sliced(std::uint8_t* in, std::uint8_t* out, std::size_t count, const sliced::Seams& seams,
                 const KernelRule& rule) noexcept {
  if (const Walks* walks = rule.walks_for(Ops::kLanes)) {
    return walk_planes<Ops>(in, out, count, seams, walks->planes);
  }
  with_circuit<Ops>(
      rule, [&]<class Circuit>() { step_planes<Ops, Circuit>(in, out, count, seams, rule); });
}

}  // namespace tilelife::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
