// The sparse engine's backend: how a run is cut into passes.

#include <algorithm>

#include "cells/word_list.hpp"
#include "engine/background_rules.hpp"
#include "engine/cell_set_backend.hpp"
#include "engine/sparse/across_edges.hpp"
#include "engine/sparse/active_tiles.hpp"

namespace tilelife::detail {
namespace {

class SparseBackend final : public CellSetBackend {
 public:
  SparseBackend(Context& context, const BackendStart& start)
      : CellSetBackend(context),
        rules_(context),
        tiles_(context, *start.cells, start.reserved),
        generation_(start.generation) {}

  // A change of depth wakes every tile for two passes. A run that ends in a shallow pass has two of
  // them, so where most tiles sleep, a lesser depth that divides the run is quicker.
  void prepare(std::uint64_t generations) override {
    depth_ = deepest_pass(context().topology);
    if (context().options.pass_depth() != 0) {
      depth_ = std::min(depth_, context().options.pass_depth());
      return;
    }
    unsigned divisor = depth_;
    while (generations % divisor != 0) --divisor;
    const auto work = [&](unsigned depth, Uint128 tiles, std::uint64_t passes) {
      return tiles * passes * (depth + kGenerationsPerGather);
    };
    const std::size_t awake = tiles_.usually_awake();
    if (generations <= kShortRun ||
        work(divisor, awake, generations / divisor) <
            work(depth_, awake, generations / depth_) + work(depth_, tiles_.map().size(), 4)) {
      depth_ = divisor;
    }
  }

  std::uint64_t advance(std::uint64_t remaining, StopToken stop) override {
    std::uint64_t done = 0;
    try {
      for (std::size_t steps = 0; done < remaining && steps < kTileStepsPerAdvance;) {
        const auto depth = static_cast<unsigned>(
            std::min<std::uint64_t>(tiles_.near_coordinate_limit() ? 1 : depth_, remaining - done));
        const std::size_t awake = tiles_.plan_pass(depth);
        std::uint64_t generations = awake == 0 ? (remaining - done) / depth / 2 * 2 * depth : 0;
        if (generations == 0) {
          if (!tiles_.run_pass(rules_.run(generation_, depth), stop)) break;
          generations = depth;
        }
        generation_ += generations;
        done += generations;
        steps += awake + 1;
      }
    } catch (...) {
      if (done == 0) throw;  // Otherwise the next call meets the same error.
    }
    return done;
  }

  [[nodiscard]] const CellSet& cells() const noexcept override { return tiles_.map(); }

  [[nodiscard]] std::shared_ptr<const CellSet> snapshot() const override {
    return std::make_shared<WordList>(cells(), context().cap);
  }

  void set_cells(Point first, std::uint64_t mask, std::uint64_t bits) override {
    tiles_.set_cells(first, mask, bits);
  }

  [[nodiscard]] Engine engine() const noexcept override { return Engine::sparse; }
  [[nodiscard]] unsigned threads() const noexcept override { return tiles_.threads(); }

 private:
  /// Gathering a tile and storing it take about as long as this many of its generations.
  static constexpr unsigned kGenerationsPerGather = 3;

  /// Runs this short would be all disturbance, and never show how many tiles can sleep.
  static constexpr std::uint64_t kShortRun = 64;

  /// Enough work to hide the cost of reporting progress.
  static constexpr std::size_t kTileStepsPerAdvance = 1024;

  BackgroundRules rules_;
  ActiveTiles tiles_;
  std::uint64_t generation_;
  unsigned depth_ = 1;
};

}  // namespace

std::unique_ptr<Backend> make_sparse_backend(Context& context, const BackendStart& start) {
  return std::make_unique<SparseBackend>(context, start);
}

}  // namespace tilelife::detail
