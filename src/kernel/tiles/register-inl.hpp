// The register kernels over any type like VectorOps.
//
// Several register tiles advance abreast. The rows of a lone one are dealt out so that each lane
// holds a band of adjacent rows. The rows above and below a vector are then the vectors beside it,
// and only the first and last need their lanes moved. Drawn with 16 rows and 4 lanes:
//
//   in reading order    0 1 2 3     4 5 6 7     8 9 a b     c d e f
//   unzipped            0 2 4 6     8 a c e     1 3 5 7     9 b d f
//   and again: dealt    0 4 8 c     1 5 9 d     2 6 a e     3 7 b f
//
// Unzipping rotates the bits of a row's position by one, so six of them bring 64 rows back.

#if defined(TILELIFE_BLOCK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILELIFE_BLOCK_INL
#undef TILELIFE_BLOCK_INL
#else
#define TILELIFE_BLOCK_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "kernel/circuit/circuits-inl.hpp"
#include "kernel/tiles/abreast-inl.hpp"
#include "kernel/tiles/register_kernels.hpp"
#include "kernel/vector_ops-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tilelife::detail::HWY_NAMESPACE {

template <class Ops>
class RegisterStepper {
 public:
  static void step_leaves(std::span<const FourLeaves> squares, Leaf* middles,
                          const RegisterRun& run) noexcept {
    for (std::size_t first = 0, count = 0; first < squares.size(); first += count) {
      count = count_together(squares.size() - first, run);
      if (count == 1) {
        step_lone_square(squares[first], middles[first], run);
      } else {
        step_squares_abreast(squares.subspan(first, count), middles + first, run);
      }
    }
  }

  static void step_tiles(std::span<TileStep> steps, const RegisterRun& run) noexcept {
    for (std::size_t first = 0, count = 0; first < steps.size(); first += count) {
      count = count_together(steps.size() - first, run);
      if (count == 1) {
        step_lone_tile(steps[first], run);
      } else {
        step_tiles_abreast(steps.subspan(first, count), run);
      }
    }
  }

  static void step_edge_tile(TileStep& step, const RegisterRun& run,
                             const EdgeCells& edges) noexcept {
    Vectors rows;
    for (std::size_t v = 0; v < kVectors; ++v) rows[v] = gather(step, v);
    evolve_at_edge(rows, run, edges);
    store(&rows[kHaloVectors], step);
  }

 private:
  using Vec = typename Ops::Vec;
  static constexpr std::size_t kLanes = Ops::kLanes;
  static constexpr std::size_t kVectors = kRegisterTileSide / kLanes;
  static constexpr std::size_t kTileVectors = TileCells::kSide / kLanes;
  static constexpr std::size_t kHaloVectors = TileCells::kHalo / kLanes;
  static constexpr int kUnzipsToDeal = std::countr_zero(kVectors);
  static constexpr int kUnzipsToGather = std::countr_zero(kLanes);
  using Vectors = std::array<Vec, kVectors>;
  using Abreast = TilesAbreast<Ops>;

  static std::size_t count_together(std::size_t left, const RegisterRun& run) {
    return Abreast::suits(left, run) ? std::min(left, kLanes) : 1;
  }

  static HWY_NOINLINE void step_lone_square(const FourLeaves& leaves, Leaf& middle,
                                            const RegisterRun& run) {
    // A leaf's word holds an even and an odd row, so parting them is the first unzip.
    const Vec low = Ops::broadcast(0xFFFFFFFF);
    Vectors rows;
#pragma GCC unroll 4
    for (std::size_t v = 0; v < kVectors / 2; ++v) {
      const std::size_t side = v / (kVectors / 4) * 2;
      const std::size_t y = v % (kVectors / 4) * 2 * kLanes;
      const Vec west = Ops::load(&leaves[side]->rows[y]);
      const Vec east = Ops::load(&leaves[side + 1]->rows[y]);
      rows[v] = Ops::select(low, west, Ops::template shift_left<32>(east));
      rows[kVectors / 2 + v] = Ops::select(low, Ops::template shift_right<32>(west), east);
    }
    unzip<kUnzipsToDeal - 1>(rows);
    evolve(rows, run, nullptr);
    unzip<kUnzipsToGather>(rows);
#pragma GCC unroll 2
    for (std::size_t v = 0; v < kVectors / 4; ++v) {
      const Vec first = rows[kVectors / 4 + 2 * v];
      const Vec second = rows[kVectors / 4 + 2 * v + 1];
      Ops::store(Ops::select(low, Ops::template shift_right<16>(Ops::even_lanes(first, second)),
                             Ops::template shift_left<16>(Ops::odd_lanes(first, second))),
                 &middle.rows[2 * kLanes * v]);
    }
  }

