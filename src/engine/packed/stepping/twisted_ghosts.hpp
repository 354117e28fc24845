#pragma once

#include <cstdint>
#include <vector>

#include "kernel/folded/fold.hpp"
#include "tilelife/topology.hpp"

namespace tilelife::detail {

/// The ghosts beyond edges that are neither dead nor joined straight across. The fold takes those
/// edges for dead ones, and each ghost then gets the cell that the topology sees there.
class TwistedGhosts {
 public:
  /// Check bytes_needed() against the memory cap first.
  TwistedGhosts(const Fold& fold, const Topology& topology);

  [[nodiscard]] static Uint128 bytes_needed(const Fold& fold) noexcept;

  /// The ghosts must have been filled as for dead edges.
  void add_to(std::uint8_t* first_row) const noexcept;

 private:
  /// Both count bits, as Fold::bit_of does.
  struct Copy {
    std::int64_t from;
    std::int64_t to;
  };

  [[nodiscard]] static Uint128 count(const Fold& fold) noexcept;

  std::vector<Copy> copies_;
};

}  // namespace tilelife::detail
