// The auto engine's backend. It runs on the rung of the Ladder that the Chooser picks, and jumps
// over the periods that the CycleWatch finds.

#include "engine/auto/auto_backend.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <new>
#include <optional>
#include <utility>

#include "engine/auto/chooser.hpp"
#include "engine/auto/cycle_watch.hpp"
#include "engine/auto/ladder.hpp"
#include "engine/engine_table.hpp"
#include "engine/packed/board/folded_board.hpp"
#include "tilelife/error.hpp"

namespace tilelife::detail {
namespace {

/// A copy that any reading thread may make. The first to finish wins, and so none has to wait.
class LazyCopy {
 public:
  [[nodiscard]] const Backend* get() const noexcept { return winner_.load(); }

  const Backend& offer(std::unique_ptr<Backend> copy) noexcept {
    const Backend* winner = nullptr;
    if (!winner_.compare_exchange_strong(winner, copy.get())) return *winner;
    owned_ = std::move(copy);
    return *owned_;
  }

  /// Needs exclusive use.
  void reset() noexcept {
    owned_.reset();
    winner_.store(nullptr, std::memory_order_relaxed);
  }

 private:
  std::atomic<const Backend*> winner_ = nullptr;
  std::unique_ptr<Backend> owned_;
};

class AutoBackend final : public Backend {
 public:
  AutoBackend(Context& context, const BackendStart& start, Misjudgement misjudge)
      : ladder_(context, start),
        chooser_(context, ladder_),
        watch_(context.cap),
        is_bounded_(context.topology.is_bounded()),
        misjudge_(misjudge),
        generation_(start.generation) {}

  void prepare(std::uint64_t generations) override {
    if (call_ == 0) chooser_.note_first_call(generations);
    call_ = generations;
    is_watching_ = is_bounded_ && generations > 2 * CycleWatch::kShortestLeg;
    leg_end_ = 0;
    active().prepare(generations);
  }

  std::uint64_t advance(std::uint64_t remaining, StopToken stop) override {
    dense_copy_.reset();
    if (is_watching_ || better_ || chooser_.is_review_due()) [[unlikely]] {
      return review_and_advance(remaining, stop);
    }
    return advance_on_rung(remaining, stop);
  }

  [[nodiscard]] Uint128 population() const override {
    chooser_.note_count();
    return active().population();
  }
  [[nodiscard]] Rect bounds() const override { return active().bounds(); }
  [[nodiscard]] std::uint64_t digest() const override { return active().digest(); }
  [[nodiscard]] unsigned get(Point cell) const override { return active().get(cell); }

  void read(Point origin, CellView out) const override {
    chooser_.note_array_read(static_cast<double>(out.width()) * static_cast<double>(out.height()));
    active().read(origin, out);
  }

  void write(Point origin, ConstCellView cells) override {
    note_edit(static_cast<double>(std::max<std::size_t>(cells.width(), 64)) *
              static_cast<double>(cells.height()));
    active().write(origin, cells);
  }

  void place(const CellSet& cells) override {
    note_edit(cells_in(cells));
    active().place(cells);
  }

  void combine(Operation operation, const CellSet& other) override {
    note_edit(cells_in(other));
    active().combine(operation, other);
  }

  [[nodiscard]] Uint128 distance(const CellSet& other) const override {
    const double cells = cells_in(other);
    chooser_.note_read(cells);
    if (ladder_.rung() == Rung::tiles && FoldedBoard::of(other) != nullptr) {
      chooser_.note_comparison_with_folded();
    }
    return (chooser_.is_much_of_board(cells) ? for_whole_reads() : active()).distance(other);
  }

  [[nodiscard]] std::shared_ptr<const CellSet> snapshot() const override {
    chooser_.note_whole_read();
    return for_whole_reads().snapshot();
  }
  [[nodiscard]] std::shared_ptr<const CellSet> borrow() const override {
    chooser_.note_whole_read();
    return for_whole_reads().borrow();
  }

  // Only the dense rung takes fixed cells, and it holds them.
  [[nodiscard]] bool holds_fixed_cells() const noexcept override {
    return active().holds_fixed_cells();
  }
  bool follow_perturbation() override {
    watch_.forget();
    better_.reset();
    return active().follow_perturbation();
  }

