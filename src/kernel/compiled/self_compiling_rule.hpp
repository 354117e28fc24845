#pragma once

#include <cstddef>
#include <memory>

#include "kernel/kernel_rule.hpp"
#include "tilelife/rule.hpp"

namespace tilelife::detail {

struct CircuitCode;

/// A KernelRule that gets machine code of its own once there is enough work for it, and better code
/// as the work grows. Work is counted in cell updates on one thread.
class SelfCompilingRule : public KernelRule {
 public:
  explicit SelfCompilingRule(const Rule& rule = {}) noexcept : KernelRule(rule), rule_(rule) {}

  void record_work(double updates) noexcept { unreported_ += updates; }

  /// May compile the rule for vectors of `lanes` words, and so change `walks`. If it cannot, the
  /// built-in circuits go on. `at_any_cost` has it compiled however little work there is.
  void expect_work(double updates, std::size_t lanes, bool at_any_cost = false) noexcept {
    if (kind != Kind::life) consult_cache(updates, lanes, at_any_cost);
  }

  /// About how many times as long as Life it takes in a long run.
  [[nodiscard]] double cost_over_life(std::size_t lanes) const noexcept;

  /// For users.
  [[nodiscard]] const char* circuit_name() const noexcept {
    return kind == Kind::life ? "life" : walks != nullptr ? "compiled" : "general";
  }

 private:
  void consult_cache(double updates, std::size_t lanes, bool at_any_cost) noexcept;

  Rule rule_;
  std::shared_ptr<const CircuitCode> code_;
  double unreported_ = 0;
  double reported_ = 0;  // With the work that was ahead then.
};

}  // namespace tilelife::detail