  /// Spare lanes repeat the last square.
  static HWY_NOINLINE void step_squares_abreast(std::span<const FourLeaves> squares, Leaf* middles,
                                                const RegisterRun& run) {
    const Vec low = Ops::broadcast(0xFFFFFFFF);
    Abreast tiles;
    for (std::size_t y = 0; y < kRegisterTileSide; y += 2 * kLanes) {
      const auto words_of = [&](std::size_t side) HWY_ATTR {
        return transposed_lanes<Ops>([&](std::size_t lane) HWY_ATTR {
          const FourLeaves& leaves = squares[std::min(lane, squares.size() - 1)];
          return Ops::load(&leaves[y / kLeafSide * 2 + side]->rows[y % kLeafSide]);
        });
      };
      const auto west = words_of(0);
      const auto east = words_of(1);
#pragma GCC unroll 8
      for (std::size_t i = 0; i < kLanes; ++i) {
        tiles[y + 2 * i] = Ops::select(low, west[i], Ops::template shift_left<32>(east[i]));
        tiles[y + 2 * i + 1] = Ops::select(low, Ops::template shift_right<32>(west[i]), east[i]);
      }
    }
    const Vec* const rows = tiles.advance(kLeafSide / 2, run);
    for (std::size_t y = 0; y < kLeafSide; y += 2 * kLanes) {
      const auto words = transposed_lanes<Ops>([&](std::size_t i) HWY_ATTR {
        return Ops::select(low, Ops::template shift_right<16>(rows[y + 2 * i]),
                           Ops::template shift_left<16>(rows[y + 2 * i + 1]));
      });
#pragma GCC unroll 8
      for (std::size_t lane = 0; lane < kLanes; ++lane) {
        if (lane < squares.size()) Ops::store(words[lane], &middles[lane].rows[y]);
      }
    }
  }

  static HWY_NOINLINE void step_lone_tile(TileStep& step, const RegisterRun& run) {
    Vectors rows;
#pragma GCC unroll 16
    for (std::size_t v = 0; v < kVectors; ++v) rows[v] = gather(step, v);
    unzip<kUnzipsToDeal>(rows);
    evolve(rows, run, nullptr);
    unzip<kUnzipsToGather>(rows);
    store(&rows[kHaloVectors], step);
  }

  static HWY_NOINLINE void step_tiles_abreast(std::span<TileStep> steps, const RegisterRun& run) {
    Abreast tiles;
#pragma GCC unroll 16
    for (std::size_t v = 0; v < kVectors; ++v) {
      const auto rows = transposed_lanes<Ops>([&](std::size_t lane) HWY_ATTR {
        return gather(steps[std::min(lane, steps.size() - 1)], v);
      });
#pragma GCC unroll 8
      for (std::size_t i = 0; i < kLanes; ++i) tiles[kLanes * v + i] = rows[i];
    }
    const Vec* const rows = tiles.advance(TileCells::kHalo, run);
    std::array<std::array<Vec, kTileVectors>, kLanes> results;
    for (std::size_t v = 0; v < kTileVectors; ++v) {
      const auto parted =
          transposed_lanes<Ops>([&](std::size_t i) HWY_ATTR { return rows[kLanes * v + i]; });
#pragma GCC unroll 8
      for (std::size_t lane = 0; lane < kLanes; ++lane) results[lane][v] = parted[lane];
    }
    for (std::size_t lane = 0; lane < steps.size(); ++lane)
      store(results[lane].data(), steps[lane]);
  }

