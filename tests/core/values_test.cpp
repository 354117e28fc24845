// Rules, topologies, counts and options.

#include <gtest/gtest.h>

#include <bit>

#include "core/cgroup.hpp"
#include "support/boards.hpp"
#include "support/errors.hpp"
#include "support/temp_dir.hpp"

namespace tilelife::test {
namespace {

TEST(Rule, TheDefaultIsConwaysLife) {
  for (unsigned cells = 0; cells < 512; ++cells) {
    const int neighbours = std::popcount(cells & 0b111'101'111U);
    const bool alive = (cells & 0b000'010'000U) != 0;
    EXPECT_EQ(Rule().next_state(cells), neighbours == 3 || (alive && neighbours == 2)) << cells;
  }
}

TEST(Rule, ReadsTheUsualSpellings) {
  const std::vector<std::pair<std::string, std::string>> spellings{
      {"B36/S23", "B36/S23"}, {"b36s23", "B36/S23"},  {"S23/B36", "B36/S23"},
      {"s23b36", "B36/S23"},  {"23/36", "B36/S23"},   {" B3 / S23\t", "B3/S23"},
      {"B63/S32", "B36/S23"}, {"B36_S23", "B36/S23"}, {"Life", "B3/S23"},
      {"B2/S", "B2/S"},       {"/2", "B2/S"},         {"B234", "B234/S"},
      {"B/S", "B/S"},         {"B0/S8", "B0/S8"}};
  for (const auto& [text, canonical] : spellings)
    EXPECT_EQ(to_string(Rule(text)), canonical) << text;
}

TEST(Rule, RefusesWhatItCannotRunByName) {
  const auto refuses = [](const char* text, ErrorKind kind, const char* cause) {
    EXPECT_TRUE(fails_with(kind, cause, [&] { (void)Rule(text); })) << text;
  };
  refuses("", ErrorKind::bad_input, "empty");
  refuses("23", ErrorKind::bad_input, "unknown rule");
  refuses("B3/B3", ErrorKind::bad_input, "unknown rule");
  refuses("B39/S23", ErrorKind::bad_input, "9 neighbours");
  refuses("WireWorld", ErrorKind::bad_input, "'WireWorld'");
  refuses("B3/S23\x1b[2J", ErrorKind::bad_input, "\\x1b");
  refuses("B3/S23:T8", ErrorKind::bad_input, "grid suffix");
  refuses("345/2/4", ErrorKind::unsupported, "Generations");
  refuses("R5,C0,M1,S34..58,B34..45,NM", ErrorKind::unsupported, "Larger than Life");
}

TEST(Topology, ReadsAndWritesGollysSuffix) {
  EXPECT_EQ(Topology(":T30,20"), Topology(Boundary::torus, 30, 20));
  EXPECT_EQ(Topology("p7"), Topology(Boundary::dead, 7, 7));
  EXPECT_EQ(Topology(":T0,0"), Topology());
  EXPECT_EQ(to_string(Topology(Boundary::dead, 30, 20)), ":P30,20");
  EXPECT_EQ(to_string(Topology()), "");
  EXPECT_EQ(parse_boundary("Torus"), Boundary::torus);
}

TEST(Topology, RefusesImpossibleBoards) {
  const auto refuses = [](const char* text, ErrorKind kind, const char* cause) {
    EXPECT_TRUE(fails_with(kind, cause, [&] { (void)Topology(text); })) << text;
  };
  refuses(":T", ErrorKind::bad_input, "invalid grid");
  refuses(":T-4,4", ErrorKind::bad_input, "invalid grid");
  refuses(":T4,4,4", ErrorKind::bad_input, "invalid grid");
  refuses(":P4+1,4", ErrorKind::bad_input, "shift");
  refuses(":T4611686018427387905,1", ErrorKind::limit, "2^62");
  refuses(":T99999999999999999999,1", ErrorKind::limit, "2^62");
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "no cells", [] { Topology(Boundary::dead, 0, 5); }));
  EXPECT_TRUE(
      fails_with(ErrorKind::bad_input, "infinite", [] { Topology(Boundary::infinite, 5, 5); }));
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "dead, torus", [] { parse_boundary("wrap"); }));
}

TEST(Count, IsExactPast64Bits) {
  EXPECT_EQ(to_string(Count(5, 1)), "18446744073709551621");
  EXPECT_LT(Count(~std::uint64_t{0}), Count(0, 1));
}

TEST(Options, CopiesAreIndependent) {
  const Options first = Options().set_threads(3).set_isa("avx2");
  const Options second = Options(first).set_threads(5);
  EXPECT_EQ(first.threads(), 3U);
  EXPECT_EQ(second.threads(), 5U);
  EXPECT_EQ(second.isa(), "avx2");
}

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
