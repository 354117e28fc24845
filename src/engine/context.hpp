#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "base/memory_cap.hpp"
#include "base/rect.hpp"
#include "engine/shortcuts.hpp"
#include "kernel/compiled/adaptive_rule.hpp"
#include "kernel/kernels.hpp"
#include "parallel/executor.hpp"
#include "parallel/stop_token.hpp"
#include "rule/rule_table.hpp"
#include "tilelife/options.hpp"
#include "tilelife/rule.hpp"
#include "tilelife/topology.hpp"
#include "topology/edges.hpp"

namespace tilelife::detail {

/// What an engine runs with: the caller's choices, checked and resolved.
struct Context {
  /// For arrays, whose size changes from call to call. Errors: those of kernels_for.
  Context(const Rule& chosen_rule, Boundary boundary, const Options& chosen_options)
      : rule(chosen_rule),
        kernel_rule(chosen_rule),
        torus(boundary == Boundary::torus),
        options(chosen_options),
        kernels(kernels_for(options.isa())),
        cap(options.max_memory()),
        executor(options) {}

  Context(const Rule& chosen_rule, const Topology& space, const Options& chosen_options)
      : Context(chosen_rule, is_twisted(space) ? Boundary::dead : space.boundary(),
                chosen_options) {
    topology = space;
    if (space.is_bounded() || !rule.next_state(0)) return;
    const Rule even = rule_over_background(rule, 0);
    const Rule odd = rule_over_background(rule, 1);
    kernel_rule = AdaptiveRule(even);
    if (odd != even) odd_kernel_rule.emplace(odd);
  }

  void set_rule(const Rule& next) noexcept {
    if (next == rule) return;
    rule = next;
    kernel_rule = AdaptiveRule(next);
    largest_call = 0;
  }

  /// A thread's share of the cell updates on a board, of which only a large one gets every thread.
  [[nodiscard]] double updates_per_thread(const Rect& board,
                                          std::uint64_t generations) const noexcept {
    constexpr double kLeastCellsPerThread = 1 << 18;
    const double cells = static_cast<double>(board.width()) * static_cast<double>(board.height());
    const double share =
        std::max(cells / executor.threads(), std::min(cells, kLeastCellsPerThread));
    return share * static_cast<double>(generations);
  }

  /// Notes that the bit kernels have made this many cell updates on each thread.
  void record_work(double updates) noexcept {
    kernel_rule.record_work(odd_kernel_rule ? updates / 2 : updates);
    if (odd_kernel_rule) odd_kernel_rule->record_work(updates / 2);
  }

  /// Compiles the rule if that pays, given the work so far and these further updates on each
  /// thread. No kernel may be running.
  void expect_work(double updates) noexcept {
    const bool at_any_cost = !Shortcuts::are_on(options);
    kernel_rule.expect_work(updates, kernels.lanes, at_any_cost);
    if (odd_kernel_rule) odd_kernel_rule->expect_work(updates, kernels.lanes, at_any_cost);
  }

  /// The same for generations that have been asked for. The run may stop early or move to another
  /// engine, so only the first of them count.
  void expect_generations(const Rect& board, std::uint64_t generations) noexcept {
    constexpr std::uint64_t kNearGenerations = 256;
    constexpr double kNearUpdates = 1 << 30;
    const double near = std::max(updates_per_thread(board, kNearGenerations), kNearUpdates);
    expect_work(std::min(updates_per_thread(board, generations), near));
  }

  /// For a call that steps an array. A repeated call may not allocate, so only a call that is
  /// larger than all before it compiles. If it `is_repeated`, its repeats help to pay for that.
  void expect_call(const Rect& array, std::uint64_t generations, bool is_repeated) noexcept {
    constexpr double kLikelyCalls = 64;
    constexpr double kEnoughForAnyRule = 1 << 27;
    const double updates = updates_per_thread(array, generations);
    if (updates <= largest_call) return;
    largest_call = updates;
    record_work(updates);
    expect_work(
        std::max(updates, is_repeated ? std::min(kLikelyCalls * updates, kEnoughForAnyRule) : 0));
  }

  Rule rule;

  /// An unbounded board holds the cells that differ from the background. Under B0 those follow
  /// another rule, and perhaps a second one at odd generations.
  AdaptiveRule kernel_rule;
  std::optional<AdaptiveRule> odd_kernel_rule;
  double largest_call = 0;  ///< In updates_per_thread().

  Topology topology;  ///< Not set for arrays.

  /// Whether the kernels wrap round. They take twisted edges for dead ones, which engines mend.
  bool torus;

  Options options;
  const Kernels& kernels;
  MemoryCap cap;
  Executor executor;
};

}  // namespace tilelife::detail
