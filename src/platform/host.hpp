#pragma once

// What a record of a measurement says of the machine and the moment.

#include <string>

namespace tilelife::detail {

std::string host_name();

/// Such as `2027-01-31T09:05:00Z`.
std::string utc_date_and_time();

/// Of the whole machine, whatever this process may use. A count is 0 if the system does not say.
struct MachineTopology {
  unsigned sockets = 0;
  unsigned numa_nodes = 0;
  unsigned cores = 0;
  unsigned hardware_threads = 0;
};

MachineTopology read_machine_topology();

/// The processor time that has been used so far, in seconds.
struct ProcessorTime {
  double this_thread = 0;
  double other_threads = 0;
};

ProcessorTime read_processor_time() noexcept;

}  // namespace tilelife::detail
