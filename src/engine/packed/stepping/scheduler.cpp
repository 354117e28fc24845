#include "engine/packed/stepping/scheduler.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace tilelife::detail {
namespace {

/// Consecutive stored rows, of which row `top` is at `first`.
struct RowStore {
  std::uint8_t* first;
  std::int64_t top;
};

class Pass {
 public:
  Pass(const Passes& passes, std::uint64_t index, unsigned slot) noexcept
      : passes_(passes),
        tiling_(passes.tiling),
        pitch_(passes.fold.pitch),
        rows_(Tiling::tiled_rows(passes.fold)),
        done_(index * static_cast<std::uint64_t>(tiling_.depth)),
        slot_(slot),
        slides_(tiling_.in_place && rows_.rows() > tiling_.tiles * tiling_.spare_rows_of_tile()) {}

  void step_tile(std::int64_t tile) const noexcept {
    const Band own = rows_.part(tile, tiling_.tiles);
    Stores stores = stores_at(tile);
    // A single generation has nothing to keep in the cache.
    const std::int64_t wave = tiling_.levels() == 1 ? own.rows() : tiling_.wave;
    for (std::int64_t top = own.top; top < own.bottom; top += wave) {
      const std::int64_t bottom = std::min(own.bottom, top + wave);
      if (slides_) make_room(stores[1], tile, {top, bottom});
      for (std::int64_t level = 0; level < tiling_.levels(); ++level) {
        const Band rows{std::max(own.top + level, top - level), bottom - level};
        if (rows.rows() <= 0) break;
        step(stores, level, rows);
      }
    }
  }

  void step_wedge(std::int64_t tile) const noexcept {
    const Stores stores = stores_at(tile + 1);
    const std::int64_t middle = rows_.part(tile, tiling_.tiles).bottom;
    if (tile + 1 < tiling_.tiles) {
      for (std::int64_t level = 1; level < tiling_.levels(); ++level) {
        step(stores, level, {middle - level, middle + level});
      }
      return;
    }
    const Stores beyond = stores_at(0);
    for (std::int64_t level = 0; level < tiling_.levels(); ++level) {
      step(stores, level, {middle - level, middle + 1});
      if (level != 0) step(beyond, level, {0, level});
      passes_.kernels.fill_seam(passes_.fold, row(beyond[~level & 1], 0),
                                row(stores[~level & 1], middle));
    }
  }

 private:
  /// For the even and the odd generations of the pass.
  using Stores = std::array<RowStore, 2>;

  [[nodiscard]] std::uint8_t* row(RowStore store, std::int64_t index) const noexcept {
    return store.first + (index - store.top) * pitch_;
  }

  /// For the rows around the top of a tile, or the bottom of the last.
  [[nodiscard]] Stores stores_at(std::int64_t tile) const noexcept {
    Stores stores{{{passes_.cells, 0}, {passes_.spare, 0}}};
    if (!tiling_.in_place) return done_ % 2 == 0 ? stores : Stores{stores[1], stores[0]};
    stores[1].first += pitch_ + passes_.fold.vector_bytes();
    if (!slides_) return stores;
    stores[1].first += tile * tiling_.spare_rows_of_tile() * pitch_;
    stores[1].top = tile == tiling_.tiles ? rows_.bottom : rows_.part(tile, tiling_.tiles).top;
    return stores;
  }

  // In place, a tile's spare rows keep only what is still needed: its first and last rows, for the
  // wedges, and those just behind the wave. When the wave reaches the end, those are moved back.
  //
  //     first rows | behind the wave | wave -->        ...        | last rows
  void make_room(RowStore& spare, std::int64_t tile, Band wave) const noexcept {
    const std::int64_t room = tiling_.spare_rows_of_tile();
    if (wave.bottom - spare.top <= room) return;
    const Band kept{wave.top - tiling_.levels(), wave.top};
    const RowStore moved{spare.first, std::min(kept.top - tiling_.levels(),
                                               rows_.part(tile, tiling_.tiles).bottom - room)};
    const std::int64_t ghost = passes_.fold.vector_bytes();
    std::memmove(row(moved, kept.top) - ghost, row(spare, kept.top) - ghost,
                 static_cast<std::size_t>(kept.rows() * pitch_));
    spare = moved;
  }

  void step(const Stores& stores, std::int64_t level, Band rows) const noexcept {
    std::uint8_t* const in = row(stores[level & 1], rows.top);
    std::uint8_t* const out = row(stores[~level & 1], rows.top);
    if (level < tiling_.depth) {
      return passes_.step(in, out, rows, done_ + static_cast<std::uint64_t>(level), slot_);
    }
    const std::int64_t ghost = passes_.fold.vector_bytes();
    std::memcpy(out - ghost, in - ghost, static_cast<std::size_t>(rows.rows() * pitch_));
  }

  const Passes& passes_;
  const Tiling& tiling_;
  std::int64_t pitch_;
  Band rows_;
  std::uint64_t done_;
  unsigned slot_;
  bool slides_;
};

}  // namespace

Uint128 Tiling::spare_bytes(const Fold& fold) const noexcept {
  const std::int64_t rows = std::min(tiled_rows(fold).rows(), tiles * spare_rows_of_tile());
  return Uint128(fold.pitch) * (rows + 3);
}

void run_passes(Executor& executor, const Passes& passes) {
  const Tiling& tiling = passes.tiling;
  const auto run_round = [&](std::size_t task, std::size_t round, unsigned slot) {
    const Pass pass(passes, round / 2, slot);
    const auto tile = static_cast<std::int64_t>(task);
    round % 2 == 0 ? pass.step_tile(tile) : pass.step_wedge(tile);
  };
  // The wedges of a single generation are too small to wait for other threads.
  const auto tiles = static_cast<std::size_t>(tiling.tiles);
  const std::size_t rounds = 2 * passes.count - (tiling.depth == 1 ? 1 : 0);
  executor.run_rounds(tiles, rounds, run_round);
  for (std::size_t tile = 0; tile < tiles && rounds % 2 != 0; ++tile) run_round(tile, rounds, 0);
}

}  // namespace tilelife::detail
