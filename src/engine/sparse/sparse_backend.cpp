// The sparse engine's backend.

#include <algorithm>

#include "cells/word_list.hpp"
#include "engine/metered_backend.hpp"
#include "engine/sparse/active_tiles.hpp"
#include "engine/sparse/passes.hpp"

namespace tilelife::detail {
namespace {

class SparseBackend final : public MeteredBackend {
 public:
  SparseBackend(Context& context, const BackendStart& start)
      : MeteredBackend(context),
        generation_work_(square_generation_work(context)),
        tiles_(context, *start.cells, start.reserved),
        generation_(start.generation) {}

  void prepare(std::uint64_t generations) override {
    depth_ = sparse_depth(context(), generations, tiles_.usually_awake(), tiles_.map().size());
  }

  std::uint64_t advance(std::uint64_t remaining, StopToken stop) override {
    std::uint64_t done = 0;
    try {
      for (std::size_t steps = 0; done < remaining && steps < kTileStepsPerAdvance;) {
        const auto depth = static_cast<unsigned>(
            std::min<std::uint64_t>(tiles_.near_coordinate_limit() ? 1 : depth_, remaining - done));
        const std::size_t tiles_before = tiles_.map().size();
        const std::size_t awake = tiles_.plan_pass(depth);
        std::uint64_t generations = awake == 0 ? (remaining - done) / depth / 2 * 2 * depth : 0;
        if (generations == 0) {
          const RegisterRun run = context().rule_supplier.for_tiles(
              generation_, depth, {static_cast<double>(awake * depth) / threads(), depth},
              remaining - done);
          if (!tiles_.run_pass(run, stop)) break;
          generations = depth;
        }
        generation_ += generations;
        done += generations;
        steps += awake + 1;
        const double added = std::max(0.0, pieces() - static_cast<double>(tiles_before));
        add_work(kPassWork + kScanWorkPerTile * pieces() + kNewTileWork * added +
                 tile_pass_work(generation_work_, depth) * static_cast<double>(awake) / threads());
      }
    } catch (...) {
      if (done == 0) throw;  // Otherwise the next call meets the same error.
    }
    return done;
  }

  [[nodiscard]] double pieces() const override { return static_cast<double>(tiles_.map().size()); }

  [[nodiscard]] Uint128 population() const override {
    Uint128 population = 0;
    tiles_.map().for_each_tile([&](const SparseTile& /*tile*/, const TileCells& cells) {
      population += context().kernels.count_bits(cells.rows);
    });
    return population;
  }

  [[nodiscard]] Rect bounds() const override { return tiles_.map().bounds(); }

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
  // Work, beside that of stepping tiles.
  static constexpr double kPassWork = 30;
  static constexpr double kScanWorkPerTile = 0.02;
  static constexpr double kNewTileWork = 400;

  /// Enough work to hide the cost of reporting progress.
  static constexpr std::size_t kTileStepsPerAdvance = 1024;

  double generation_work_;
  ActiveTiles tiles_;
  std::uint64_t generation_;
  unsigned depth_ = 1;
};

}  // namespace

std::unique_ptr<Backend> make_sparse_backend(Context& context, const BackendStart& start) {
  return std::make_unique<SparseBackend>(context, start);
}

}  // namespace tilelife::detail
