#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace tilelife::detail {

struct CgroupLimits {
  std::optional<std::uint64_t> memory_bytes;
  std::optional<unsigned> processors;  ///< The CPU quota, rounded up.
};

/// The tightest limits on this process's control group (version 1 or 2) and its ancestors.
/// `root` holds `proc` and `sys`.
CgroupLimits read_cgroup_limits(const std::filesystem::path& root);

}  // namespace tilelife::detail
