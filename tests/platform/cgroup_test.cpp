// The limits of a cgroup.

#include <gtest/gtest.h>

#include "platform/cgroup.hpp"
#include "support/boards.hpp"
#include "support/temp_dir.hpp"

namespace tilelife::test {
namespace {

detail::CgroupLimits limits_under(const std::vector<std::pair<std::string, std::string>>& files) {
  const TempDir root;
  for (const auto& [name, contents] : files) {
    std::filesystem::create_directories((root.path() / name).parent_path());
    root.write(name, contents);
  }
  return detail::read_cgroup_limits(root.path());
}

TEST(Cgroup, Version2GivesTheTightestLimitOfTheGroupAndItsAncestors) {
  const auto limits = limits_under({{"proc/self/cgroup", "0::/jobs/mine\n"},
                                    {"sys/fs/cgroup/jobs/memory.max", "1000000\n"},
                                    {"sys/fs/cgroup/jobs/cpu.max", "max 100000\n"},
                                    {"sys/fs/cgroup/jobs/mine/memory.max", "max\n"},
                                    {"sys/fs/cgroup/jobs/mine/cpu.max", "250000 100000\n"}});
  EXPECT_EQ(limits.memory_bytes, 1000000U);
  EXPECT_EQ(limits.processors, 3U);
}

TEST(Cgroup, TheLimitAtWhichMemoryIsThrottledCountsToo) {
  const auto bytes_under = [](const std::string& high) {
    return limits_under({{"proc/self/cgroup", "0::/\n"},
                         {"sys/fs/cgroup/memory.max", "8000\n"},
                         {"sys/fs/cgroup/memory.high", high}})
        .memory_bytes;
  };
  EXPECT_EQ(bytes_under("5000\n"), 5000U);
  EXPECT_EQ(bytes_under("9000\n"), 8000U);
  EXPECT_EQ(bytes_under("max\n"), 8000U);
}

TEST(Cgroup, Version1IsReadAtTheMountPointInAContainer) {
  const auto limits = limits_under(
      {{"proc/self/cgroup", "5:memory:/docker/a\n4:cpuset:/\n3:cpu,cpuacct:/docker/a\n"},
       {"sys/fs/cgroup/memory/memory.limit_in_bytes", "2048\n"},
       {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n"},
       {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n"}});
  EXPECT_EQ(limits.memory_bytes, 2048U);
  EXPECT_EQ(limits.processors, 1U);
}

TEST(Cgroup, NoQuotaIsNoLimit) {
  const auto limits = limits_under({{"proc/self/cgroup", "1:cpu:/\n"},
                                    {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n"},
                                    {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"}});
  EXPECT_FALSE(limits.memory_bytes || limits.processors);
}

}  // namespace
}  // namespace tilelife::test