  /// Vector `v` of the register tile, in reading order, from three tiles side by side.
  static HWY_INLINE Vec gather(const TileStep& step, std::size_t v) {
    const std::size_t y = kLanes * v + TileCells::kSide - TileCells::kHalo;
    const TileCells* const* const tiles = &step.around[y / TileCells::kSide * 3];
    const std::size_t row = y % TileCells::kSide;
    return Ops::template shift_right<TileCells::kSide>(Ops::load(&tiles[0]->rows[row])) |
           Ops::load(&tiles[1]->rows[row]) |
           Ops::template shift_left<TileCells::kSide>(Ops::load(&tiles[2]->rows[row]));
  }

  static HWY_INLINE void store(const Vec* rows, TileStep& step) {
    std::uint64_t* const out = step.out->rows.data();
    Vec top = Ops::broadcast(0);
    Vec anywhere = top;
    Vec bottom = top;
#pragma GCC unroll 12
    for (std::size_t v = 0; v < kTileVectors; ++v) {
      const Vec cells = rows[v] & Ops::broadcast(TileCells::kBits);
      const Vec changes = cells ^ Ops::load(out + kLanes * v);
      Ops::store(cells, out + kLanes * v);
      anywhere = anywhere | changes;
      if (v < kHaloVectors) top = top | changes;
      if (v >= kTileVectors - kHaloVectors) bottom = bottom | changes;
    }
    step.changes = {union_of_lanes(top), union_of_lanes(anywhere), union_of_lanes(bottom)};
  }

  template <int kTimes>
  static HWY_INLINE void unzip(Vectors& rows) {
    if constexpr (kTimes % 6 != 0) {
      Vectors parted;
#pragma GCC unroll 8
      for (std::size_t v = 0; v < kVectors / 2; ++v) {
        parted[v] = Ops::even_lanes(rows[2 * v], rows[2 * v + 1]);
        parted[kVectors / 2 + v] = Ops::odd_lanes(rows[2 * v], rows[2 * v + 1]);
      }
#pragma GCC unroll 16
      for (std::size_t v = 0; v < kVectors; ++v) rows[v] = parted[v];
      unzip<kTimes - 1>(rows);
    }
  }

  template <std::size_t kBy = kLanes / 2>
  static HWY_INLINE std::uint64_t union_of_lanes(Vec value) {
    if constexpr (kBy != 0) {
      return union_of_lanes<kBy / 2>(value | Ops::template rotate_lanes<kBy>(value));
    } else {
      alignas(64) std::array<std::uint64_t, kLanes> lanes;
      Ops::store(value, lanes.data());
      return lanes[0];
    }
  }

  /// Takes and leaves the rows in reading order.
  static HWY_NOINLINE void evolve_at_edge(Vectors& rows, const RegisterRun& run,
                                          const EdgeCells& edges) {
    Vectors board;
    for (std::size_t v = 0; v < kVectors; ++v) {
      rows[v] = rows[v] | Ops::load(&edges.seen.rows[kLanes * v]);
      board[v] = Ops::load(&edges.board.rows[kLanes * v]);
    }
    for (int i = 0; i < kUnzipsToDeal; ++i) {
      unzip<1>(rows);
      unzip<1>(board);
    }
    evolve(rows, run, edges.walls ? &board : nullptr);
    for (std::size_t v = 0; v < kVectors; ++v) rows[v] = rows[v] & board[v];
    for (int i = 0; i < kUnzipsToGather; ++i) unzip<1>(rows);
  }

  /// Cells outside `within`, if there is one, are dead at every generation.
  static HWY_INLINE void evolve(Vectors& rows, const RegisterRun& run, const Vectors* within) {
    if (within == nullptr && run.rule == run.second_rule) {
      return evolve(rows, *run.rule, run.generations);
    }
    for (unsigned i = 0; i < run.generations; ++i) {
      evolve(rows, i % 2 == 0 ? *run.rule : *run.second_rule, 1);
      if (within == nullptr) continue;
      for (std::size_t v = 0; v < kVectors; ++v) rows[v] = rows[v] & (*within)[v];
    }
  }

