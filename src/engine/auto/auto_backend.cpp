// Of two engines that can do a job, the steady one's next generation costs about what the last one
// did. The challenger skips more, and is far quicker or far slower according to the pattern. They
// are packed and sparse on a bounded board, and sparse and hashlife on the plane.
//
// Now and then the challenger is tried on a copy of the cells, for a time that is small beside the
// run. If it overtakes the steady engine it takes over, until it has fallen as far behind again.

#include "engine/auto/auto_backend.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <new>
#include <utility>

#include "cells/bitmap.hpp"
#include "cells/quadtree/quadtree.hpp"
#include "engine/engine_table.hpp"
#include "tilelife/error.hpp"

namespace tilelife::detail {
namespace {

/// Shorter calls are neither timed nor long enough for a trial.
constexpr std::uint64_t kLeastTimedGenerations = 32;

/// Less than this cannot be timed well, and does not matter.
constexpr double kLeastSeconds = 0.0005;

/// What may be lost on the challenger, as shares of the time spent and of the time still to come.
constexpr double kShareOfPast = 1.0 / 16;
constexpr double kShareOfFuture = 1.0 / 100;

/// Early in a run there is most to gain, so trials may have up to this share of the time.
constexpr double kEarlyShareOfPast = 1.0 / 3;

// In conversions: the least time in which a challenger can show its speed, and about what hashlife
// loses against sparse while a soup boils.
constexpr double kShortestTrial = 4;
constexpr double kHashLifesSlowStart = 64;

/// Sparse is at its full speed after the first two passes.
constexpr int kMostSparseTries = 5;

/// Speeds that differ by less than this are the same.
constexpr double kClearGain = 1.25;

/// What the steady engine costs, in seconds for each unit of size_of().
struct Costs {
  double generation;
  double conversion;  ///< To it or from it.
};

// Rough figures, for a pattern that starts on the challenger.
constexpr Costs kCostsPerLeaf{.generation = 3e-9, .conversion = 3e-7};
constexpr Costs kCostsPerCell{.generation = 4e-12, .conversion = 1e-10};

/// Cells that end early after a stop request, which a long conversion would otherwise sit through.
class InterruptibleCells final : public CellSet {
 public:
  InterruptibleCells(std::shared_ptr<const CellSet> cells, StopToken stop)
      : cells_(std::move(cells)), stop_(stop) {}

  [[nodiscard]] bool were_whole() const noexcept { return !is_cut_; }

  void visit(const Rect& window, SpanVisitor visitor) const override {
    cells_->visit(window, [&](const RowSpan& span) {
      if (is_cut_) return;
      if (stop_.requested()) return is_cut_.store(true);
      visitor(span);
    });
  }
  [[nodiscard]] Rect extent() const noexcept override { return cells_->extent(); }
  [[nodiscard]] std::uint64_t bytes_held() const noexcept override { return cells_->bytes_held(); }
  [[nodiscard]] const Quadtree* as_quadtree() const noexcept override {
    return cells_->as_quadtree();
  }

 private:
  std::shared_ptr<const CellSet> cells_;
  StopToken stop_;
  mutable std::atomic<bool> is_cut_ = false;
};

class AutoBackend final : public Backend {
 public:
  AutoBackend(Context& context, const BackendStart& start, const EngineInfo& steady,
              const EngineInfo& challenger, Stopwatch now)
      : context_(context),
        steady_engine_(steady),
        challenger_engine_(challenger),
        now_(now),
        generation_(start.generation),
        on_challenger_(starts_on_challenger(*start.cells)) {
    const double began = now_();
    if (on_challenger_) {
      active_ = make_challenger(*start.cells);
      costs_ = challenger.memoizes ? kCostsPerLeaf : kCostsPerCell;
    } else {
      active_ = steady.make(context, start);
      steady_.conversion = now_() - began;
    }
  }

  void prepare(std::uint64_t generations) override { active_->prepare(generations); }

  std::uint64_t advance(std::uint64_t remaining, StopToken stop) override {
    const std::uint64_t done =
        on_challenger_ ? advance_challenger(remaining, stop) : advance_steady(remaining, stop);
    generation_ += done;
    return done;
  }

  [[nodiscard]] Uint128 population() const override { return active_->population(); }
  [[nodiscard]] Rect bounds() const override { return active_->bounds(); }
  [[nodiscard]] std::uint64_t digest() const override { return active_->digest(); }
  void read(Point origin, CellView out) const override { active_->read(origin, out); }
  void write(Point origin, ConstCellView cells) override { active_->write(origin, cells); }
  void place(const CellSet& cells) override { active_->place(cells); }
  [[nodiscard]] std::shared_ptr<const CellSet> snapshot() const override {
    return active_->snapshot();
  }
  [[nodiscard]] std::shared_ptr<const CellSet> borrow() const override { return active_->borrow(); }
  [[nodiscard]] Engine engine() const noexcept override { return active_->engine(); }
  [[nodiscard]] unsigned threads() const noexcept override { return active_->threads(); }

