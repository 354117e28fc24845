#include "platform/cgroup.hpp"

#include <algorithm>
#include <fstream>
#include <limits>
#include <string>

#include "base/integers.hpp"

namespace tilelife::detail {
namespace {

namespace fs = std::filesystem;

/// The file's `index`th number, or 0 for "no limit", which the kernel writes as `max` or -1.
std::uint64_t read_limit(const fs::path& file, int index = 0) {
  std::ifstream in(file);
  std::int64_t value = 0;
  for (int i = 0; i <= index; ++i) in >> value;
  return in && value > 0 ? static_cast<std::uint64_t>(value) : 0;
}

template <class T>
void tighten(std::optional<T>& limit, std::uint64_t value) {
  if (value == 0) return;
  limit =
      static_cast<T>(std::min<std::uint64_t>(value, limit.value_or(std::numeric_limits<T>::max())));
}

void apply_group(const fs::path& group, bool version2, CgroupLimits& limits) {
  tighten(limits.memory_bytes,
          read_limit(group / (version2 ? "memory.max" : "memory.limit_in_bytes")));
  // Past this one, the kernel slows the process down to a crawl.
  if (version2) tighten(limits.memory_bytes, read_limit(group / "memory.high"));
  const std::uint64_t quota = read_limit(group / (version2 ? "cpu.max" : "cpu.cfs_quota_us"));
  if (quota == 0) return;
  const std::uint64_t period =
      version2 ? read_limit(group / "cpu.max", 1) : read_limit(group / "cpu.cfs_period_us");
  if (period != 0) tighten(limits.processors, ceil_div(quota, period));
}

}  // namespace

CgroupLimits read_cgroup_limits(const fs::path& root) {
  CgroupLimits limits;
  std::ifstream groups(root / "proc/self/cgroup");
  std::string id;
  std::string controllers;
  std::string path;
  while (std::getline(groups, id, ':') && std::getline(groups, controllers, ':') &&
         std::getline(groups, path)) {
    const bool version2 = controllers.empty();
    const std::string listed = "," + controllers + ",";
    if (!version2 && listed.find(",cpu,") == std::string::npos &&
        listed.find(",memory,") == std::string::npos) {
      continue;
    }
    // A container sees its own group at the mount point, whatever the path says.
    fs::path group = root / "sys/fs/cgroup" / controllers;
    apply_group(group, version2, limits);
    for (const fs::path& part : fs::path(path).relative_path()) {
      group /= part;
      apply_group(group, version2, limits);
    }
  }
  return limits;
}

}  // namespace tilelife::detail
