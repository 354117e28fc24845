#include "engine/sparse/active_tiles.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <limits>

#include "base/fail.hpp"
#include "cells/queries.hpp"
#include "engine/sparse/across_edges.hpp"
#include "platform/buffer.hpp"

namespace tilelife::detail {
namespace {

constexpr std::size_t kGroupTiles = 64;

/// Handing a pass to other threads takes about as long as stepping this many tiles.
constexpr std::size_t kTilesPerThread = 96;

/// Empty tiles are looked for after each tile has, on average, been stepped this often.
constexpr std::size_t kStepsPerRemoval = 8;

/// About what a level 2 cache holds.
constexpr std::size_t kTilesInCache = 1024;

/// Tiles that lie together in memory were made together, and are mostly awake together.
void prefetch(const SparseTile* tile) {
#pragma GCC unroll 16
  for (std::size_t offset = 0; offset < sizeof(SparseTile); offset += kCacheLine) {
    __builtin_prefetch(reinterpret_cast<const std::uint8_t*>(tile) + offset);
  }
}

template <class Visit>
void for_each_bit(std::uint64_t bits, const Visit& visit) {
  for (; bits != 0; bits &= bits - 1) visit(static_cast<unsigned>(std::countr_zero(bits)));
}

constexpr std::uint64_t bit_of(TileIndex index) { return std::uint64_t{1} << index % kGroupTiles; }

/// The tiles that have some of these cells within reach.
Sides sides_near(const TileColumns& columns) {
  constexpr std::uint64_t kWest = low_bits(TileCells::kHalo) << TileCells::kHalo;
  constexpr std::uint64_t kEast = low_bits(TileCells::kHalo) << TileCells::kSide;
  unsigned sides = 0;
  for (unsigned row = 0; row < 3; ++row) {
    sides |= (unsigned{(columns[row] & kWest) != 0} | unsigned{columns[row] != 0} << 1 |
              unsigned{(columns[row] & kEast) != 0} << 2)
             << 3 * row;
  }
  return static_cast<Sides>(sides);
}

/// In either of the tile's two generations.
TileColumns live_columns(const SparseTile& tile) {
  TileColumns columns{};
  for (std::size_t y = 0; y < TileCells::kSide; ++y) {
    const std::uint64_t row = tile.cells[0].rows[y] | tile.cells[1].rows[y];
    if (y < TileCells::kHalo) columns[0] |= row;
    columns[1] |= row;
    if (y >= TileCells::kSide - TileCells::kHalo) columns[2] |= row;
  }
  return columns;
}

}  // namespace

ActiveTiles::ActiveTiles(Context& context, const CellSet& cells, std::uint64_t reserved)
    : context_(context),
      reserved_(std::max(reserved, cells.bytes_held())),
      fills_board_(context.topology.is_bounded() && context.rule.next_state(0)),
      tiles_(context.topology) {
  require_expandable(cells, context.cap);
  grow();
  if (fills_board_) {
    const Point last = place_of({tiles_.extent().right - 1, tiles_.extent().bottom - 1});
    context.cap.require(
        static_cast<Uint128>(Int128{last.x + 1} * (last.y + 1)) * TileMap::kBytesPerTile,
        "a board under B0, on the sparse engine,");
    for (std::int64_t y = 0; y <= last.y; ++y) {
      for (std::int64_t x = 0; x <= last.x; ++x) obtain({x, y});
    }
  }
  load(cells);
  reserved_ = reserved;
  usually_awake_ = tiles_.size();
}

void ActiveTiles::load(const CellSet& cells) {
  TileIndex index = kNoTile;
  cells.visit(cells.extent(), [&](const RowSpan& span) {
    const auto row = static_cast<std::size_t>(floor_mod(span.y, TileCells::kSide));
    const std::int64_t y = place_of({0, span.y}).y;
    for_each_piece(span.x, span.words, TileCells::kSide, [&](std::int64_t x, std::uint64_t bits) {
      if (index != kNoTile && tiles_[index].place == Point{x - 1, y}) {
        index = tiles_[index].around[kOwnSide + 1];
      }
      if (index == kNoTile || tiles_[index].place != Point{x, y}) index = obtain({x, y});
      tiles_[index].cells[tiles_.front()].rows[row] |= bits << TileCells::kHalo;
    });
  });
}

TileIndex ActiveTiles::obtain(Point place) {
  if (const TileIndex index = tiles_.find(place); index != kNoTile) return index;
  if (tiles_.is_full()) grow();
  constexpr std::int64_t kLastSafePlace = kMaxCoordinate / TileCells::kSide - 3;
  near_coordinate_limit_ |= std::max(std::abs(place.x), std::abs(place.y)) > kLastSafePlace;
  return tiles_.add(place);
}

void ActiveTiles::grow() {
  const std::size_t least = tiles_.capacity() + 2;
  context_.cap.require(reserved_ + Uint128{least} * TileMap::kBytesPerTile,
                       "the pattern on the sparse engine");
  constexpr std::size_t kMostTiles = std::numeric_limits<TileIndex>::max();
  if (least > kMostTiles) fail(ErrorKind::limit, "the pattern needs more than 2^32 tiles");
  const std::size_t capacity =
      std::min({tiles_.capacity() * 3 / 2 + kGroupTiles, kMostTiles,
                (context_.cap.bytes() - reserved_) / TileMap::kBytesPerTile});
  groups_.resize(ceil_div(capacity, kGroupTiles));
  planned_groups_.reserve(groups_.size());
  tiles_.grow(capacity);
}

// For a tile whose cells did not come from the last pass, neither generation says what comes next.
void ActiveTiles::wake_twice(TileIndex index) noexcept {
  for (std::uint64_t& awake : groups_[index / kGroupTiles].awake) awake |= bit_of(index);
}

void ActiveTiles::wake_around(TileIndex index, Sides sides) {
  for_each_bit(sides & tiles_[index].on_board, [&](unsigned side) {
    const TileIndex other = tiles_[index].around[side];
    wake_twice(other != kNoTile ? other : obtain(place_beside(tiles_[index].place, side)));
  });
  if (sides == 0 || !tiles_[index].at_edge) return;
  const SparseTile tile = tiles_[index];  // Adding tiles may move it.
  for_each_place_across(context_.topology, tile, [&](Point place) { wake_twice(obtain(place)); });
}

void ActiveTiles::wake_all() {
  for (TileIndex index = 0; index < tiles_.capacity(); ++index) {
    if (!tiles_.is_in_use(index)) continue;
    wake_twice(index);
    wake_around(index, sides_near(live_columns(tiles_[index])));
  }
}

void ActiveTiles::set_cells(Point first, std::uint64_t mask, std::uint64_t bits) {
  const auto row = static_cast<std::size_t>(floor_mod(first.y, TileCells::kSide));
  const auto for_each_tile = [&](std::uint64_t word, const auto& visit) {
    for_each_piece(first.x, {&word, 1}, TileCells::kSide, [&](std::int64_t x, std::uint64_t part) {
      visit(Point{x, place_of(first).y}, part << TileCells::kHalo);
    });
  };
  const auto cells_at = [&](TileIndex index) -> std::uint64_t& {
    return tiles_[index].cells[tiles_.front()].rows[row];
  };
  // All that can fail comes before the first change.
  for_each_tile(mask & bits, [&](Point place, std::uint64_t born) {
    const TileIndex index = obtain(place);
    if ((born & ~cells_at(index)) != 0) wake_around(index, kAllSides);
  });
  for_each_tile(mask & ~bits, [&](Point place, std::uint64_t dying) {
    const TileIndex index = tiles_.find(place);
    if ((dying & cells_at(index)) != 0) wake_around(index, kAllSides);
  });
  for_each_tile(mask & bits,
                [&](Point place, std::uint64_t born) { cells_at(tiles_.find(place)) |= born; });
  for_each_tile(mask & ~bits,
                [&](Point place, std::uint64_t dying) { cells_at(tiles_.find(place)) &= ~dying; });
}

void ActiveTiles::add_requested() {
  // By position, because adding tiles may move the list.
  for (std::size_t i = 0; i < planned_groups_.size(); ++i) {  // NOLINT(modernize-loop-convert)
    const std::size_t number = planned_groups_[i];
    for_each_bit(groups_[number].adding, [&](unsigned bit) {
      const auto index = static_cast<TileIndex>(number * kGroupTiles + bit);
      wake_around(index, tiles_[index].to_add);
      tiles_[index].to_add = 0;
    });
    groups_[number].adding = 0;
  }
}

void ActiveTiles::remove_empty() noexcept {
  for (auto index = static_cast<TileIndex>(tiles_.capacity() - 1); index != kNoTile; --index) {
    const auto& awake = groups_[index / kGroupTiles].awake;
    if (((awake[0] | awake[1]) & bit_of(index)) == 0 && tiles_.is_in_use(index) &&
        is_empty(tiles_[index].cells[0]) && is_empty(tiles_[index].cells[1])) {
      tiles_.remove(index);
    }
  }
}

std::size_t ActiveTiles::plan_pass(unsigned depth) {
  const bool is_tight = tiles_.bytes_held() > (context_.cap.bytes() - reserved_) / 2;
  if (steps_since_removal_ > tiles_.capacity() * (is_tight ? 1 : kStepsPerRemoval)) {
    if (!fills_board_) remove_empty();
    steps_since_removal_ = 0;
  }
  add_requested();
  if (depth != depth_) {
    wake_all();
    depth_ = depth;
    passes_at_depth_ = 0;
  }
  planned_groups_.clear();
  planned_tiles_ = 0;
  for (std::size_t number = 0; number < groups_.size(); ++number) {
    const std::uint64_t awake = groups_[number].awake[tiles_.front()];
    if (awake == 0) continue;
    planned_groups_.push_back(number);
    planned_tiles_ += static_cast<unsigned>(std::popcount(awake));
  }
  if (passes_at_depth_ == 2) usually_awake_ = planned_tiles_;
  return planned_tiles_;
}

// As many tiles as a vector has lanes are stepped together.
template <class Report>
void ActiveTiles::step_awake(std::size_t number, const RegisterRun& run,
                             const Report& report) noexcept {
  const unsigned front = tiles_.front();
  const RegisterKernels& kernels = *context_.kernels.registers;
  const std::size_t lanes = context_.kernels.lanes;
  const bool is_large = planned_tiles_ > kTilesInCache && number + 2 < groups_.size();
  std::array<TileStep, kGroupTiles> steps;
  for (std::uint64_t left = groups_[number].awake[front]; left != 0;) {
    std::uint64_t together = 0;
    std::size_t count = 0;
    for (; left != 0 && count < lanes; left &= left - 1) {
      const auto bit = static_cast<unsigned>(std::countr_zero(left));
      SparseTile& tile = tiles_[static_cast<TileIndex>(number * kGroupTiles + bit)];
      if (is_large) prefetch(&tile + lanes);
      TileStep& step = steps[count];
#pragma GCC unroll 9
      for (std::size_t i = 0; i < 9; ++i) step.around[i] = &tiles_[tile.around[i]].cells[front];
      step.out = &tile.cells[front ^ 1];
      if (tile.at_edge) {
        kernels.step_edge_tile(step, run, edge_cells_of(context_.topology, tiles_, tile));
        report(bit, step.changes);
      } else {
        together |= std::uint64_t{1} << bit;
        ++count;
      }
    }
    kernels.step_tiles({steps.data(), count}, run);
    const TileStep* step = steps.data();
    for_each_bit(together, [&](unsigned bit) { report(bit, (step++)->changes); });
  }
}

void ActiveTiles::step_group(std::size_t number, const RegisterRun& run) noexcept {
  const unsigned front = tiles_.front();
  const auto wake_next = [&](std::size_t group, std::uint64_t bits) {
    const std::atomic_ref awake(groups_[group].awake[front ^ 1]);
    if ((bits & ~awake.load(std::memory_order_relaxed)) != 0) {
      awake.fetch_or(bits, std::memory_order_relaxed);
    }
  };
  std::uint64_t woken_here = 0;
  const auto wake = [&](TileIndex index) {
    if (index / kGroupTiles == number) {
      woken_here |= bit_of(index);
    } else {
      wake_next(index / kGroupTiles, bit_of(index));
    }
  };
  const auto spread = [&](unsigned bit, const TileColumns& changes) {
    SparseTile& tile = tiles_[static_cast<TileIndex>(number * kGroupTiles + bit)];
    const Sides changed = sides_near(changes);
    unsigned missing = 0;
    if (tile.at_edge && changed != 0) {
      for_each_place_across(context_.topology, tile, [&](Point place) {
        const TileIndex other = tiles_.find(place);
        if (other != kNoTile) return wake(other);
        missing = 1U << kOwnSide;
      });
    }
    for_each_bit(changed & tile.on_board, [&](unsigned side) {
      if (tile.around[side] != kNoTile) return wake(tile.around[side]);
      missing |= 1U << side;
    });
    if (missing == 0) return;
    tile.to_add |= static_cast<Sides>(missing);
    groups_[number].adding |= std::uint64_t{1} << bit;
  };

  step_awake(number, run, spread);
  wake_next(number, woken_here);
}

// A pass that is given up leaves its results behind and their tiles woken. Repeating it finds them
// unchanged, but they are still woken, so nothing is missed.
bool ActiveTiles::run_pass(const RegisterRun& run, StopToken stop) {
  threads_ = planned_tiles_ < 2 * kTilesPerThread ? 1 : context_.executor.threads();
  const auto step = [&](std::size_t i) { step_group(planned_groups_[i], run); };
  if (threads_ == 1 && planned_tiles_ < 64 * kTilesPerThread) {
    for (std::size_t i = 0; i < planned_groups_.size(); ++i) step(i);
  } else if (!run_unless_stopped(context_.executor, planned_groups_.size(), stop, step)) {
    return false;
  }
  if (near_coordinate_limit_) require_on_plane();
  for (const std::size_t number : planned_groups_) groups_[number].awake[tiles_.front()] = 0;
  tiles_.flip();
  passes_at_depth_ = std::min(passes_at_depth_ + 1, 2U);
  steps_since_removal_ += planned_tiles_;
  return true;
}

void ActiveTiles::require_on_plane() const {
  for (TileIndex index = 0; index < tiles_.capacity(); ++index) {
    const Rect area = tiles_[index].area();
    if (!tiles_.is_in_use(index) || kPlane.contains(area)) continue;
    std::int64_t y = area.top;
    for (const std::uint64_t row : tiles_[index].cells[tiles_.front() ^ 1].rows) {
      for_each_bit(row >> TileCells::kHalo,
                   [&](unsigned x) { checked_rect(area.left + x, y, 1, 1); });
      ++y;
    }
  }
}

}  // namespace tilelife::detail