 private:
  /// Times are in seconds.
  struct SteadyRecord {
    double total = 0;
    double since_trial = 0;
    double since_review = 0;
    double generations_since_review = 0;
    double per_generation = 0;  ///< At the last review.
    double conversion = 0;
  };

  struct ChallengerRecord {
    double total = 0;
    double lost = 0;  ///< Against the steady engine, since it was last ahead.
    double size = 0;  ///< When last measured.
    std::uint64_t last_advance = 0;
    bool can_return = true;
  };

  /// For a steady engine that stores the whole board.
  [[nodiscard]] Uint128 steady_bytes() const {
    const Rect board = cells_of(context_.topology);
    return 2 * Bitmap::bytes_needed(board.right, board.bottom) * steady_engine_.bits_per_cell;
  }

  [[nodiscard]] bool starts_on_challenger(const CellSet& cells) const {
    const Quadtree* const tree = cells.as_quadtree();
    if (challenger_engine_.memoizes) return tree != nullptr;
    // A pattern that is lost on its board. Even when full, sparse is half as quick as packed.
    constexpr unsigned kLeastBoardBytes = 1 << 17;
    const Uint128 bytes =
        tree != nullptr ? tree->expanded_leaves() * sizeof(Leaf) : Uint128{cells.bytes_held()};
    const bool is_soup = bytes == 0 && tree == nullptr && !cells.extent().empty();
    return !is_soup && !context_.rule.next_state(0) &&
           steady_bytes() > std::max<Uint128>(8 * bytes, kLeastBoardBytes);
  }

  /// The most that sparse may hold during a trial. Hashlife leaves this much, and shrinks into it
  /// when it is time to return.
  [[nodiscard]] std::uint64_t handover_bytes() const { return context_.cap.bytes() / 4; }

  /// It leaves room to return, if there can be any.
  [[nodiscard]] std::unique_ptr<Backend> make_challenger(const CellSet& cells) {
    const std::uint64_t cap = context_.cap.bytes();
    if (!challenger_engine_.memoizes) {
      const Uint128 reserved = steady_bytes() < cap - cap / 8 || active_ ? steady_bytes() : 0;
      return challenger_engine_.make(
          context_, {borrowed(cells), generation_, static_cast<std::uint64_t>(reserved)});
    }
    std::unique_ptr<Backend> challenger =
        challenger_engine_.make(context_, {borrowed(cells), generation_});
    succeeds([&] { challenger->set_reserved(handover_bytes()); });
    return challenger;
  }

  /// What the steady engine's costs grow with: the board's cells, or the challenger's leaves.
  [[nodiscard]] double size_of(const Backend& challenger) const {
    const std::shared_ptr<const CellSet> cells = challenger.borrow();
    const Quadtree* const tree = cells->as_quadtree();
    const Box board = cells_of(context_.topology).box();
    return static_cast<double>(tree != nullptr ? tree->expanded_leaves() + 1
                                               : Uint128{board.width} * board.height);
  }

  /// Returns false if memory or another limit got in the way.
  template <class Action>
  static bool succeeds(const Action& action) {
    try {
      action();
      return true;
    } catch (const Error&) {
      return false;
    } catch (const std::bad_alloc&) {
      return false;
    }
  }

  std::uint64_t advance_steady(std::uint64_t remaining, StopToken stop) {
    if (remaining < kLeastTimedGenerations) return active_->advance(remaining, stop);
    if (review()) {
      std::uint64_t done = 0;
      succeeds([&] { done = consider_challenger(remaining, stop); });
      if (on_challenger_) return done != 0 ? done : advance_challenger(remaining, stop);
    }
    const double start = now_();
    const std::uint64_t done = active_->advance(remaining, stop);
    steady_.since_review += now_() - start;
    steady_.generations_since_review += static_cast<double>(done);
    return done;
  }

  /// Takes stock at growing intervals, and returns whether it has.
  bool review() {
    SteadyRecord& record = steady_;
    if (record.since_review < std::max(kLeastSeconds, record.total / 4) ||
        record.generations_since_review == 0) {
      return false;
    }
    const double seconds = std::exchange(record.since_review, 0);
    record.total += seconds;
    record.since_trial += seconds;
    record.per_generation = seconds / std::exchange(record.generations_since_review, 0);
    return true;
  }

  /// Returns how many generations the challenger has done, if it has taken over.
  std::uint64_t consider_challenger(std::uint64_t remaining, StopToken stop) {
    if (challenger_engine_.memoizes && borrow()->bytes_held() > handover_bytes()) return 0;
    const double future = steady_.per_generation * static_cast<double>(remaining);
    // With so far to go, hashlife need not prove itself.
    if (challenger_engine_.memoizes && !has_returned_ &&
        kShareOfFuture * future >
            std::max(kHashLifesSlowStart * steady_.conversion, steady_.total)) {
      if (std::unique_ptr<Backend> challenger = copy_to_challenger(remaining, stop)) {
        hand_over(std::move(challenger), 0);
      }
      return 0;
    }
    const double allowance = steady_.since_trial * std::clamp(future / steady_.total / 8,
                                                              kShareOfPast, kEarlyShareOfPast);
    if (allowance < std::max(kShortestTrial * steady_.conversion, kLeastSeconds)) return 0;
    return try_challenger(remaining, stop.within(allowance));
  }

