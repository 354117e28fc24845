// The hashlife engine's backend: how a run is cut into leaps, and how those are fitted into memory.

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>
#include <vector>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "cells/quadtree/building.hpp"
#include "engine/hashlife/collector.hpp"
#include "engine/hashlife/leap.hpp"
#include "engine/metered_backend.hpp"
#include "engine/shortcuts.hpp"

namespace tilelife::detail {
namespace {

class HashLifeBackend final : public MeteredBackend {
 public:
  HashLifeBackend(Context& context, const CellSet& cells, std::uint64_t generation,
                  std::uint64_t reserved)
      : MeteredBackend(context),
        generation_work_(square_generation_work(context)),
        store_(std::make_shared<NodeStore>(context.cap, std::max(reserved, cells.bytes_held()))),
        tree_(store_, cells.as_quadtree() != nullptr
                          ? copy_tree(*store_, *cells.as_quadtree())
                          : build_tree(*store_, cells, kMacrocellCentre)),
        generation_(generation) {
    store_->set_reserved(reserved);
  }

  // The shortest leaps come first, while the pattern is smallest. They then double, which in all is
  // hardly more work than one long leap, and leaves whole generations to stop at on the way.
  std::uint64_t advance(std::uint64_t remaining, StopToken stop) override {
    if (tree_.root().ref == kEmpty) {
      generation_ += remaining;
      return remaining;
    }
    const double work_before = work();
    for (;;) {
      const int log2 = std::min(std::countr_zero(remaining), longest_log2_);
      const Outcome outcome = try_leap(log2, stop);
      if (outcome == Outcome::stopped) return 0;
      if (outcome == Outcome::too_long) {
        longest_log2_ = log2 - 1;
        unfinished_.clear();
        continue;
      }
      const std::uint64_t generations = std::uint64_t{1} << log2;
      generation_ += generations;
      generations_run_ += generations;
      ++leaps_since_room_;
      // Slow leaps stay a small part of the run, so that a stop or a kill loses little.
      const bool is_quick = work() - work_before < kQuickLeapWork;
      if (outcome == Outcome::done && log2 == longest_log2_ &&
          (is_quick || generations <= generations_run_ / 8)) {
        ++longest_log2_;
      }
      return generations;
    }
  }

  [[nodiscard]] double pieces() const override {
    return static_cast<double>(tree_.expanded_leaves());
  }

  [[nodiscard]] const CellSet& cells() const noexcept override { return tree_; }

  [[nodiscard]] std::shared_ptr<const CellSet> snapshot() const override {
    auto store = std::make_shared<NodeStore>(context().cap);
    const Square root = copy_tree(*store, tree_);
    return std::make_shared<Quadtree>(std::move(store), root);
  }

  void set_cells(Point first, std::uint64_t mask, std::uint64_t bits) override {
    if (is_nearly_full()) collect(tree_.root(), false, StopToken());
    tree_ = {store_, with_cells(*store_, tree_.root(), first, mask, bits)};
  }

  void set_reserved(std::uint64_t bytes) override {
    if (bytes + store_->bytes_held() > context().cap.bytes()) {
      auto bare = std::make_shared<NodeStore>(context().cap, std::max(bytes, store_->bytes_held()));
      tree_ = {bare, copy_tree(*bare, tree_)};
      store_ = std::move(bare);
      unfinished_.clear();
    }
    store_->set_reserved(bytes);
  }

  [[nodiscard]] Engine engine() const noexcept override { return Engine::hashlife; }
  [[nodiscard]] unsigned threads() const noexcept override { return threads_; }

 private:
  enum class Outcome { done, done_in_tight_memory, stopped, too_long };

  // Work, beside that of the generations of leaves.
  static constexpr double kLeapWork = 500;
  static constexpr double kSplitWork = 250;
  static constexpr double kLeafWork = 160;

  static constexpr double kQuickLeapWork = 1e9;

  /// Until the store is this large, other threads would take longer to start than the work.
  static constexpr std::size_t kLeastSharedNodes = 1 << 15;

  /// A leap that fills a capped store more often than this is forgetting what it needs.
  static constexpr int kMostCappedCollections = 4;

  /// A store that lasts for this many leaps is far larger than any of them needs.
  static constexpr std::uint64_t kManyLeaps = 128;

  /// Whether the squares around the root might not fit.
  [[nodiscard]] bool is_nearly_full() const noexcept {
    return store_->nodes.room() < 128 || store_->leaves.room() < 4;
  }

  Room collect(const Square& root, bool pressed, StopToken stop) {
    Filling filling = pressed ? Filling::within_leap : Filling::usual;
    if (std::exchange(leaps_since_room_, 0) >= kManyLeaps) filling = Filling::over_many_leaps;
    std::vector<Ref> needed{tree_.root().ref, root.ref};
    for (const std::vector<Ref>& squares : unfinished_) {
      needed.insert(needed.end(), squares.begin(), squares.end());
    }
    return make_room(*store_, needed, filling, stop);
  }

