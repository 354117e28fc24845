#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "mpi/communicator.hpp"
#include "platform/hardware.hpp"
#include "tilelife/options.hpp"

namespace tilelife::detail::mpi {

/// What a rank may use of its node, given the other ranks there.
struct NodeShare {
  /// Never empty. They are this rank's alone, unless there are too few to go round.
  std::vector<unsigned> processors;
  unsigned threads = 1;
  std::uint64_t memory = 0;

  /// False under MPI_THREAD_SINGLE, where the standard allows a process no second thread.
  bool may_start_threads = true;

  /// Counted among the ranks of this node.
  unsigned rank = 0;

  /// The processors of all nodes together.
  unsigned processors_of_job = 0;

  /// Collective.
  [[nodiscard]] static NodeShare among(const Communicator& ranks);

  /// With this share in place of the defaults, which would take the whole node.
  [[nodiscard]] Options applied_to(Options options) const;

  /// The ranks take devices in turn, from the `first` on. Only those of the same name count, so
  /// that none of them lands on a CPU's OpenCL beside the GPUs.
  [[nodiscard]] unsigned device_among(const std::vector<std::string>& names, unsigned first) const;
};

/// Deals each processor to one of the ranks that are allowed it, as evenly as that permits. Ranks
/// share a core only if there are too few. Both lists have an entry for each rank.
std::vector<std::vector<unsigned>> deal_processors(
    const Hardware& hardware, const std::vector<std::vector<unsigned>>& allowed);

}  // namespace tilelife::detail::mpi
