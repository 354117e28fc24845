#pragma once

#include <array>
#include <cstdint>

#include "engine/context.hpp"
#include "kernel/register_kernels.hpp"
#include "rule/rule_table.hpp"

namespace tilelife::detail {

/// The rule as the register kernels need it. On an unbounded board they step the cells that differ
/// from the background, which under B0 may take one rule at even generations and another at odd.
class BackgroundRules {
 public:
  explicit BackgroundRules(const Context& context) {
    std::array rules{context.rule, context.rule};
    if (!context.topology.is_bounded()) {
      rules = {rule_over_background(context.rule, 0), rule_over_background(context.rule, 1)};
    }
    rules_ = {KernelRule(rules[0]), KernelRule(rules[1])};
    period_ = rules[0] == rules[1] ? 1 : 2;
  }

  /// Runs from generations of the same phase give the same cells.
  [[nodiscard]] unsigned phase(std::uint64_t generation) const noexcept {
    return static_cast<unsigned>(generation) & (period_ - 1);
  }

  [[nodiscard]] RegisterRun run(std::uint64_t from, unsigned generations) const noexcept {
    return {&rules_[phase(from)], &rules_[phase(from + 1)], generations};
  }

 private:
  std::array<KernelRule, 2> rules_;
  unsigned period_;
};

}  // namespace tilelife::detail
