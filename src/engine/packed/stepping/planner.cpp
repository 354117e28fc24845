// The constants are rough on purpose: each optimum is flat, and no choice changes the result.

#include "engine/packed/stepping/planner.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "cells/states.hpp"
#include "engine/shortcuts.hpp"
#include "platform/made_once.hpp"
#include "tilelife/machine.hpp"

namespace tilelife::detail {
namespace {

// A fold's cost is counted in vectors stepped under Life.
constexpr double kSidesCost = 5;      // Filling and reading the two ghosts of a stored row.
constexpr double kSeamCost = 2;       // Filling the two ghosts of a column.
constexpr double kLevel2Cost = 0.5;   // More for a vector that comes from the level 2 cache.
constexpr double kCrossingCost = 12;  // Each cache line of a row between two threads' tiles.
constexpr double kRoundsCost = 3000;  // The waiting in a pass, for each thread.
constexpr double kChunkCost = 100;    // Converting a chunk of a stored row.
constexpr double kDrawCost = 100;     // Starting to draw the noise of a stored row.
constexpr double kConversionsPerGeneration = 0.02;

constexpr double kAliasingPitch = 2048;

constexpr double kMostDepth = 64;
constexpr std::int64_t kMostAskedDepth = 128;
constexpr std::int64_t kMostAskedTiles = 4096;

/// A run can stop only between passes, so a thread does at most this much in one: about a second.
constexpr double kMostWorkInPass = 0x1p37;

/// A board that takes more bytes than this must spend less than a twentieth on ghosts and padding.
constexpr double kLargeBoard = 16 << 20;

double real(std::int64_t value) noexcept { return static_cast<double>(value); }

std::int64_t as_size(std::uint64_t option) noexcept {
  return static_cast<std::int64_t>(std::min<std::uint64_t>(option, kMaxCoordinate));
}

std::int64_t power_of_two_within(std::int64_t value) noexcept {
  return static_cast<std::int64_t>(std::bit_floor(std::max<std::uint64_t>(value, 1)));
}

/// Of a twisted board too, one pair of edges may be joined straight across.
Wraps wraps_of(const Context& context) noexcept {
  const Boundary boundary = context.topology.boundary();
  if (!is_twisted(context.topology)) return {context.torus, context.torus};
  if (boundary == Boundary::sphere) return {};
  const auto is_straight = [](Join join) { return !join.mirrored && join.shift == 0; };
  const Joins joins = joins_of(context.topology);
  return {is_straight(joins.left_and_right), is_straight(joins.top_and_bottom)};
}

struct Caches {
  // The lower bounds stand in where the system does not say.
  double level1 = real(std::clamp<std::int64_t>(as_size(cache_size(1)), 32 << 10, 128 << 10));
  double level2 = real(std::clamp<std::int64_t>(as_size(cache_size(2)), 256 << 10, 2 << 20));

  /// A wave and the two rows beside it should fit in level 1, in both buffers.
  [[nodiscard]] double wave_rows(double pitch) const noexcept {
    return 0.8 * level1 / (2 * pitch) - 2;
  }

