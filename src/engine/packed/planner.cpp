// Deeper passes spend less on copying and on waiting for each other, but more on halos; more tasks
// share the work better, but have more halos or shorter rounds. The planner prices a few dozen such
// choices.
//
// The unit of cost is one generation of one sliced row, about 11 ns with AVX-512. The constants are
// rough on purpose: the optimum is flat, and no choice changes the result.

#include "engine/packed/planner.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#include "engine/packed/cache_budget.hpp"
#include "engine/packed/fold.hpp"

namespace tilelife::detail {
namespace {

constexpr std::array<std::int64_t, 14> kDepths{1,  2,  4,  8,  12, 16, 24,
                                               32, 40, 48, 64, 80, 96, kMaxDepth};

constexpr double kSliceCost = 1.6;         // Copying a row in and slicing it, or the reverse.
constexpr double kMemoryCost = 1;          // More for that beyond the cache, per bit of a cell.
constexpr double kNarrowStepCost = 1.5;    // A generation of 64 words in the narrow layout.
constexpr double kNarrowCopyCost = 4;      // Copying those in or out.
constexpr double kRingRows = 4;            // Closing a ring, for each generation.
constexpr double kRoundCost = 30;          // A round of a linked tile.
constexpr double kLinkCost = 4;            // Taking a generation's two rows from another core.
constexpr double kTileCost = 20;           // Setting a tile up.
constexpr double kForkCost = 300;          // Starting and joining a parallel pass,
constexpr double kForkCostPerThread = 10;  // and more for each thread in it.
constexpr double kThreadsPerChannel = 4;   // The threads that it takes to saturate memory.
constexpr double kStraggling = 0.04;       // The part of a task for which the others wait.
constexpr double kLinkedBytesPerThread = 1.5e6;
constexpr double kClearWin = 1.2;  // Threads are used only where they surely help.

/// A pass shallower than this is too short to hide the fetching of a tall strip, whose rows are far
/// apart. Short bands do better, because the hardware's own prefetcher can follow their rows.
constexpr std::int64_t kShallowDepth = 16;
constexpr std::int64_t kShortBand = 96;

/// No tile is taller, and no pass of a single tile longer, so that a stop request is soon seen.
constexpr std::int64_t kTallestBand = 1 << 16;
constexpr std::int64_t kMostUpdatesInSingleTile = std::int64_t{1} << 29;

double real(std::int64_t value) noexcept { return static_cast<double>(value); }

class Planner {
 public:
  Planner(const PlanRequest& request, const Options& options)
      : request_(request),
        width_(request.board.right),
        height_(request.board.bottom),
        fixed_width_(as_size(options.tile_width())),
        fixed_height_(as_size(options.tile_height())),
        fixed_depth_(options.pass_depth()) {}

  Tiling plan() {
    const std::int64_t deepest = std::min(request_.generations, kMaxDepth);
    if (fixed_depth_ != 0) {
      consider_depth(std::min(deepest, fixed_depth_));
    } else {
      for (const std::int64_t depth : kDepths) {
        consider_depth(std::min(deepest, depth));
        if (depth >= deepest) break;
      }
    }
    if (Tiling(request_.board, request_.edges, best_).is_single_tile()) {
      const std::int64_t cells = round_up(width_, 64) * round_up(height_, 16);
      best_.depth = fixed_depth_ != 0 ? fixed_depth_ : ceil_div(kMostUpdatesInSingleTile, cells);
    }
    return {request_.board, request_.edges, best_};
  }

 private:
  static std::int64_t as_size(std::uint64_t option) noexcept {
    return static_cast<std::int64_t>(std::min<std::uint64_t>(option, kMaxCoordinate));
  }

