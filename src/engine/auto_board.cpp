// Each topology has a steady engine, whose next generation costs about what the last one did, and a
// skipper, which is far quicker or far slower according to the pattern:
//
//                steady    skipper
//   bounded      packed    sparse
//   infinite     sparse    hashlife
//
// Now and then the skipper is tried on a copy of the cells, for a time that is small beside the
// run. If it overtakes the steady engine it takes over, until it has fallen as far behind again.

#include "engine/auto_board.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <new>
#include <utility>

#include "core/bitmap.hpp"
#include "core/quadtree/quadtree.hpp"
#include "tilelife/error.hpp"

namespace tilelife::detail {
namespace {

/// Shorter calls are neither timed nor long enough for a trial.
constexpr std::uint64_t kLeastTimedGenerations = 32;

/// Less than this cannot be timed well, and does not matter.
constexpr double kLeastSeconds = 0.0005;

/// What may be lost on the skipper, as shares of the time spent and of the time still to come.
constexpr double kShareOfPast = 1.0 / 16;
constexpr double kShareOfFuture = 1.0 / 100;

/// Early in a run there is most to gain, so trials may have up to this share of the time.
constexpr double kEarlyShareOfPast = 1.0 / 3;

// In conversions: the least time in which a skipper can show its speed, and about what hashlife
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

// Rough figures, for a pattern that starts on the skipper.
constexpr Costs kCostsPerLeaf{.generation = 3e-9, .conversion = 3e-7};
constexpr Costs kCostsPerCell{.generation = 4e-12, .conversion = 1e-10};

/// Cells that end early after a stop request, which a long conversion would otherwise sit through.
class InterruptibleCells final : public CellSet {
 public:
  InterruptibleCells(const CellSet& cells, StopToken stop) : cells_(cells), stop_(stop) {}

  [[nodiscard]] bool were_whole() const noexcept { return !is_cut_; }

  void visit(const Rect& window, SpanVisitor visitor) const override {
    cells_.visit(window, [&](const RowSpan& span) {
      if (is_cut_) return;
      if (stop_.requested()) return is_cut_.store(true);
      visitor(span);
    });
  }
  [[nodiscard]] Rect extent() const noexcept override { return cells_.extent(); }
  [[nodiscard]] std::uint64_t bytes_held() const noexcept override { return cells_.bytes_held(); }
  [[nodiscard]] const Quadtree* as_quadtree() const noexcept override {
    return cells_.as_quadtree();
  }

 private:
  const CellSet& cells_;
  StopToken stop_;
  mutable std::atomic<bool> is_cut_ = false;
};

class AutoBoard final : public Board {
 public:
  AutoBoard(Context& context, const PatternState& pattern, Stopwatch now)
      : context_(context),
        now_(now),
        is_bounded_(context.topology.is_bounded()),
        generation_(pattern.generation),
        skipping_(starts_on_skipper(*pattern.cells)) {
    const double start = now_();
    if (skipping_) {
      board_ = make_skipper(*pattern.cells);
      costs_ = is_bounded_ ? kCostsPerCell : kCostsPerLeaf;
    } else {
      board_ = make_steady(pattern.cells);
      steady_.conversion = now_() - start;
    }
  }

  void prepare(std::uint64_t generations) override { board_->prepare(generations); }

  std::uint64_t advance(std::uint64_t remaining, StopToken stop) override {
    const std::uint64_t done =
        skipping_ ? advance_skipper(remaining, stop) : advance_steady(remaining, stop);
    generation_ += done;
    return done;
  }

  [[nodiscard]] const CellSet& cells() const noexcept override { return board_->cells(); }
  [[nodiscard]] std::shared_ptr<const CellSet> snapshot() const override {
    return board_->snapshot();
  }
  void set_cells(Point first, std::uint64_t mask, std::uint64_t bits) override {
    board_->set_cells(first, mask, bits);
  }
  [[nodiscard]] Engine engine() const noexcept override { return board_->engine(); }
  [[nodiscard]] unsigned threads() const noexcept override { return board_->threads(); }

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