  [[nodiscard]] Engine engine() const noexcept override { return ladder_.engine(); }
  [[nodiscard]] unsigned threads() const noexcept override { return active().threads(); }
  [[nodiscard]] std::uint64_t pass_depth() const noexcept override { return active().pass_depth(); }
  [[nodiscard]] bool has_jumped() const noexcept override { return has_jumped_; }

 private:
  [[nodiscard]] Backend& active() const noexcept { return ladder_.backend(); }

  /// Dense boards are compared and combined far more quickly than tiles. So tiles that cover much
  /// of their board lend out a dense copy, which serves until the cells change.
  [[nodiscard]] const Backend& for_whole_reads() const {
    if (ladder_.rung() != Rung::tiles) return active();
    if (const Backend* const copy = dense_copy_.get()) return *copy;
    return ladder_.suits_dense_copy() ? dense_copy_.offer(ladder_.dense_copy()) : active();
  }

  /// Roughly, the cells that a visit passes over.
  static double cells_in(const CellSet& cells) noexcept {
    if (const std::uint64_t bytes = cells.bytes_held()) return 8 * static_cast<double>(bytes);
    const Box area = cells.extent().box();
    return static_cast<double>(area.width) * static_cast<double>(area.height);
  }

  /// Whatever changes cells must call this first.
  void note_edit(double cells) {
    chooser_.note_write(cells);
    watch_.forget();
    dense_copy_.reset();
    clearance_ = 0;
    if (ladder_.rung() == Rung::tiles && chooser_.do_writes_pay_for_move() &&
        ladder_.suits_dense_copy()) {
      try_to_move(Rung::dense, call_, StopToken());
    }
  }

  std::uint64_t note_advance(std::uint64_t generations, double work) noexcept {
    chooser_.note_advance(generations, misjudge_ == nullptr ? work : work * misjudge_());
    generation_ += generations;
    return generations;
  }

  [[gnu::noinline]] std::uint64_t review_and_advance(std::uint64_t remaining, StopToken stop) {
    if (chooser_.is_review_due()) {
      better_ = chooser_.review({generation_, std::max(call_, remaining), remaining}, stop);
    }
    // A short leap costs a new tree as much as a long one, so the tiles do the odd generations.
    const std::uint64_t odd = remaining % Chooser::kFirstLeap;
    if (better_ == Rung::tree && odd != 0 && odd != remaining) return advance_on_rung(odd, stop);
    if (better_) try_to_move(*std::exchange(better_, std::nullopt), remaining, stop);
    // A tree repeats what it has seen at no cost, and needs long leaps.
    if (!is_watching_ || (ladder_.rung() == Rung::tree && !watch_.has_lead())) {
      return advance_on_rung(remaining, stop);
    }
    return advance_watched(remaining, stop);
  }

  std::uint64_t advance_watched(std::uint64_t remaining, StopToken stop) {
    if (generation_ >= leg_end_) {
      if (leg_end_ != 0) {
        watch_.end_leg(active(), generation_, chooser_.total_work(), chooser_.look_work(),
                       ladder_.rung() == Rung::dense);
      }
      // The engine is not told: a bounded board's future does not depend on its generation.
      if (const std::uint64_t period = watch_.period(); period != 0 && remaining >= period) {
        leg_end_ = 0;
        has_jumped_ = true;
        generation_ += remaining - remaining % period;
        return remaining - remaining % period;
      }
      const std::uint64_t leg =
          watch_.period() != 0 ? remaining : std::min(remaining, watch_.next_leg(generation_));
      leg_end_ = generation_ + leg;
      if (ladder_.rung() == Rung::tiles) active().prepare(leg);
    }
    return advance_on_rung(std::min(remaining, leg_end_ - generation_), stop);
  }

  std::uint64_t advance_on_rung(std::uint64_t remaining, StopToken stop) {
    if (ladder_.rung() == Rung::dense) {
      const std::uint64_t done = active().advance(remaining, stop);
      return note_advance(done, chooser_.dense_work(done));
    }
    return ladder_.rung() == Rung::tiles ? advance_tiles(remaining, stop)
                                         : advance_tree(remaining, stop);
  }

