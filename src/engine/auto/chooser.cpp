#include "engine/auto/chooser.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <new>
#include <utility>

#include "engine/auto/activity.hpp"
#include "engine/bands.hpp"
#include "engine/sparse/passes.hpp"
#include "tilelife/error.hpp"

namespace tilelife::detail {
namespace {

/// Less work than this does not matter.
constexpr double kLeastInterval = 100'000;

// What may be lost on rungs that are given up. The tree often loses for thousands of generations
// before it wins by far, so one long trial is worth more than many short ones. It gets a share of
// the whole run.
constexpr double kShareOfRun = 1.0 / 8;
constexpr double kShareInShortCalls = 1.0 / 24;

/// A pattern that is thinning out, as a soup does, will take less work than its present rate says.
constexpr double kThinningFuture = 0.25;

/// Estimating another rung may take this share of the work.
constexpr double kShareForEstimates = 1.0 / 64;

/// A copy in tiles is made only after this many times its own work.
constexpr double kLeastAgeInMoves = 6;

/// An estimate must be this much better to be worth a move.
constexpr double kClearGain = 1.15;

/// The tree gains from long leaps. Before those it loses about this many of the tiles' generations.
constexpr double kTreesSlowStart = 192;

/// A new tree has to compute even what is still, once.
constexpr double kWarmUpGenerations = 100;

// The work of moving cells to another rung, and of reading and writing tiles.
constexpr double kMoveWork = 20'000;
constexpr double kMoveWorkPerPiece = 1000;
constexpr double kMoveWorkPerDenseCell = 0.03;
constexpr double kReadWorkPerCell = 0.15;
constexpr double kUnfoldWorkPerCell = 0.025;
constexpr double kCountWorkPerCell = 0.006;
constexpr double kWriteWorkPerCell = 4;
constexpr double kTreeWritesSlower = 8;

constexpr double kTileCells = TileCells::kSide * TileCells::kSide;
constexpr double kSquareCells = kRegisterTileSide * kRegisterTileSide;

double move_work(double pieces) { return kMoveWork + kMoveWorkPerPiece * pieces; }

/// Only the part of a rectangle that has tiles in it is slow to read.
double read_work(double cells, double tiles, double board_cells) {
  if (board_cells == 0) return 0;
  return kReadWorkPerCell * cells * std::min(1.0, tiles * kTileCells / board_cells);
}

}  // namespace

Chooser::Chooser(const Context& context, const Ladder& ladder)
    : context_(context),
      ladder_(ladder),
      board_cells_(ladder.has(Rung::dense) ? cells_in(cells_of(context.topology)) : 0),
      generation_work_(square_generation_work(context)),
      interval_(ladder.rung() == Rung::dense ? 8 * kLeastInterval : kLeastInterval),
      tiles_rate_per_leaf_(tile_pass_work(generation_work_, TileCells::kHalo) / TileCells::kHalo /
                           2) {
  constexpr double kCellsPerThread = 1 << 19;
  set_most_read();
  if (!ladder.has(Rung::dense)) return;
  const double useful = board_cells_ / kCellsPerThread;
  set_dense_rate(ladder.rung() == Rung::dense ? ladder.backend().threads()
                 : useful < 2
                     ? 1
                     : static_cast<unsigned>(std::min<double>(useful, context.executor.threads())));
}

void Chooser::set_dense_rate(unsigned threads) noexcept {
  constexpr double kMostGhostWork = 60;  // The ghosts are half the work on a small board.
  const double work = board_cells_ / kSquareCells * generation_work_ / threads;
  dense_rate_ = work + std::min(work, kMostGhostWork);
}

// What these tiles take beyond a dense board. It is negative if they are quicker to read.
double Chooser::access_work(const Account& account, double tiles) const noexcept {
  const double saved = ladder_.has(Rung::dense) ? kUnfoldWorkPerCell * account.unfolded : 0;
  return account.written + read_work(account.read, tiles, board_cells_) - saved;
}

double Chooser::dense_move_work(double tiles) const noexcept {
  return move_work(tiles) + kMoveWorkPerDenseCell * board_cells_;
}

// Tiles that sleep take no work, so reviews by work alone would come late in a loop that reads.
void Chooser::set_most_read() {
  const bool can_descend = ladder_.rung() == Rung::tiles && ladder_.has(Rung::dense);
  most_read_ = can_descend
                   ? kLeastInterval / read_work(1, ladder_.metered()->pieces() + 1, board_cells_)
                   : std::numeric_limits<double>::infinity();
}

double Chooser::look_work() const {
  constexpr double kFixed = 500;
  constexpr double kPerRow = 8;
  if (ladder_.rung() != Rung::dense)
    return kFixed + kPerRow * TileCells::kSide * ladder_.metered()->pieces();
  return kFixed + kPerRow * static_cast<double>(context_.topology.height()) +
         kMoveWorkPerDenseCell * board_cells_;
}

// One pass over a large board may take longer than the whole run on tiles, so look before it.
void Chooser::note_first_call(std::uint64_t generations) noexcept {
  if (ladder_.rung() == Rung::dense && dense_work(generations) > 4 * interval_) interval_ = 0;
}

void Chooser::note_write(double cells) noexcept {
  written_ += kWriteWorkPerCell * cells;
  written_since_advance_ += kWriteWorkPerCell * cells;
}

void Chooser::note_count() const noexcept {
  note_read(board_cells_ * (kCountWorkPerCell / kReadWorkPerCell));
}

void Chooser::note_comparison_with_folded() const {
  if (!ladder_.has(Rung::dense)) return;
  const double work = 2 * kUnfoldWorkPerCell * board_cells_;
  note_read(work / read_work(1, ladder_.metered()->pieces() + 1, board_cells_));
}

bool Chooser::do_writes_pay_for_move() const {
  return written_since_advance_ > dense_move_work(ladder_.metered()->pieces());
}

double Chooser::allowance(const Account& account, double rate) const noexcept {
  if (account.is_in_short_calls) return kShareInShortCalls * total_ - wasted_;
  const double run = total_ + rate * account.ahead * (is_thinning_ ? kThinningFuture : 1);
  return kShareOfRun * run - wasted_;
}

std::optional<Rung> Chooser::review(const Outlook& outlook, StopToken stop) {
  if (recent_generations_ == 0) {
    written_ = 0;  // The cells are being set up, which says nothing of the run.
    read_ = unfolded_ = 0;
    if (interval_ != 0) return std::nullopt;
    const auto ahead = static_cast<double>(outlook.remaining);
    return review_dense({.generations = 1, .rate = dense_rate_, .ahead = ahead}, outlook);
  }
  const double generations = std::exchange(recent_generations_, 0);
  const double work = std::exchange(recent_work_, 0);
  total_ += work;
  generations_ += generations;
  ++reviews_;
  // A loop of calls is likely to go on for as long as it has run.
  const double earlier_calls = generations_ - static_cast<double>(outlook.call - outlook.remaining);
  const Account account{
      .generations = generations,
      .rate = work / generations,
      .read = read_.exchange(0, std::memory_order_relaxed),
      .unfolded = unfolded_.exchange(0, std::memory_order_relaxed),
      .written = std::exchange(written_, 0),
      .ahead = static_cast<double>(outlook.remaining) + 2 * std::max(0.0, earlier_calls),
      .is_in_short_calls = outlook.call < 4 * kFirstLeap};
  switch (ladder_.rung()) {
    case Rung::dense: return review_dense(account, outlook);
    case Rung::tiles: return review_tiles(account);
    case Rung::tree: return review_tree(account, outlook, stop);
  }
  return std::nullopt;
}

std::optional<Rung> Chooser::review_dense(const Account& account, const Outlook& outlook) {
  const unsigned threads = ladder_.backend().threads();
  set_dense_rate(threads);
  interval_ = std::max({kLeastInterval, interval_, total_ / 8});
  // Writing alone may rule the tiles out, and then the samples can be saved.
  if (!ladder_.has(Rung::tiles) || total_ < next_climb_ ||
      account.written > account.rate * account.generations) {
    return std::nullopt;
  }
  const unsigned depth = sparse_depth(context_, outlook.call, 1, 8);
  const Activity activity = sample_activity(context_, ladder_.backend(), depth, reviews_);
  interval_ = std::max(activity.work / kShareForEstimates, total_ / 8);

  const double access = access_work(account, activity.tiles);
  const double rate = activity.awake * tile_pass_work(generation_work_, depth) / depth / threads +
                      access / account.generations;
  const double move = dense_move_work(activity.tiles);
  const bool pays = (account.rate - kClearGain * rate) * account.ahead > move;
  return pays && allowance(account, 0) >= 0 ? std::optional(Rung::tiles) : std::nullopt;
}

std::optional<Rung> Chooser::review_tiles(const Account& account) {
  const double tiles = ladder_.metered()->pieces();
  const double access = access_work(account, tiles);
  const double rate = account.rate + access / account.generations;
  total_ += std::max(0.0, access);
  interval_ = std::max(kLeastInterval, (total_ - arrived_at_) / 32);
  set_most_read();
  if (ladder_.has(Rung::dense)) {
    const double excess = rate - dense_rate_ - kDenseCallWork;
    const double move = dense_move_work(tiles);
    lost_ = std::max(0.0, lost_ + excess * account.generations);
    if (lost_ > move && excess * account.ahead > move) return Rung::dense;
  }

  if (ladder_.has(Rung::tree) && generations_ >= 2 * counted_at_) count_population();
  return ladder_.has(Rung::tree) && total_ >= next_climb_ && is_tree_worth_trying(account, rate)
             ? std::optional(Rung::tree)
             : std::nullopt;
}

void Chooser::count_population() {
  const auto population = static_cast<double>(ladder_.backend().population());
  is_thinning_ = population < 0.9 * std::exchange(population_, population);
  counted_at_ = generations_;
}

bool Chooser::is_tree_worth_trying(const Account& account, double rate) {
  const double tiles = ladder_.metered()->pieces();
  const double warm_up = kWarmUpGenerations * generation_work_ * tiles;
  const double trial = 2 * move_work(tiles) + warm_up + kTreesSlowStart * rate;
  const double future = rate * account.ahead;
  // Before the first leap's length, it is not known whether the pattern is thinning out.
  if (generations_ < kFirstLeap || future < 4 * trial ||
      kTreeWritesSlower * account.written > rate * account.generations) {
    return false;
  }
  // Waiting costs little while a pattern thins out, so then the work to come does not count.
  if (allowance(account, is_thinning_ ? 0 : rate) < trial) return false;
  next_climb_ = total_ + move_work(tiles);
  if (ladder_.clearance() < 2 * Ladder::kLeastClearance) return false;
  tiles_rate_ = account.rate;
  warm_up_ = warm_up;
  return true;
}

std::optional<Rung> Chooser::review_tree(const Account& account, const Outlook& outlook,
                                         StopToken stop) {
  interval_ = account.is_in_short_calls ? kLeastInterval : 1;
  const double work = account.rate * account.generations;
  const double forgiven = std::min(warm_up_ - warm_up_used_, work / 2);
  warm_up_used_ += forgiven;
  const double rate = (work - forgiven + kTreeWritesSlower * account.written) / account.generations;
  const double lost_before = lost_;
  // The generations that it can still afford at this rate.
  const auto credit = [&](double tiles_rate_meanwhile) {
    lost_ = std::max(0.0, lost_before + (rate - tiles_rate_meanwhile) * account.generations);
    const double most = std::max(kTreesSlowStart * tiles_rate_, allowance(account, tiles_rate_));
    return rate > tiles_rate_ ? (most - lost_) / (rate - tiles_rate_) : 0x1p63;
  };
  const auto least_leap = static_cast<double>(std::min(kFirstLeap, outlook.call));
  double generations = credit(tiles_rate_);
  // The tiles' rate falls as a pattern settles, and rises as it grows.
  const double usual_age = (tiles_rate_ > 4 * rate ? 128 : kLeastAgeInMoves) * move_work(leaves_);
  if (generations < std::max(least_leap, 2 * account.generations) ||
      total_ - tiles_measured_at_ > std::max(usual_age, (total_ - arrived_at_) / 3)) {
    const double earlier_rate = tiles_rate_;
    measure_tiles(outlook, stop);
    generations = credit(earlier_rate == 0 ? tiles_rate_ : (earlier_rate + tiles_rate_) / 2);
  }
  longest_leap_ = std::bit_floor(static_cast<std::uint64_t>(
      std::clamp(generations / 2, static_cast<double>(kFirstLeap), 0x1p62)));
  // From 256 on, the tree doubles its leaps by itself.
  if (last_advance_ == kFirstLeap) longest_leap_ = std::min(longest_leap_, 2 * kFirstLeap);
  const bool pays = (rate - tiles_rate_) * account.ahead > move_work(leaves_);
  return generations < least_leap && pays ? std::optional(Rung::tiles) : std::nullopt;
}

// On a copy if that is cheap beside the work since the last one, and otherwise by the tree's size.
void Chooser::measure_tiles(const Outlook& outlook, StopToken stop) {
  leaves_ = std::max(1.0, ladder_.metered()->pieces());
  tiles_rate_ = tiles_rate_per_leaf_ * leaves_;
  if (total_ - tiles_measured_at_ < kLeastAgeInMoves * move_work(leaves_)) return;
  tiles_measured_at_ = total_;
  try {
    const std::unique_ptr<Backend> copy = ladder_.copy_in_tiles(outlook.generation, stop);
    if (!copy) return;
    const auto& tiles = dynamic_cast<const MeteredBackend&>(*copy);
    const unsigned depth = sparse_depth(context_, outlook.call, 1, 0);
    copy->prepare(depth);
    // Every tile is awake in the first two passes.
    for (int pass = 0; pass < 3; ++pass) {
      const double before = tiles.work();
      copy->advance(depth, stop);
      tiles_rate_ = (tiles.work() - before) / depth;
    }
    tiles_rate_per_leaf_ = tiles_rate_ / leaves_;
  } catch (const Error&) {           // NOLINT(bugprone-empty-catch): the estimate by size stands.
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch)
  }
}