  /// The pattern with enough margin that the result of this leap holds all of it.
  Square padded_root(int log2) {
    Square root = with_margin(*store_, without_margin(*store_, tree_.root()));
    do {
      root = with_margin(*store_, root);
    } while (root.level < log2 + 3);
    return root;
  }

  /// Returns false if the result of a leap is not on the plane. Errors: limit if it was one
  /// generation.
  bool move_to(const Square& result, int log2) {
    const Quadtree next(store_, result);
    if (next.lies_on_plane()) {
      tree_ = next;
      return true;
    }
    if (log2 != 0) return false;
    fail(ErrorKind::limit, "the next generation would pass the coordinate limit of 2^62");
  }

  /// Errors: limit if one generation is too long.
  Outcome try_leap(int log2, StopToken stop) {
    if (is_nearly_full()) collect(tree_.root(), false, stop);
    if (stop.requested() || !index_store(*store_, context().executor, stop))
      return Outcome::stopped;
    const Square root = padded_root(log2);
    int capped = 0;
    for (int collections = 0;; ++collections) {
      if (const std::optional<Ref> result = run_threads(root, log2, capped != 0, stop)) {
        if (!move_to(root.concentric(*result, root.level - 1), log2)) return Outcome::too_long;
        return capped == 0 ? Outcome::done : Outcome::done_in_tight_memory;
      }
      if (stop.requested()) return Outcome::stopped;
      const Room room = collect(root, collections != 0, stop);
      if (!index_store(*store_, context().executor, stop)) return Outcome::stopped;
      if (room != Room::ample) ++capped;
      if (log2 != 0 && (room == Room::scarce || capped > kMostCappedCollections)) {
        return Outcome::too_long;
      }
      if (room == Room::scarce) {
        unfinished_.clear();
        fail(ErrorKind::limit,
             "the pattern on the hashlife engine needs more memory than the memory cap of {}",
             describe_bytes(context().cap.bytes()));
      }
    }
  }

  std::optional<Ref> run_threads(const Square& root, int log2, bool is_tight, StopToken stop) {
    const bool is_worth_sharing = !is_tight && (store_->nodes.capacity() >= kLeastSharedNodes ||
                                                !Shortcuts::are_on(context().options));
    threads_ = is_worth_sharing ? context().executor.threads() : 1;
    store_->leaves.admit_workers(threads_);
    store_->nodes.admit_workers(threads_);
    RuleSupplier& rules = context().rule_supplier;
    const std::uint64_t generations = std::uint64_t{1} << log2;
    Leap leap{.store = *store_,
              .kernels = *context().kernels.registers,
              .leaf_run = rules.for_tiles(generation_, 1U << std::min(log2, kLeafLevel - 1),
                                          last_work_, generations),
              .log2_generations = log2,
              .phase = rules.phase(generation_),
              .stop = stop,
              .is_shared = threads_ > 1,
              .squares_at_once = is_tight ? 1 : kMostSquaresAtOnce};
    unfinished_.resize(threads_);
    for (std::vector<Ref>& squares : unfinished_) {
      squares.clear();
      squares.reserve(leap.most_unfinished(root.level));
    }
    std::atomic<std::int64_t> result = -1;
    context().executor.run(threads_, [&](std::size_t worker, unsigned /*slot*/) {
      if (const std::optional<Ref> found =
              take_part(leap, static_cast<unsigned>(worker), root, unfinished_[worker])) {
        result = *found;
      }
    });
    add_work(kLeapWork + (kSplitWork * static_cast<double>(leap.squares_split) +
                          kLeafWork * static_cast<double>(leap.leaves_made) +
                          generation_work_ * static_cast<double>(leap.leaf_generations)) /
                             threads_);
    last_work_ = {static_cast<double>(leap.leaf_generations) / threads_, generations};
    if (result < 0) return std::nullopt;
    for (std::vector<Ref>& squares : unfinished_) squares.clear();
    return static_cast<Ref>(result);
  }

  double generation_work_;
  RuleSupplier::TileWork last_work_;
  std::shared_ptr<NodeStore> store_;
  Quadtree tree_;
  std::vector<std::vector<Ref>> unfinished_;  // For each thread of an interrupted leap.
  std::uint64_t generation_;
  std::uint64_t generations_run_ = 0;
  std::uint64_t leaps_since_room_ = 0;
  int longest_log2_ = 8;
  unsigned threads_ = 1;
};

}  // namespace

std::unique_ptr<Backend> make_hashlife_backend(Context& context, const BackendStart& start) {
  return std::make_unique<HashLifeBackend>(context, *start.cells, start.generation, start.reserved);
}

}  // namespace tilelife::detail
