#pragma once

// What the library knows of itself and of the machine that it runs on.

#include <cstdint>
#include <string>
#include <vector>

#include "tilelife/export.hpp"

namespace tilelife {

/// The library's version, such as `0.3.0`.
TILELIFE_API std::string version();

/// The compiler that built the library, and its version.
TILELIFE_API std::string compiler();

TILELIFE_API std::string processor_name();

/// The instruction sets usable here, best first. The last is always `scalar`: plain 64-bit words.
TILELIFE_API std::vector<std::string> available_isas();

/// The OpenCL devices that `gpu` can run on, GPUs first, each as `name (kind, platform)`. The kind
/// is `GPU`, `CPU` or `accelerator`. The first call loads the OpenCL library, if there is one.
/// A child that is forked after that has no devices.
TILELIFE_API std::vector<std::string> available_devices();

/// The processors that this process may use, by its affinity mask and its cgroup's quota. A thread
/// that OpenMP has bound to one of its places may use them all.
TILELIFE_API unsigned available_threads();

/// What the machine has; 0 if the system does not say.
TILELIFE_API unsigned socket_count();
TILELIFE_API unsigned numa_node_count();
TILELIFE_API unsigned core_count();

/// The bytes in one data cache of level 1, 2 or 3; 0 if there is none or the system does not say.
TILELIFE_API std::uint64_t cache_size(unsigned level);

/// 80% of the bytes that the machine, the cgroup and `ulimit -v` allow.
TILELIFE_API std::uint64_t default_max_memory();

}  // namespace tilelife
