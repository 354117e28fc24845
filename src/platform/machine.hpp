#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/integers.hpp"

namespace tilelife::detail {

/// No affinity mask has room for more.
inline constexpr unsigned kMostProcessors = 1024;

/// The processors in the calling thread's affinity mask, in ascending order.
std::vector<unsigned> thread_processors();

/// The same, but without the binding that OpenMP has added to that of `taskset` or a launcher.
std::vector<unsigned> allowed_processors();

/// The cgroup's CPU quota, in whole processors.
std::optional<unsigned> processor_quota();

/// The bytes that `ulimit -v` allows.
std::optional<std::uint64_t> address_space_limit();

/// Whether a result of this size, beside the input that it comes from, cannot stay in the caches.
/// It is then better written without first reading what it replaces.
bool outgrows_caches(Uint128 bytes);

struct Ticks {
  std::uint64_t busy = 0;
  std::uint64_t all = 0;
};

/// The time that the allowed processors have spent since boot.
Ticks read_ticks();

}  // namespace tilelife::detail
