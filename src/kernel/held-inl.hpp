// Fixed cells. In the strided layout the board always has them in their states, so one mask serves
// both kinds: a fixed cell keeps the state that it had.

#if defined(TILELIFE_HELD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILELIFE_HELD_INL
#undef TILELIFE_HELD_INL
#else
#define TILELIFE_HELD_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "kernel/circuits-inl.hpp"
#include "kernel/strided-inl.hpp"
#include "kernel/vector_ops-inl.hpp"
#include "kernel/walk-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tilelife::detail::HWY_NAMESPACE {

template <bool kDead, bool kAlive>
HWY_INLINE void hold_words(std::uint64_t* cells, const std::uint64_t* dead,
                           const std::uint64_t* alive, std::size_t words) {
  using Ops = VectorOps;
  std::size_t at = 0;
#pragma GCC unroll 4
  for (; at + Ops::kLanes <= words; at += Ops::kLanes) {
    Ops::Vec bits = Ops::load(cells + at);
    if constexpr (kDead) bits = Ops::and_not(Ops::load(dead + at), bits);
    if constexpr (kAlive) bits = bits | Ops::load(alive + at);
    hn::StoreU(bits, Ops::Tag(), cells + at);
  }
  for (; at < words; ++at) {
    if constexpr (kDead) cells[at] &= ~dead[at];
    if constexpr (kAlive) cells[at] |= alive[at];
  }
}

inline void hold(std::uint64_t* cells, const std::uint64_t* dead, const std::uint64_t* alive,
                 std::size_t words) noexcept {
  if (dead != nullptr && alive != nullptr) return hold_words<true, true>(cells, dead, alive, words);
  if (dead != nullptr) return hold_words<true, false>(cells, dead, alive, words);
  if (alive != nullptr) return hold_words<false, true>(cells, dead, alive, words);
}

inline void restore_strided(const StridedLayout& layout, const StridedRows& rows,
                            const std::uint8_t* fixed) noexcept {
  using Ops = VectorOps;
  const std::uint8_t* const in = rows.in;
  std::uint8_t* const out = rows.out;
  for (std::size_t at = 0, end = rows.count * layout.pitch; at < end; at += Ops::kBytes) {
    Ops::store(Ops::select(Ops::load(fixed + at), Ops::load(in + at), Ops::load(out + at)),
               out + at);
  }
}

/// A column of the strided layout whose fixed cells stay as they are.
template <class Column>
struct HeldColumn : Column {
  using Ops = VectorOps;

  const std::uint8_t* fixed;

  HWY_INLINE void write(int column, const RowPair<Ops::Vec>& next) const {
    const std::size_t down = this->pitch;
    Column::write(
        column, {Ops::select(Ops::load(fixed), Ops::load(this->in + down), next.upper),
                 Ops::select(Ops::load(fixed + down), Ops::load(this->in + 2 * down), next.lower)});
  }

  HWY_INLINE void advance() {
    Column::advance();
    fixed += 2 * this->pitch;
  }
};

inline void step_strided_life(const StridedLayout& layout, const StridedRows& given,
                              const std::uint8_t* fixed, const KernelRule& life) noexcept {
  using Ops = VectorOps;
  using Inner = ByteColumn<Ops, LifeCircuit<Ops>::Row>;
  using Edge = EdgeByteColumn<Ops, LifeCircuit<Ops>::Row>;
  LifeCircuit<Ops>::Storage storage;
  const LifeCircuit<Ops> circuit(life, storage);
  const StridedRows rows = given;
  const std::size_t width = layout.width;
  const std::size_t pitch = layout.pitch;
  const auto across = static_cast<std::ptrdiff_t>(width - 1);
  for (std::size_t x = 0; x < width; x += Ops::kBytes) {
    const Inner column{rows.in - pitch + x, rows.out + x, pitch};
    const std::size_t cells = std::min(width - x, Ops::kBytes);
    const bool wraps_west = rows.wrap && x == 0;
    const bool wraps_east = rows.wrap && x + cells == width;
    if (cells == Ops::kBytes && !wraps_west && !wraps_east) {
      walk_down(HeldColumn<Inner>{column, fixed + x}, rows.count, circuit);
      continue;
    }
    const auto on_board = first_bytes<Ops>(cells);
    const auto last_cell = on_board ^ first_bytes<Ops>(wraps_east ? cells - 1 : cells);
    walk_down(HeldColumn<Edge>{{column, wraps_west ? across : 0, wraps_east ? -across : 0,
                                first_bytes<Ops>(wraps_west ? 1 : 0), last_cell, on_board},
                               fixed + x},
              rows.count, circuit);
  }
}

}  // namespace tilelife::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