  void consider_depth(std::int64_t depth) {
    // Stepping in place needs each tile to be at least as tall as its neighbour's halo.
    const auto rows_that_fit =
        static_cast<std::int64_t>(cache_budget().narrow_tile_bytes) / (8 * ceil_div(width_, 64));
    if (width_ <= kNarrowWidth)
      consider_tasks({.depth = depth, .narrow_tile_rows = std::max(kMaxDepth, rows_that_fit)});
    if (width_ >= kNarrowWidth) consider_tasks({.depth = depth});
  }

  void consider_tasks(TilingShape shape) {
    if (fixed_width_ != 0) {
      const std::int64_t segments = ceil_div(fixed_width_, sliced::kSegmentCells);
      shape.most_segments = static_cast<int>(std::bit_ceil(
          static_cast<unsigned>(std::min<std::int64_t>(segments, sliced::kSegments))));
    }
    const Tiling whole(request_.board, request_.edges, shape);
    const std::int64_t most_groups = std::max<std::int64_t>(1, whole.strips().widest_count());
    if (fixed_width_ != 0 || fixed_height_ != 0) {
      shape.groups = fixed_width_ != 0 ? most_groups : 1;
      shape.bands = fixed_height_ != 0 ? ceil_div(height_, fixed_height_) : threads_or_rows();
      return consider(shape);
    }
    for (std::int64_t tasks = 1;; tasks = next_task_count(tasks)) {
      for (shape.groups = 1; shape.groups <= std::min(tasks, most_groups); shape.groups *= 2) {
        if (request_.threads_per_node % shape.groups != 0) continue;
        shape.bands = std::min(height_, tasks / shape.groups);
        if (!has_fixed_shares()) shape.bands *= ceil_div(height_, shape.bands * kTallestBand);
        consider(shape);
      }
      if (tasks >= most_tasks()) break;
    }
    if (shape.depth < kShallowDepth && !has_fixed_shares()) {
      shape.groups = 1;
      shape.bands = ceil_div(height_, kShortBand);
      consider(shape);
    }
  }

  [[nodiscard]] std::int64_t threads_or_rows() const noexcept {
    return std::min<std::int64_t>(request_.threads, height_);
  }

  /// Whether there is at most one task to a thread. In place, every task keeps its halos for the
  /// whole pass. On several nodes, a task that moved would leave its memory behind.
  [[nodiscard]] bool has_fixed_shares() const noexcept {
    return request_.in_place || request_.threads_per_node != 0;
  }

  [[nodiscard]] std::int64_t most_tasks() const noexcept {
    return std::int64_t{request_.threads} * (has_fixed_shares() || request_.threads == 1 ? 1 : 16);
  }

  /// Powers of two up to the thread count, then that times powers of two.
  [[nodiscard]] std::int64_t next_task_count(std::int64_t tasks) const noexcept {
    return tasks < request_.threads ? std::min<std::int64_t>(2 * tasks, request_.threads)
                                    : 2 * tasks;
  }

  void consider(TilingShape shape) {
    for (const bool is_linked : {false, true}) {
      shape.is_linked = is_linked;
      const Tiling tiling(request_.board, request_.edges, shape);
      if (is_linked && !can_link(tiling)) return;
      if (const double cost = cost_per_generation(tiling); cost < best_cost_) {
        best_cost_ = cost;
        best_ = shape;
      }
    }
  }

  /// Each linked tile has its own scratch, and all of that must be small beside the board or else
  /// about what the threads have anyway.
  [[nodiscard]] bool can_link(const Tiling& tiling) const {
    const TilingShape& shape = tiling.shape();
    if (request_.in_place || tiling.is_narrow() || shape.bands == 1) return false;
    const double bytes =
        real(shape.bands) * real(tiling.strips().count()) *
        static_cast<double>(sliced_scratch_bytes(tiling.largest_tile().height(), shape.depth));
    return bytes <= std::max(kLinkedBytesPerThread * request_.threads,
                             real(width_) * real(height_) / 8 / 50);
  }

