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
  TwistedGhosts(const Fold& fold, const Topology& topology);

  /// For FoldedKernels::copy_bits, once the other ghosts are filled.
  [[nodiscard]] std::span<const BitCopy> copies() const noexcept { return copies_; }

 private:
  /// Lengthens the last copy if it can, so the list grows with the patches and not with the cells.
  void append(std::int64_t from_bit, std::int64_t to_bit);

  std::vector<BitCopy> copies_;
};

}  // namespace tilelife::detail
