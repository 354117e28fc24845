#pragma once

#include "base/memory_cap.hpp"
#include "engine/rule_supplier.hpp"
#include "engine/shortcuts.hpp"
#include "kernel/kernels.hpp"
#include "parallel/executor.hpp"
#include "parallel/stop_token.hpp"
#include "rule/rule_table.hpp"
#include "tilelife/options.hpp"
#include "tilelife/perturbation.hpp"
#include "tilelife/rule.hpp"
#include "tilelife/topology.hpp"
#include "topology/edges.hpp"

namespace tilelife::detail {

/// What an engine runs with: the caller's choices, checked and resolved.
struct Context {
  /// For arrays, whose size changes from call to call. Errors: those of kernels_for.
  Context(const Rule& chosen_rule, Boundary boundary, const Options& chosen_options)
      : rule(chosen_rule),
        torus(boundary == Boundary::torus),
        options(chosen_options),
        kernels(kernels_for(options.isa())),
        cap(options.max_memory()),
        executor(options),
        rule_supplier(rule, {kernels.lanes, &executor, !Shortcuts::are_on(options)}) {}

  Context(const Rule& chosen_rule, const Topology& space, const Options& chosen_options)
      : Context(chosen_rule, is_twisted(space) ? Boundary::dead : space.boundary(),
                chosen_options) {
    topology = space;
    if (!space.is_bounded() && rule.next_state(0)) {
      rule_supplier.set(rule_over_background(rule, 0), rule_over_background(rule, 1));
    }
  }

  void set_rule(const Rule& next) noexcept {
    if (next == rule) return;
    rule = next;
    rule_supplier.set(next, next);
  }

  /// Under a rule with chance, the seed alone matters too.
  [[nodiscard]] bool is_perturbed() const noexcept {
    return !perturbation.empty() || rule.has_chance();
  }

  Rule rule;
  Topology topology;  ///< Not set for arrays.
  Perturbation perturbation;

  /// Whether the kernels wrap round. They take twisted edges for dead ones, which engines mend.
  bool torus;

  Options options;
  const Kernels& kernels;
  MemoryCap cap;
  Executor executor;

  /// On an unbounded board, these step the cells that differ from the background.
  RuleSupplier rule_supplier;
};

}  // namespace tilelife::detail