  [[nodiscard]] double cost_per_generation(const Tiling& tiling) const {
    const auto tasks = static_cast<std::int64_t>(tiling.task_count());
    const std::int64_t threads = std::min<std::int64_t>(tasks, request_.threads);
    const std::int64_t passes =
        tiling.is_single_tile() ? 1 : ceil_div(request_.generations, tiling.shape().depth);
    const double depth = real(request_.generations) / real(passes);

    const double copy_cost =
        (tiling.is_narrow() ? kNarrowCopyCost : kSliceCost) + memory_cost(tiling, threads, depth);
    const double task = tiling.is_narrow() ? narrow_task_cost(tiling, depth, copy_cost)
                                           : sliced_task_cost(tiling, depth, copy_cost);
    double pass = task * real(ceil_div(tasks, threads));
    if (threads > 1) {
      const double forks = request_.in_place ? 2 : 1;
      pass += task * kStraggling + forks * (kForkCost + kForkCostPerThread * real(threads));
      pass *= kClearWin;
    }
    return pass / depth;
  }

  [[nodiscard]] double memory_cost(const Tiling& tiling, std::int64_t threads, double depth) const {
    const double bytes = real(width_) * real(height_) * request_.bits_per_cell / 8;
    if (bytes <= real(threads) * static_cast<double>(cache_budget().resident_bytes)) return 0;
    const bool scattered = tiling.strips().widest_count() > 1 && request_.bits_per_cell == 1 &&
                           height_ > kShortBand * tiling.shape().bands;
    return kMemoryCost * request_.bits_per_cell * (1 + real(threads) / kThreadsPerChannel) +
           (scattered ? std::max(0.0, real(kShallowDepth) - depth) / 4 : 0);
  }

  [[nodiscard]] double narrow_task_cost(const Tiling& tiling, double depth,
                                        double copy_cost) const {
    const double tiles = real(tiling.tile_count(0));
    const double halo_rows = tiling.is_single_tile() ? 0 : 2 * depth * tiles;
    const double rows = real(tiling.largest_region().height()) + halo_rows;
    return rows * real(ceil_div(width_, 64)) / 64 * (depth * kNarrowStepCost + 2 * copy_cost) +
           tiles * kTileCost;
  }

  /// The first group of strips has the most, and the last has the odd ones.
  [[nodiscard]] double sliced_task_cost(const Tiling& tiling, double depth,
                                        double copy_cost) const {
    const auto strip_cost = [&](int segments) {
      if (tiling.links(segments)) {
        const Fold fold(request_.board, segments, static_cast<std::int64_t>(depth), height_,
                        request_.edges, 0, tiling.shape().bands);
        const double rows = real(fold.band_rows);
        return (rows + kLinkCost) * depth + rows * 2 * copy_cost +
               (2 + 4 * depth / rows) * kRoundCost;
      }
      const Fold fold(tiling.largest_tile(), segments, static_cast<std::int64_t>(depth), height_,
                      request_.edges);
      const double rows = real(fold.band_rows);
      return (fold.is_ring ? rows + kRingRows : rows - depth) * depth + rows * 2 * copy_cost +
             kTileCost;
    };
    const Strips& strips = tiling.strips();
    const std::int64_t widest = strips.widest_count();
    const std::int64_t groups = tiling.shape().groups;
    const double widest_cost = strip_cost(tiling.shape().most_segments);
    double last_group = real(widest / groups) * widest_cost;
    for (std::int64_t i = widest; i < strips.count(); ++i) {
      last_group += strip_cost(strips[i].segments_across);
    }
    return std::max(last_group, real(ceil_div(widest, groups)) * widest_cost);
  }

  const PlanRequest& request_;
  std::int64_t width_;
  std::int64_t height_;
  std::int64_t fixed_width_;
  std::int64_t fixed_height_;
  std::int64_t fixed_depth_;
  TilingShape best_;
  double best_cost_ = std::numeric_limits<double>::infinity();
};

}  // namespace

Tiling plan_tiling(const PlanRequest& request, const Options& options) {
  return Planner(request, options).plan();
}

}  // namespace tilelife::detail
