// One generation straight from one bitmap to another. It needs shifts that the sliced layout does
// not, but is the faster way when there are too few generations to pay for slicing.

#if defined(TILELIFE_DIRECT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILELIFE_DIRECT_INL
#undef TILELIFE_DIRECT_INL
#else
#define TILELIFE_DIRECT_INL
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "kernel/circuits-inl.hpp"
#include "kernel/kernels.hpp"
#include "kernel/staged_walk-inl.hpp"
#include "kernel/vector_ops-inl.hpp"
#include "kernel/walk-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tilelife::detail::HWY_NAMESPACE {

enum class Column { first, inner, last };

/// One vector of four rows and of the two around them, for walk_down.
template <class Row, Column kColumn>
struct RowGroup {
  using Ops = VectorOps;
  using Vec = Ops::Vec;

  struct Rows {
    Row left;
  };

  const std::array<const std::uint64_t*, BitBand::kGroupRows + 2>& in;
  std::uint64_t above_mask;  ///< 0 if that row is dead.
  std::uint64_t below_mask;
  std::uint64_t* out;
  const BitBand& band;
  std::size_t word;
  bool stream;
  std::size_t done = 0;

  HWY_INLINE void read(std::size_t i, Rows& rows) const {
    const std::uint64_t* const row = in[done + i];
    const std::size_t last_bit = (band.width - 1) % 64;
    Vec cells = Ops::pin(Ops::load(row + word));
    Vec before;
    if constexpr (kColumn == Column::first) {
      const std::uint64_t wrapped = band.wrap ? row[(band.width - 1) / 64] << (63 - last_bit) : 0;
      before = Ops::select(only_lane<Ops>(0), Ops::broadcast(wrapped),
                           Ops::rotate_lanes<Ops::kLanes - 1>(cells));
    } else {
      before = Ops::load(row + word - 1);
    }
    Vec east;
    if constexpr (kColumn == Column::last) {
      // The bits past the width are zero, so the last cell's neighbour can be added afterwards.
      const Vec last_lane = only_lane<Ops>(Ops::kLanes - 1);
      const std::uint64_t wrapped = band.wrap ? (row[0] & 1) << last_bit : 0;
      const Vec after = Ops::and_not(last_lane, Ops::rotate_lanes<1>(cells));
      east = Ops::east_of(cells, after) | (last_lane & Ops::broadcast(wrapped));
    } else {
      east = Ops::east_of(cells, Ops::load(row + word + 1));
    }
    fill_row<Ops>(rows.left, Ops::west_of(cells, before), cells, east);
    if (done + i == 0 || done + i == BitBand::kGroupRows + 1) {
      mask_outer_row(rows.left, Ops::broadcast(i == 0 ? above_mask : below_mask));
    }
  }

  HWY_INLINE void write(int /*column*/, const RowPair<Vec>& next) const {
    store(next.upper, out + done * band.pitch_words + word);
    store(next.lower, out + (done + 1) * band.pitch_words + word);
  }

  HWY_INLINE void store(Vec cells, std::uint64_t* to) const {
    if constexpr (kColumn == Column::last) {
      const Vec past_width = Ops::broadcast(~std::uint64_t{1} << (band.width - 1) % 64);
      cells = Ops::and_not(only_lane<Ops>(Ops::kLanes - 1) & past_width, cells);
    }
    if (stream) return hn::Stream(cells, Ops::Tag(), to);
    hn::StoreU(cells, Ops::Tag(), to);
  }

  HWY_INLINE void advance() { done += 2; }
};

template <class Group, class Circuit>
HWY_INLINE void walk_inner(const Group& group, const Circuit& circuit) {
  constexpr std::size_t kRows = BitBand::kGroupRows;
  if constexpr (requires { circuit.walks; }) {
    // A compiled rule reads the rows where they lie, unless the outer ones are beyond an edge.
    const std::size_t pitch = group.band.pitch_words;
    if (group.in.front() < group.in[1] && group.in.back() > group.in[kRows] && !group.stream) {
      const std::uint64_t* const top = group.in.front() + group.word;
      return circuit.walks.words(top - 1, top, top + 1, group.out + group.word, 8 * pitch, kRows,
                                 kWholeWords);
    }
  }
  walk_down(group, kRows, circuit);
}

template <class Circuit>
HWY_NOINLINE void step_groups(const BitBand band, const KernelRule& rule) {
  constexpr std::size_t kRows = BitBand::kGroupRows;
  constexpr std::size_t kLanes = VectorOps::kLanes;
  using Row = typename Circuit::Row;
  typename Circuit::Storage storage;
  const Circuit circuit(rule, storage);

  // The last vector, and the last group of rows, may overlap the one before.
  const std::size_t last = ceil_div(band.width, 64) - kLanes;
  // Only whole lines are streamed: one that got both kinds of store would be fetched after all.
  const bool is_aligned = band.bypass_cache && band.pitch_words % 8 == 0;
  const std::size_t stream_until = !is_aligned                ? 0
                                   : (last + kLanes) % 8 == 0 ? last + kLanes
                                                              : last / 8 * 8;

  for (std::size_t next = band.top; next < band.bottom; next += kRows) {
    const std::size_t y = std::min(next, band.bottom - kRows);
    const bool at_top = y == 0;
    const bool at_bottom = y + kRows == band.height;
    std::array<const std::uint64_t*, kRows + 2> in;
    for (std::size_t i = 0; i < kRows; ++i) in[i + 1] = band.in + (y + i) * band.pitch_words;
    in.front() = band.in + ((at_top ? band.height : y) - 1) * band.pitch_words;
    in.back() = band.in + (at_bottom ? 0 : y + kRows) * band.pitch_words;
    const std::uint64_t above = at_top && !band.wrap ? 0 : ~std::uint64_t{0};
    const std::uint64_t below = at_bottom && !band.wrap ? 0 : ~std::uint64_t{0};
    std::uint64_t* const out = band.out + y * band.pitch_words;

    walk_down(RowGroup<Row, Column::first>{in, above, below, out, band, 0, 0 < stream_until}, kRows,
              circuit);
    for (std::size_t word = kLanes; word < last; word += kLanes) {
      walk_inner(
          RowGroup<Row, Column::inner>{in, above, below, out, band, word, word < stream_until},
          circuit);
    }
    walk_down(RowGroup<Row, Column::last>{in, above, below, out, band, last, last < stream_until},
              kRows, circuit);
  }
  if (is_aligned) hwy::FlushStream();
}

inline void step_direct(const BitBand& band, const KernelRule& rule) noexcept {
  if (rule.walks_for(VectorOps::kLanes) != nullptr) {
    return step_groups<CompiledCircuit<VectorOps>>(band, rule);
  }
  with_circuit<VectorOps>(rule, [&]<class Circuit>() { step_groups<Circuit>(band, rule); });
}

}  // namespace tilelife::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
