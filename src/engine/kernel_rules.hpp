#pragma once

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

  KernelRules(const Rule& rule, const Machine& machine) noexcept : even_(rule), machine_(machine) {}

  /// Under B0, an unbounded board follows one rule at even generations and perhaps another at odd.
  void set(const Rule& even, const Rule& odd) noexcept;

  [[nodiscard]] const AdaptiveRule& even() const noexcept { return even_; }
  [[nodiscard]] const AdaptiveRule& odd() const noexcept { return odd_ ? *odd_ : even_; }

  [[nodiscard]] double cost_over_life() const noexcept {
    return even_.cost_over_life(machine_.lanes);
  }

  // For engines that update every cell. Life has nothing to compile, and its steps can be so short
  // that the forecast would show.

  void expect_on_board(const Rect& board, std::uint64_t generations) {
    if (!is_life()) expect(near_updates(board, generations));
  }
  void record_on_board(const Rect& board, std::uint64_t generations) {
    if (!is_life()) record(updates_per_thread(board, generations));
  }

  // For engines that skip cells, whose next generations are taken to be like their last.

  void expect_on_tiles(std::uint64_t generations) noexcept;

  /// A thread has stepped a register tile by one generation `steps` times, in these `generations`.
  void record_on_tiles(double steps, std::uint64_t generations) noexcept;

  /// For a call that steps an array. A repeated call may not allocate, so only a call that is
  /// larger than all before it compiles. If it is likely to be repeated, the repeats help to pay
  /// for that.
  void expect_call(const Rect& array, std::uint64_t generations, bool is_repeated);

 private:
  [[nodiscard]] bool is_life() const noexcept {
    return even_.kind == KernelRule::Kind::life && !odd_;
  }

  [[nodiscard]] double updates_per_thread(const Rect& board, std::uint64_t generations) const;
  [[nodiscard]] double near_updates(const Rect& board, std::uint64_t generations) const;

  void record(double updates) noexcept;
  void expect(double updates) noexcept;

  AdaptiveRule even_;
  std::optional<AdaptiveRule> odd_;
  Machine machine_;

  // In cell updates on one thread.
  double last_generation_on_tiles_ = 0;
  double largest_call_ = 0;
};

}  // namespace tilelife::detail