  static HWY_INLINE void evolve(Vectors& rows, const KernelRule& rule, unsigned generations) {
    if (const Walks* walks = rule.walks_for(kLanes))
      return evolve_by(walks->lone_words, rows, generations);
    with_circuit<Ops>(
        rule, [&]<class Circuit>() HWY_ATTR { evolve_by<Circuit>(rows, rule, generations); });
  }

  /// The vectors form a ring, on which each lap moves the lanes by one. Every generation starts a
  /// vector further round than the last, so it never waits for the vector that was finished last.
  static HWY_NOINLINE void evolve_by(Walks::Walk walk, Vectors& rows, std::size_t generations) {
    for (; generations > kVectors; generations -= kVectors) evolve_by(walk, rows, kVectors);
    if (generations == 0) return;
    std::array<std::array<Vec, kVectors + 2>, 2> copies;
    Vec* from = copies[0].data();
    Vec* to = copies[1].data();
    for (std::size_t v = 0; v < generations; ++v) {
      from[v] = Ops::template rotate_lanes<kLanes - 1>(rows[kVectors - generations + v]);
    }
    for (std::size_t v = generations; v < kVectors; ++v) from[v] = Ops::pin(rows[v - generations]);
    for (; generations != 0; --generations, std::swap(from, to)) {
      from[kVectors] = Ops::template rotate_lanes<1>(from[0]);
      from[kVectors + 1] = Ops::template rotate_lanes<1>(from[1]);
      walk(nullptr, from, nullptr, generations == 1 ? rows.data() : to, sizeof(Vec), kVectors);
    }
  }

  template <class Row>
  static HWY_INLINE void prepare(Row& row, Vec cells) {
    fill_row<Ops>(row, Ops::template shift_left<1>(cells), cells,
                  Ops::template shift_right<1>(cells));
  }

  template <class Circuit>
  static HWY_NOINLINE void evolve_by(Vectors& padded, const KernelRule& rule,
                                     unsigned generations) {
    typename Circuit::Storage storage;
    Circuit circuit(rule, storage);
    Vectors rows;  // A copy that can live in registers.
#pragma GCC unroll 16
    for (std::size_t v = 0; v < kVectors; ++v) rows[v] = padded[v];

    for (; generations != 0; --generations) {
      typename Circuit::Row first;
      typename Circuit::Row second;
      typename Circuit::Row third;
      typename Circuit::Row fourth;
      const Vec past_the_end = Ops::template rotate_lanes<1>(rows[0]);
      prepare(first, Ops::template rotate_lanes<kLanes - 1>(rows[kVectors - 1]));
      prepare(second, rows[0]);
#pragma GCC unroll 4
      for (std::size_t v = 0; v < kVectors; v += 4) {
        prepare(third, rows[v + 1]);
        prepare(fourth, rows[v + 2]);
        RowPair<Vec> upper = circuit(first, second, third, fourth);
        prepare(first, rows[v + 3]);
        prepare(second, v + 4 < kVectors ? rows[v + 4] : past_the_end);
        RowPair<Vec> lower = circuit(third, fourth, first, second);
        rows[v] = upper.upper;
        rows[v + 1] = upper.lower;
        rows[v + 2] = lower.upper;
        rows[v + 3] = lower.lower;
      }
    }
#pragma GCC unroll 16
    for (std::size_t v = 0; v < kVectors; ++v) padded[v] = rows[v];
  }
};

template <class Ops>
constexpr RegisterKernels make_register_kernels() {
  return {.step_leaves = RegisterStepper<Ops>::step_leaves,
          .step_tiles = RegisterStepper<Ops>::step_tiles,
          .step_edge_tile = RegisterStepper<Ops>::step_edge_tile,
          .step_stack = step_stack<Ops>};
}

}  // namespace tilelife::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
