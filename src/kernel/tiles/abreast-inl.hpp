// Register tiles that advance abreast: a vector holds the same row of one tile in each lane.
//
// No lane then has to move, and each generation can leave out the rows at the top and the bottom
// that no longer reach the middle. That saves a quarter of the work on four leaves.

#if defined(TILELIFE_ABREAST_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILELIFE_ABREAST_INL
#undef TILELIFE_ABREAST_INL
#else
#define TILELIFE_ABREAST_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "kernel/circuit/circuits-inl.hpp"
#include "kernel/circuit/walk-inl.hpp"
#include "kernel/tiles/register_kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace tilelife::detail::HWY_NAMESPACE {

/// A column of vectors whose lanes have dead cells on both sides, for walk_down.
template <class Ops>
struct LoneWords {
  using Vec = typename Ops::Vec;

  const Vec* in;
  Vec* out;

  template <class Row>
  HWY_INLINE void read(std::size_t i, Row& row) const {
    const Vec cells = Ops::pin(in[i]);
    fill_row<Ops>(row, Ops::template shift_left<1>(cells), cells,
                  Ops::template shift_right<1>(cells));
  }

  HWY_INLINE void write(const RowPair<Vec>& next) const {
    out[0] = next.upper;
    out[1] = next.lower;
  }

  HWY_INLINE void advance() {
    in += 2;
    out += 2;
  }
};

template <class Ops, class Circuit, class Vec>
HWY_INLINE void walk_lone_words(const Circuit& circuit, const Vec* from, Vec* to,
                                std::size_t rows) {
  if constexpr (requires { circuit.walks; }) {
    circuit.walks.lone_words(nullptr, from, nullptr, to, sizeof(Vec), rows);
  } else {
    walk_down(LoneWords<Ops>{from, to}, rows, circuit);
  }
}

template <class Ops>
std::uint64_t* step_stack(std::uint64_t* words, std::uint64_t* spare, std::size_t band_rows,
                          const RegisterRun& run) noexcept {
  using Vec = typename Ops::Vec;
  auto* from = reinterpret_cast<Vec*>(words);
  auto* to = reinterpret_cast<Vec*>(spare);
  with_any_circuit<Ops>(*run.rule, [&]<class Circuit>() HWY_ATTR {
    typename Circuit::Storage storage;
    const Circuit circuit(*run.rule, storage);
    for (unsigned done = 0; done < run.generations; ++done, std::swap(from, to)) {
      from[0] = Ops::template rotate_lanes<Ops::kLanes - 1>(from[band_rows]);
      from[band_rows + 1] = Ops::template rotate_lanes<1>(from[1]);
      walk_lone_words<Ops>(circuit, from, to + 1, band_rows);
    }
  });
  return reinterpret_cast<std::uint64_t*>(from);
}

template <class Ops>
class TilesAbreast {
 public:
  using Vec = typename Ops::Vec;
  static constexpr std::size_t kLanes = Ops::kLanes;

  /// Whether so many tiles are quicker abreast than one after another.
  static bool suits(std::size_t tiles, const RegisterRun& run) {
    return 4 * tiles >= 3 * kLanes && run.generations != 0 && run.rule == run.second_rule;
  }

  /// Row y of the tiles, before they advance.
  Vec& operator[](std::size_t y) { return copies_[0][y]; }

  /// Returns the rows from `margin` to as far from the bottom, after at most `margin` generations.
  const Vec* advance(std::size_t margin, const RegisterRun& run) {
    const Vec* middle = nullptr;
    with_any_circuit<Ops>(
        *run.rule, [&]<class Circuit>() HWY_ATTR { middle = advance_by<Circuit>(margin, run); });
    return middle;
  }

 private:
  template <class Circuit>
  HWY_NOINLINE const Vec* advance_by(std::size_t margin, const RegisterRun& run) {
    typename Circuit::Storage storage;
    const Circuit circuit(*run.rule, storage);
    return shrink(margin, run.generations,
                  [&](const Vec* from, Vec* to, std::size_t rows)
                      HWY_ATTR { walk_lone_words<Ops>(circuit, from, to, rows); });
  }

  template <class Walk>
  HWY_INLINE const Vec* shrink(std::size_t margin, std::size_t generations, const Walk& walk) {
    const Vec* from = &copies_[0][margin - generations];
    for (std::size_t done = 1; done <= generations; ++done) {
      Vec* const to = copies_[done % 2].data();
      walk(from, to, kRegisterTileSide - 2 * (margin - generations + done));
      from = to;
    }
    return from;
  }

  std::array<std::array<Vec, kRegisterTileSide>, 2> copies_;
};

}  // namespace tilelife::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
