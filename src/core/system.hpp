#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace tilelife::detail {

/// The processors in the calling thread's affinity mask, in ascending order.
std::vector<unsigned> allowed_processors();

/// The cgroup's CPU quota, in whole processors.
std::optional<unsigned> processor_quota();

/// The bytes that `ulimit -v` allows.
std::optional<std::uint64_t> address_space_limit();

}  // namespace tilelife::detail
