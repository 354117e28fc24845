#pragma once

// What a record of a measurement says of the host, the moment and the processor time.

#include <string>

namespace tilelife::detail {

std::string host_name();

/// Such as `2027-01-31T09:05:00Z`.
std::string utc_date_and_time();

/// The processor time that has been used so far, in seconds.
struct ProcessorTime {
  double this_thread = 0;
  double other_threads = 0;
};

ProcessorTime read_processor_time() noexcept;

}  // namespace tilelife::detail