  /// Null after a stop request.
  std::unique_ptr<Backend> copy_to_challenger(std::uint64_t remaining, StopToken stop) {
    steady_.since_trial = 0;
    const double start = now_();
    const InterruptibleCells source(borrow(), stop);
    std::unique_ptr<Backend> challenger = make_challenger(source);
    challenger->prepare(remaining);
    steady_.conversion = now_() - start;
    return source.were_whole() ? std::move(challenger) : nullptr;
  }

  std::uint64_t try_challenger(std::uint64_t remaining, StopToken stop) {
    std::unique_ptr<Backend> challenger = copy_to_challenger(remaining, stop);
    std::uint64_t done = 0;
    for (int tries = 0; challenger && done < remaining && !stop.requested(); ++tries) {
      if (!challenger_engine_.memoizes && tries == kMostSparseTries) break;
      const double start = now_();
      const std::uint64_t last = challenger->advance(remaining - done, stop);
      done += last;
      if (kClearGain * (now_() - start) < steady_.per_generation * static_cast<double>(last)) {
        hand_over(std::move(challenger), last);
        return done;
      }
    }
    return 0;
  }

  void hand_over(std::unique_ptr<Backend> challenger, std::uint64_t last_advance) {
    const double size = size_of(*challenger);
    costs_ = {steady_.per_generation / size, steady_.conversion / size};
    challenger_ = {.size = size, .last_advance = last_advance};
    active_ = std::move(challenger);
    on_challenger_ = true;
  }

  /// How long the challenger's next advance may take.
  [[nodiscard]] double patience(std::uint64_t remaining) const {
    const auto ahead = static_cast<double>(remaining);
    const double next = std::min(ahead, 2 * static_cast<double>(challenger_.last_advance));
    return kLeastSeconds + kShareOfPast * challenger_.total - challenger_.lost +
           challenger_.size *
               (2 * costs_.conversion + costs_.generation * (next + kShareOfFuture * ahead));
  }

  std::uint64_t advance_challenger(std::uint64_t remaining, StopToken stop) {
    while (challenger_.can_return) {
      if (patience(remaining) <= 0) {
        challenger_.size = size_of(*active_);  // The pattern may have grown.
        if (patience(remaining) < challenger_.lost / 4) return return_to_steady(remaining, stop);
      }
      const double start = now_();
      std::uint64_t done = 0;
      try {
        done = active_->advance(remaining, stop.within(patience(remaining)));
      } catch (const Error& error) {
        if (error.kind() != ErrorKind::limit) throw;
        return return_to_steady(remaining, stop);
      }
      const double seconds = now_() - start;
      const double saved = costs_.generation * challenger_.size * static_cast<double>(done);
      challenger_.total += seconds;
      challenger_.lost = std::max(0.0, challenger_.lost + seconds - saved);
      if (done != 0) challenger_.last_advance = done;
      if (done != 0 || stop.requested()) return done;
    }
    return active_->advance(remaining, stop);
  }

  /// Then advances, on the challenger and for good if the steady engine has no room.
  std::uint64_t return_to_steady(std::uint64_t remaining, StopToken stop) {
    challenger_.can_return = succeeds([&] {
      const double start = now_();
      active_->set_reserved(context_.cap.bytes() - handover_bytes());
      // Neither steady engine holds on to the challenger's cells.
      const InterruptibleCells source(borrow(), stop);
      std::unique_ptr<Backend> steady =
          steady_engine_.make(context_, {borrowed(source), generation_});
      if (!source.were_whole()) return;
      steady->prepare(remaining);
      steady_ = {.total = steady_.total + challenger_.total, .conversion = now_() - start};
      has_returned_ = true;
      active_ = std::move(steady);
      on_challenger_ = false;
    });
    if (!on_challenger_) return advance_steady(remaining, stop);
    active_->set_reserved(0);
    return stop.requested() ? 0 : active_->advance(remaining, stop);
  }

  Context& context_;
  const EngineInfo& steady_engine_;
  const EngineInfo& challenger_engine_;
  Stopwatch now_;
  std::uint64_t generation_;
  bool on_challenger_;
  bool has_returned_ = false;
  std::unique_ptr<Backend> active_;
  Costs costs_{};
  SteadyRecord steady_;
  ChallengerRecord challenger_;
};

double steady_seconds() noexcept {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace

std::unique_ptr<Backend> make_timed_auto_backend(Context& context, const BackendStart& start,
                                                 Stopwatch now) {
  const EngineInfo* steady = nullptr;
  for (const EngineInfo& info : all_engines()) {
    if (!info.suits_auto || !info.runs_on(context.topology) ||
        (context.options.in_place() && !info.in_place)) {
      continue;
    }
    if (steady != nullptr) return std::make_unique<AutoBackend>(context, start, *steady, info, now);
    steady = &info;
  }
  return steady->make(context, start);
}

std::unique_ptr<Backend> make_auto_backend(Context& context, const BackendStart& start) {
  return make_timed_auto_backend(context, start, steady_seconds);
}

}  // namespace tilelife::detail
