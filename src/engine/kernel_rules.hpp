#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "base/rect.hpp"
#include "kernel/compiled/adaptive_rule.hpp"
#include "parallel/executor.hpp"
#include "tilelife/rule.hpp"

namespace tilelife::detail {

/// A job's rule as its kernels run it, and the forecast of work that decides when it is compiled.
/// The members named `expect` may compile, so no kernel may be running then.
class KernelRules {
 public:
  struct Machine {
    std::size_t lanes;
    const Executor* executor;
    bool compiles_at_any_cost;
  };

  KernelRules(const Rule& rule, const Machine& machine) noexcept : machine_(machine) {
    set(rule, rule);
  }

  /// Under B0, an unbounded board follows one rule at even generations and perhaps another at odd.
  void set(const Rule& even, const Rule& odd) noexcept;

  [[nodiscard]] const AdaptiveRule& even() const noexcept { return even_; }
  [[nodiscard]] const AdaptiveRule& odd() const noexcept { return odd_ ? *odd_ : even_; }

  /// The even rule with x and y exchanged, for folded boards.
  [[nodiscard]] const AdaptiveRule& transposed() const noexcept {
    return transposed_ ? *transposed_ : even_;
  }

  [[nodiscard]] double cost_over_life() const noexcept {
    return even_.cost_over_life(machine_.lanes);
  }

  // For folded boards. Life has nothing to compile, and its steps can be so short
  // that the forecast would show.

  void expect_on_board(const Rect& board, std::uint64_t generations) {
    if (!is_life()) expect(transposed_ ? *transposed_ : even_, near_updates(board, generations));
  }
  void record_on_board(const Rect& board, std::uint64_t generations) {
    if (!is_life())
      (transposed_ ? *transposed_ : even_).record_work(updates_per_thread(board, generations));
  }

  // For engines that skip cells, whose next generations are taken to be like their last.

  void expect_on_tiles(std::uint64_t generations) noexcept;

  /// A thread has stepped a register tile by one generation `steps` times, in these `generations`.
  void record_on_tiles(double steps, std::uint64_t generations) noexcept;

  /// For a call that steps an array. A repeated call may not allocate, so only a call that is
  /// larger than all before it compiles. If it is likely to be repeated, the repeats help to pay
  /// for that.
  void expect_call(const Rect& array, std::uint64_t generations, bool is_folded, bool is_repeated);

 private:
  [[nodiscard]] bool is_life() const noexcept {
    return even_.kind == KernelRule::Kind::life && !odd_;
  }

  [[nodiscard]] double updates_per_thread(const Rect& board, std::uint64_t generations) const;
  [[nodiscard]] double near_updates(const Rect& board, std::uint64_t generations) const;

  void expect(AdaptiveRule& rule, double updates) const noexcept;

  AdaptiveRule even_;
  std::optional<AdaptiveRule> odd_;
  std::optional<AdaptiveRule> transposed_;  // Unless the rule is symmetric.
  Machine machine_;

  // In cell updates on one thread.
  double last_generation_on_tiles_ = 0;
  std::array<double, 2> largest_calls_{};  // In reading order, and folded.
};

}  // namespace tilelife::detail
