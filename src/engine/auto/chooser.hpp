#pragma once

// Which rung of the ladder to run on. Every advance adds its work to an account, however short the
// call, and now and then a review compares the account with what a neighbouring rung would take:
//
//   dense   is known from the size of the board.
//   tiles   is estimated from samples of a board, or measured on a copy of a tree.
//   tree    can be learnt only by running on it, so it is tried when the run can afford the loss.

#include <atomic>
#include <cstdint>
#include <optional>

#include "engine/auto/ladder.hpp"

namespace tilelife::detail {

class Chooser {
 public:
  Chooser(const Context& context, const Ladder& ladder);

  /// A trial of the tree starts with a leap of this length, unless the calls are shorter.
  static constexpr std::uint64_t kFirstLeap = 64;

  /// Where the caller is.
  struct Outlook {
    std::uint64_t generation;
    std::uint64_t call;       ///< The generations that the present call asked for.
    std::uint64_t remaining;  ///< Of those.
  };

  [[nodiscard]] double dense_work(std::uint64_t generations) const noexcept {
    return kDenseCallWork + dense_rate_ * static_cast<double>(generations);
  }

  /// Of the whole run so far.
  [[nodiscard]] double total_work() const noexcept { return total_ + recent_work_; }

  /// Of reading all of a bounded board once.
  [[nodiscard]] double look_work() const;

  void note_first_call(std::uint64_t generations) noexcept;

  void note_advance(std::uint64_t generations, double work) noexcept {
    recent_generations_ += static_cast<double>(generations);
    recent_work_ += work;
    last_advance_ = generations;
    written_since_advance_ = 0;
  }

  /// Tiles and trees take longer over these than a dense board does.
  void note_write(double cells) noexcept;
  void note_read(double cells) const noexcept {
    if (cells >= kLeastRead) add(read_, cells);
  }
  void note_whole_read() const noexcept { note_read(board_cells_); }
  void note_count() const noexcept;

  /// A dense board has to be unfolded into an array.
  void note_array_read(double cells) const noexcept {
    note_read(cells);
    if (cells >= kLeastRead) add(unfolded_, cells);
  }

  /// On tiles. However few they are, a folded board that they are compared with is unfolded whole.
  void note_comparison_with_folded() const;

  [[nodiscard]] bool is_much_of_board(double cells) const noexcept {
    return 16 * cells >= board_cells_;
  }

  /// Whether the tiles take longer over the writes since the last step than over a move to dense.
  [[nodiscard]] bool do_writes_pay_for_move() const;

  [[nodiscard]] bool is_review_due() const noexcept {
    return recent_work_ + written_ >= interval_ ||
           read_.load(std::memory_order_relaxed) >= most_read_;
  }

  /// The tree cannot be reviewed within a leap, so it may take only one whose loss it can afford.
  [[nodiscard]] std::uint64_t longest_leap() const noexcept { return longest_leap_; }

  /// The rung to move to, if there is a better one.
  std::optional<Rung> review(const Outlook& outlook, StopToken stop);

  /// One of these follows every attempt to move, also one that review() did not ask for.
  void note_move(Rung from);
  void note_failed_move() noexcept;

 private:
  static constexpr double kDenseCallWork = 40;
  static constexpr double kLeastRead = 256;

  /// Threads that read at once may lose each other's counts, which is better than making them wait.
  static void add(std::atomic<double>& count, double cells) noexcept {
    count.store(count.load(std::memory_order_relaxed) + cells, std::memory_order_relaxed);
  }

  /// What a review looks back on and forward to. Rates are work for each generation.
  struct Account {
    double generations;
    double rate;
    double read;      ///< Cells.
    double unfolded;  ///< Of those, the ones that went into arrays.
    double written;   ///< The work that writing takes on tiles.
    double ahead;     ///< The generations that are likely to come.
    bool is_in_short_calls;
  };

  std::optional<Rung> review_dense(const Account& account, const Outlook& outlook);
  std::optional<Rung> review_tiles(const Account& account);
  void count_population();
  bool is_tree_worth_trying(const Account& account, double rate);
  std::optional<Rung> review_tree(const Account& account, const Outlook& outlook, StopToken stop);
  void measure_tiles(const Outlook& outlook, StopToken stop);
  [[nodiscard]] double allowance(const Account& account, double rate) const noexcept;
  [[nodiscard]] double access_work(const Account& account, double tiles) const noexcept;
  [[nodiscard]] double dense_move_work(double tiles) const noexcept;
  void set_most_read();
  void set_dense_rate(unsigned threads) noexcept;

  const Context& context_;
  const Ladder& ladder_;
  double board_cells_;  // 0 unless the board is bounded.
  double generation_work_;
  double dense_rate_ = 0;

  // Since the last review.
  double recent_work_ = 0;
  double recent_generations_ = 0;
  double written_ = 0;
  mutable std::atomic<double> read_ = 0;
  mutable std::atomic<double> unfolded_ = 0;
  double interval_;
  double most_read_ = 0;  // So many cells call for a review too.
  std::uint64_t last_advance_ = 0;
  double written_since_advance_ = 0;

  // Of the whole run.
  double total_ = 0;
  double generations_ = 0;
  double wasted_ = 0;      // On rungs that were given up, with the moves.
  double population_ = 0;  // Counted whenever the generations have doubled.
  double counted_at_ = 0;
  bool is_thinning_ = false;
  std::uint64_t reviews_ = 0;
  double next_climb_ = 0;  // The total before which no higher rung is considered.

  // Since the last move.
  double arrived_at_ = 0;
  double lost_ = 0;  // Against the rung below, since this one was last ahead.

  // What the tree is compared with.
  std::uint64_t longest_leap_ = kMaxGeneration;
  double warm_up_ = 0;
  double warm_up_used_ = 0;
  double leaves_ = 0;
  double tiles_rate_ = 0;
  double tiles_rate_per_leaf_;
  double tiles_measured_at_ = 0;
};

}  // namespace tilelife::detail