void Chooser::note_move(Rung from) {
  total_ += std::exchange(recent_work_, 0);
  generations_ += std::exchange(recent_generations_, 0);
  const Rung to = ladder_.rung();
  if (to < from) {
    const double pieces =
        to == Rung::dense ? board_cells_ / kTileCells : ladder_.metered()->pieces();
    wasted_ += lost_ + warm_up_used_ + 2 * move_work(pieces);
    next_climb_ = 1.6 * total_;
    warm_up_ = warm_up_used_ = 0;
  }
  if (to == Rung::tree) {
    leaves_ = std::max(1.0, ladder_.metered()->pieces());
    tiles_rate_per_leaf_ = tiles_rate_ / leaves_;
  }
  arrived_at_ = tiles_measured_at_ = total_;
  lost_ = 0;
  longest_leap_ = to == Rung::tree ? kFirstLeap : kMaxGeneration;
  interval_ = to == Rung::tree ? 1 : kLeastInterval;
  set_most_read();
}

void Chooser::note_failed_move() noexcept {
  next_climb_ = 2 * total_work();
  interval_ = std::max(interval_, total_work());
  longest_leap_ = kMaxGeneration;
  most_read_ = std::numeric_limits<double>::infinity();
  lost_ = 0;
}

}  // namespace tilelife::detail
