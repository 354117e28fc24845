#pragma once

// What a record of a measurement says of the host, the moment and the build.

#include <map>
#include <string>

namespace tilelife::detail {

std::string host_name();

/// Such as `2027-01-31T09:05:00Z`.
std::string utc_date_and_time();

/// The environment's variables for OpenMP, which start with OMP_, GOMP_ or KMP_.
std::map<std::string, std::string> openmp_variables();

/// The options with which the library was compiled.
std::string build_flags();

}  // namespace tilelife::detail
