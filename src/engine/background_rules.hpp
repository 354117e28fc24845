#pragma once

#include <array>
#include <cstdint>

#include "engine/context.hpp"
#include "kernel/tiles/register_kernels.hpp"

namespace tilelife::detail {

/// The rule as the register kernels need it. On an unbounded board they step the cells that differ
/// from the background, which under B0 may take one rule at even generations and another at odd.
class BackgroundRules {
 public:
  explicit BackgroundRules(const Context& context) noexcept
      : rules_{&context.kernel_rules.even(), &context.kernel_rules.odd()},
        period_(rules_[0] == rules_[1] ? 1 : 2) {}

  /// Runs from generations of the same phase give the same cells.
  [[nodiscard]] unsigned phase(std::uint64_t generation) const noexcept {
    return static_cast<unsigned>(generation) & (period_ - 1);
  }

  [[nodiscard]] RegisterRun run(std::uint64_t from, unsigned generations) const noexcept {
    return {rules_[phase(from)], rules_[phase(from + 1)], generations};
  }

 private:
  std::array<const KernelRule*, 2> rules_;
  unsigned period_;
};

}  // namespace tilelife::detail
