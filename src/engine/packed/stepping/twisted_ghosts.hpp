#pragma once

#include <span>
#include <vector>

#include "kernel/folded/folded_kernels.hpp"
#include "tilelife/topology.hpp"

namespace tilelife::detail {

/// The ghosts beyond edges that are neither dead nor joined straight across. The fold takes those
/// edges for dead ones, and each ghost then gets the cell that the topology sees there.
class TwistedGhosts {
 public:
  /// Check bytes_needed() against the memory cap first.
  TwistedGhosts(const Fold& fold, const Topology& topology);

  [[nodiscard]] static Uint128 bytes_needed(const Fold& fold) noexcept;

  /// For FoldedKernels::copy_bits, once the other ghosts are filled.
  [[nodiscard]] std::span<const BitCopy> copies() const noexcept { return copies_; }

 private:
  [[nodiscard]] static Uint128 count(const Fold& fold) noexcept;

  std::vector<BitCopy> copies_;
};

}  // namespace tilelife::detail