  /// The rows behind a wave should fit in level 2.
  [[nodiscard]] double depth(double pitch) const noexcept {
    return std::clamp(level2 * 0.75 / (2 * pitch), 2.0, kMostDepth);
  }
};

const Caches& caches() {
  return made_once([] { return Caches(); });
}

}  // namespace

Planner::Planner(const Context& context, const CoreShape& shape)
    : context_(context),
      shape_(shape),
      is_twisted_(is_twisted(context.topology)),
      planes_(static_cast<std::int64_t>(planes_for(context.rule.states()))),
      reach_(context.rule.radius() == 1 || shape.is_on_bytes ? 1 : context.rule.radius() + 2),
      asked_depth_(std::min<std::int64_t>(context.options.pass_depth(), kMostAskedDepth)),
      work_(cells_in(shape.area) * real(shape.boards) *
            (shape.is_noisy || reach_ > 1 ? kNoiseWork : real(planes_))) {
  if (!shape.uses_threads) return;
  asked_tiles_ = count_asked_tiles(context.options, shape.area.height());
  if (asked_tiles_ != 0) {
    threads_ = std::min<std::int64_t>(asked_tiles_, context.executor.threads());
  } else {
    threads_ = count_tasks(context.executor, shape.area.height(), work_ * kLongRunWork);
  }
}

double Planner::cost_of(FoldAxis across, FoldAxis down) const noexcept {
  const double vector_bytes = 8 * static_cast<double>(context_.kernels.lanes);
  const double columns = real(round_up(across.length, 2));
  const double rows = real(down.length);
  const double pitch = (columns + 2) * vector_bytes * real(planes_);
  const double bytes = pitch * (rows + 2);
  const double threads = std::min(
      real(threads_), std::max(1.0, std::floor(rows / real(std::max<std::int64_t>(2, reach_)))));

  double row = columns + kSidesCost;
  if (2 * bytes > caches().level2 / 2) {
    // Long rows make short waves, which reuse less, and shallow passes.
    row += columns *
           (kLevel2Cost * 2 / std::max(2.0, caches().wave_rows(pitch)) + pitch / caches().level2);
    if (planes_ > 1 && 4 * pitch > caches().level1) row += columns * kLevel2Cost;
  }
  row += std::ceil(columns / RowPiece::kChunk) * kChunkCost *
         (shape_.is_noisy ? 1 : kConversionsPerGeneration);
  if (shape_.is_noisy) row += columns * kNoiseWork + kDrawCost;
  // Running sums start anew in each row and each tile.
  if (reach_ > 1)
    row = kNoiseWork * (columns + 1.5 * real(reach_)) * (1 + real(reach_) * threads / rows);
  double cost = rows * row / threads + (columns + 2) * kSeamCost;
  if (threads > 1) {
    const double depth = shape_.is_noisy ? 1 : std::clamp(rows / threads / 2, 1.0, kMostDepth);
    cost += kCrossingCost * pitch / 64 + kRoundsCost / depth;
  }
  // Twisted ghosts are copied down the columns, which at this pitch share a few sets of the cache.
  if (is_twisted_ && std::fmod(pitch, kAliasingPitch) == 0) cost *= 2;
  const double bare = real(across.cells) * real(down.cells) * real(shape_.boards * planes_) / 8;
  return bytes > kLargeBoard ? cost * std::pow(std::max(1.0, bytes / bare / 1.04), 16) : cost;
}

Fold Planner::choose_fold() const noexcept {
  constexpr std::int64_t kRowsForEveryPath = 24;
  constexpr std::int64_t kWidestAskedPatch = 1 << 20;
  const std::int64_t width = shape_.area.width();
  const std::int64_t height = shape_.area.height();
  const std::int64_t patches =
      static_cast<std::int64_t>(64 * context_.kernels.lanes) / shape_.boards;
  const std::int64_t most_across = std::min(patches, power_of_two_within(width / reach_));
  // The tiles and the depth that were asked for need stored rows, even if bits must stay idle.
  const std::int64_t least_rows =
      std::max(Shortcuts::are_on(context_.options) ? 1 : kRowsForEveryPath,
               asked_tiles_ + asked_depth_ == 0
                   ? 1
                   : 1 + std::min(kMostAskedTiles, std::max(asked_tiles_, threads_)) * 2 *
                             std::max<std::int64_t>(asked_depth_, 1));
  const std::int64_t most_down = power_of_two_within(height / std::max(least_rows, reach_));
  const auto down_for = [&](std::int64_t across) {
    return FoldAxis(height, std::min(patches / across, most_down));
  };

  std::int64_t best = 1;
  if (const std::int64_t asked = as_size(context_.options.tile_width()); asked != 0) {
    best =
        std::min(most_across,
                 power_of_two_within(2 * ceil_div(width, std::min(asked, kWidestAskedPatch)) - 1));
  } else {
    double least = std::numeric_limits<double>::infinity();
    for (std::int64_t across = 1; across <= most_across; across *= 2) {
      const double cost = cost_of({width, across}, down_for(across));
      if (cost < least) least = cost, best = across;
    }
  }
  return {{width, best}, down_for(best), context_.kernels.lanes, wraps_of(context_), planes_};
}

Tiling Planner::choose_tiling(const Fold& fold, std::uint64_t generations) const noexcept {
  constexpr std::int64_t kLeastRowsInPlace = 8;
  const std::int64_t rows = Tiling::tiled_rows(fold).rows();
  const double pitch = real(fold.pitch);
  Tiling tiling{.in_place = shape_.in_place && rows >= kLeastRowsInPlace && reach_ == 1};

  // Twisted edges need whole generations, so the threads start anew for each.
  const double work = work_ * (is_twisted_ ? 1 : static_cast<double>(generations));
  const double tiles =
      asked_tiles_ != 0 ? real(asked_tiles_) : std::min(real(threads_), work / kLeastWorkInTask);
  if (tiles >= 2) {
    tiling.tiles = std::max<std::int64_t>(
        1, static_cast<std::int64_t>(std::min(
               tiles, real(rows / std::max<std::int64_t>(tiling.in_place ? 4 : 2, reach_)))));
  }
  if (generations == 1 && !tiling.in_place) return tiling;

  const std::int64_t tile_rows = rows / tiling.tiles;
  const double tile_bytes = 2 * pitch * real(tile_rows);
  double depth = std::min(caches().depth(pitch), kMostWorkInPass * real(threads_) / work_);
  // A wedge is not cut into waves, so it should be a small part of the board.
  if (tiling.tiles == 1) depth = std::min(depth, real(tile_rows) / 8);
  // In place, the spare rows grow with the depth.
  if (tiling.in_place) depth = std::min(depth, std::max(8.0, real(tile_rows) / 64));
  if (shape_.is_noisy || (tiling.tiles == 1 && tile_bytes <= caches().level2 / 2)) depth = 1;
  if (asked_depth_ != 0) depth = real(asked_depth_);
  if (is_twisted_ || reach_ > 1) depth = 1;
  std::int64_t deepest = std::min(static_cast<std::int64_t>(depth), tile_rows / 2);
  if (tiling.in_place && !is_twisted_ && asked_depth_ != 1) {
    deepest = std::max<std::int64_t>(2, deepest - deepest % 2);  // That saves the copy.
  }
  tiling.depth = std::clamp<std::int64_t>(deepest, 1, as_size(generations));
  tiling.wave = static_cast<std::int64_t>(std::clamp(caches().wave_rows(pitch), 4.0, 64.0));
  if (!Shortcuts::are_on(context_.options)) tiling.wave = 2;
  return tiling;
}

std::uint64_t Planner::passes_at_once(const Tiling& tiling,
                                      std::uint64_t generations) const noexcept {
  constexpr double kWorkBetweenStops = 1 << 29;
  constexpr double kLeastWorkOfPass = 1 << 13;
  const auto depth = static_cast<std::uint64_t>(tiling.depth);
  if (generations < 2 * depth || !Shortcuts::are_on(context_.options)) return 1;
  const double pass = std::max(kLeastWorkOfPass,
                               work_ * real(tiling.depth) / real(std::min(tiling.tiles, threads_)));
  return std::clamp<std::uint64_t>(static_cast<std::uint64_t>(kWorkBetweenStops / pass), 1,
                                   generations / depth);
}

}  // namespace tilelife::detail