  std::uint64_t advance_tiles(std::uint64_t remaining, StopToken stop) {
    try {
      return advance_metered(remaining, stop);
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::limit || !retreat(remaining)) throw;
    }
    return advance_on_rung(remaining, stop);
  }

  std::uint64_t advance_metered(std::uint64_t most, StopToken stop) {
    const double before = ladder_.metered()->work();
    const std::uint64_t done = active().advance(most, stop);
    return note_advance(done, ladder_.metered()->work() - before);
  }

  [[gnu::noinline]] std::uint64_t advance_tree(std::uint64_t remaining, StopToken stop) {
    if (clearance_ < remaining) clearance_ = ladder_.clearance();
    if (clearance_ < std::min(remaining, Ladder::kLeastClearance)) {
      if (!ladder_.has(Rung::dense) || !try_to_move(Rung::tiles, remaining, stop)) {
        move(ladder_.has(Rung::dense) ? Rung::dense : Rung::tiles, remaining, stop);
      }
      return stop.requested() ? 0 : advance_on_rung(remaining, stop);
    }
    const std::uint64_t longest = std::min(std::bit_floor(clearance_), chooser_.longest_leap());
    // The tree leaps by the lowest bit of what it is asked for.
    const std::uint64_t most =
        remaining <= longest ? remaining : std::min(remaining & -remaining, longest);
    std::uint64_t done = 0;
    try {
      done = advance_metered(most, stop);
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::limit) throw;
      if (retreat(remaining)) return advance_on_rung(remaining, stop);
      done = advance_metered(most, stop);  // Now with the room that it had kept for returning.
    }
    clearance_ -= done;
    return done;
  }

  /// Goes down the ladder when a limit is met. Returns false if no lower rung has room.
  bool retreat(std::uint64_t remaining) {
    const bool has_moved =
        (ladder_.rung() == Rung::tree && try_to_move(Rung::tiles, remaining, StopToken())) ||
        (ladder_.has(Rung::dense) && try_to_move(Rung::dense, remaining, StopToken()));
    chooser_.note_failed_move();
    return has_moved;
  }

  /// Returns false after a stop request. Errors: limit.
  bool move(Rung to, std::uint64_t remaining, StopToken stop) {
    const Rung from = ladder_.rung();
    if (!ladder_.move_to(to, generation_, remaining, stop)) return false;
    better_.reset();
    clearance_ = 0;
    chooser_.note_move(from);
    return true;
  }

  bool try_to_move(Rung to, std::uint64_t remaining, StopToken stop) {
    try {
      return move(to, remaining, stop);
    } catch (const Error&) {
      chooser_.note_failed_move();
    } catch (const std::bad_alloc&) {
      chooser_.note_failed_move();
    }
    return false;
  }

  Ladder ladder_;
  Chooser chooser_;
  CycleWatch watch_;
  bool is_bounded_;
  bool is_watching_ = false;
  bool has_jumped_ = false;
  Misjudgement misjudge_;
  std::uint64_t generation_;
  std::uint64_t call_ = 0;
  std::uint64_t leg_end_ = 0;  // 0 until a leg has begun in this call.
  std::optional<Rung> better_;
  mutable LazyCopy dense_copy_;
  std::uint64_t clearance_ = 0;  // The tree may advance at least this far.
};

}  // namespace

std::unique_ptr<Backend> make_erratic_auto_backend(Context& context, const BackendStart& start,
                                                   Misjudgement misjudge) {
  if (!context.options.in_place() && !context.perturbation.has_noise()) {
    return std::make_unique<AutoBackend>(context, start, misjudge);
  }
  // In place, any move would need a copy of the board. Under noise nothing repeats.
  const auto can_do_it = [](const EngineInfo& info) { return info.suits_auto && info.in_place; };
  return std::ranges::find_if(all_engines(), can_do_it)->make(context, start);
}

std::unique_ptr<Backend> make_auto_backend(Context& context, const BackendStart& start) {
  return make_erratic_auto_backend(context, start, nullptr);
}

}  // namespace tilelife::detail