  struct SkipperRecord {
    double total = 0;
    double lost = 0;  ///< Against the steady engine, since it was last ahead.
    double size = 0;  ///< When last measured.
    std::uint64_t last_advance = 0;
    bool can_return = true;
  };

  [[nodiscard]] Uint128 packed_bytes() const {
    const Rect board = cells_of(context_.topology);
    return 2 * Bitmap::bytes_needed(board.right, board.bottom);
  }

  [[nodiscard]] bool starts_on_skipper(const CellSet& cells) const {
    const Quadtree* const tree = cells.as_quadtree();
    if (!is_bounded_) return tree != nullptr;
    // A pattern that is lost on its board. Even when full, sparse is half as quick as packed.
    constexpr unsigned kLeastBoardBytes = 1 << 17;
    const Uint128 bytes =
        tree != nullptr ? tree->expanded_leaves() * sizeof(Leaf) : Uint128{cells.bytes_held()};
    const bool is_soup = bytes == 0 && tree == nullptr && !cells.extent().empty();
    return !is_soup && !context_.rule.next_state(0) &&
           packed_bytes() > std::max<Uint128>(8 * bytes, kLeastBoardBytes);
  }

  [[nodiscard]] std::unique_ptr<Board> make_steady(const std::shared_ptr<const CellSet>& cells) {
    if (is_bounded_) return make_packed_board(context_, cells_of(context_.topology), cells);
    return make_sparse_board(context_, *cells, generation_);
  }

  /// The most that sparse may hold during a trial. Hashlife leaves this much, and shrinks into it
  /// when it is time to return.
  [[nodiscard]] std::uint64_t handover_bytes() const { return context_.cap.bytes() / 4; }

  /// It leaves room to return, if there can be any.
  [[nodiscard]] std::unique_ptr<Board> make_skipper(const CellSet& cells) {
    const std::uint64_t cap = context_.cap.bytes();
    if (is_bounded_) {
      const Uint128 reserved = packed_bytes() < cap - cap / 8 || board_ ? packed_bytes() : 0;
      return make_sparse_board(context_, cells, generation_, static_cast<std::uint64_t>(reserved));
    }
    std::unique_ptr<Board> skipper = make_hashlife_board(context_, cells, generation_);
    succeeds([&] { skipper->set_reserved(handover_bytes()); });
    return skipper;
  }

  /// What the steady engine's costs grow with: the board's cells, or the skipper's leaves.
  [[nodiscard]] double size_of(const Board& skipper) const {
    const Quadtree* const tree = skipper.cells().as_quadtree();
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
    if (remaining < kLeastTimedGenerations) return board_->advance(remaining, stop);
    if (review()) {
      std::uint64_t done = 0;
      succeeds([&] { done = consider_skipper(remaining, stop); });
      if (skipping_) return done != 0 ? done : advance_skipper(remaining, stop);
    }
    const double start = now_();
    const std::uint64_t done = board_->advance(remaining, stop);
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

  /// Returns how many generations the skipper has done, if it has taken over.
  std::uint64_t consider_skipper(std::uint64_t remaining, StopToken stop) {
    if (!is_bounded_ && cells().bytes_held() > handover_bytes()) return 0;
    const double future = steady_.per_generation * static_cast<double>(remaining);
    // With so far to go, hashlife need not prove itself.
    if (!is_bounded_ && !has_returned_ &&
        kShareOfFuture * future >
            std::max(kHashLifesSlowStart * steady_.conversion, steady_.total)) {
      if (std::unique_ptr<Board> skipper = copy_to_skipper(remaining, stop)) {
        hand_over(std::move(skipper), 0);
      }
      return 0;
    }
    const double allowance = steady_.since_trial * std::clamp(future / steady_.total / 8,
                                                              kShareOfPast, kEarlyShareOfPast);
    if (allowance < std::max(kShortestTrial * steady_.conversion, kLeastSeconds)) return 0;
    return try_skipper(remaining, stop.within(allowance));
  }

  /// Null after a stop request.
  std::unique_ptr<Board> copy_to_skipper(std::uint64_t remaining, StopToken stop) {
    steady_.since_trial = 0;
    const double start = now_();
    const InterruptibleCells source(cells(), stop);
    std::unique_ptr<Board> skipper = make_skipper(source);
    skipper->prepare(remaining);
    steady_.conversion = now_() - start;
    return source.were_whole() ? std::move(skipper) : nullptr;
  }

  std::uint64_t try_skipper(std::uint64_t remaining, StopToken stop) {
    std::unique_ptr<Board> skipper = copy_to_skipper(remaining, stop);
    std::uint64_t done = 0;
    for (int tries = 0; skipper && done < remaining && !stop.requested(); ++tries) {
      if (is_bounded_ && tries == kMostSparseTries) break;
      const double start = now_();
      const std::uint64_t last = skipper->advance(remaining - done, stop);
      done += last;
      if (kClearGain * (now_() - start) < steady_.per_generation * static_cast<double>(last)) {
        hand_over(std::move(skipper), last);
        return done;
      }
    }
    return 0;
  }

  void hand_over(std::unique_ptr<Board> skipper, std::uint64_t last_advance) {
    const double size = size_of(*skipper);
    costs_ = {steady_.per_generation / size, steady_.conversion / size};
    skipper_ = {.size = size, .last_advance = last_advance};
    board_ = std::move(skipper);
    skipping_ = true;
  }

  /// How long the skipper's next advance may take.
  [[nodiscard]] double patience(std::uint64_t remaining) const {
    const auto ahead = static_cast<double>(remaining);
    const double next = std::min(ahead, 2 * static_cast<double>(skipper_.last_advance));
    return kLeastSeconds + kShareOfPast * skipper_.total - skipper_.lost +
           skipper_.size *
               (2 * costs_.conversion + costs_.generation * (next + kShareOfFuture * ahead));
  }

  std::uint64_t advance_skipper(std::uint64_t remaining, StopToken stop) {
    while (skipper_.can_return) {
      if (patience(remaining) <= 0) {
        skipper_.size = size_of(*board_);  // The pattern may have grown.
        if (patience(remaining) < skipper_.lost / 4) return return_to_steady(remaining, stop);
      }
      const double start = now_();
      std::uint64_t done = 0;
      try {
        done = board_->advance(remaining, stop.within(patience(remaining)));
      } catch (const Error& error) {
        if (error.kind() != ErrorKind::limit) throw;
        return return_to_steady(remaining, stop);
      }
      const double seconds = now_() - start;
      const double saved = costs_.generation * skipper_.size * static_cast<double>(done);
      skipper_.total += seconds;
      skipper_.lost = std::max(0.0, skipper_.lost + seconds - saved);
      if (done != 0) skipper_.last_advance = done;
      if (done != 0 || stop.requested()) return done;
    }
    return board_->advance(remaining, stop);
  }

  /// Then advances, on the skipper and for good if the steady engine has no room.
  std::uint64_t return_to_steady(std::uint64_t remaining, StopToken stop) {
    skipper_.can_return = succeeds([&] {
      const double start = now_();
      board_->set_reserved(context_.cap.bytes() - handover_bytes());
      // Neither steady engine holds on to the skipper's cells.
      const InterruptibleCells source(cells(), stop);
      std::unique_ptr<Board> steady = make_steady({std::shared_ptr<void>(), &source});
      if (!source.were_whole()) return;
      steady->prepare(remaining);
      steady_ = {.total = steady_.total + skipper_.total, .conversion = now_() - start};
      has_returned_ = true;
      board_ = std::move(steady);
      skipping_ = false;
    });
    if (!skipping_) return advance_steady(remaining, stop);
    board_->set_reserved(0);
    return stop.requested() ? 0 : board_->advance(remaining, stop);
  }

  Context& context_;
  Stopwatch now_;
  bool is_bounded_;
  std::uint64_t generation_;
  bool skipping_;
  bool has_returned_ = false;
  std::unique_ptr<Board> board_;
  Costs costs_{};
  SteadyRecord steady_;
  SkipperRecord skipper_;
};

}  // namespace

double steady_seconds() noexcept {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

std::unique_ptr<Board> make_auto_board(Context& context, const PatternState& pattern,
                                       Stopwatch now) {
  return std::make_unique<AutoBoard>(context, pattern, now);
}

}  // namespace tilelife::detail
