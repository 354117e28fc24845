// When rules are compiled, and what becomes of the code.

#include "kernel/compiled/rule_cache.hpp"

#include <gtest/gtest.h>

#include <cstdint>
#include <fstream>
#include <memory>
#include <string>

#include "kernel/compiled/machine_code.hpp"
#include "support/boards.hpp"

namespace tilelife::test {
namespace {

class RuleCaches : public testing::Test {
 protected:
  void SetUp() override {
    if (!detail::gates_of_machine(4)) GTEST_SKIP() << "this build generates no code";
  }

  /// The work is in seconds on the general circuit.
  std::shared_ptr<const detail::CircuitCode> ask(const Rule& rule, double done, double ahead,
                                                 std::size_t lanes = 4) {
    constexpr double kGates = 42;
    return cache_.code_for({rule, lanes, kGates, {done / kGates, ahead / kGates}});
  }

  Rule day_and_night{"B3678/S34678"};

 private:
  detail::RuleCache cache_;
};

TEST_F(RuleCaches, CompileForALongJobButNotForABriefOne) {
  EXPECT_EQ(ask(day_and_night, 0, 1e-4), nullptr);
  const auto code = ask(day_and_night, 0, 0.01);
  EXPECT_NE(code, nullptr);
  EXPECT_EQ(ask(day_and_night, 0, 1e-4), code);
  EXPECT_EQ(ask(day_and_night, 0, 1e-4, 8), nullptr);
}

TEST_F(RuleCaches, AddUpBriefJobsUnderOneRule) {
  int jobs = 1;
  while (jobs < 1000 && !ask(day_and_night, 1e-4, 0)) ++jobs;
  EXPECT_GT(jobs, 10);
  EXPECT_LT(jobs, 1000);
}

TEST_F(RuleCaches, FindASmallerCircuitAsTheWorkGrows) {
  const Rule rule = rule_from_bits(0x2B5A6);
  const auto first = ask(rule, 0, 0.01);
  ASSERT_NE(first, nullptr);
  EXPECT_EQ(ask(rule, 0.001, 0), first);
  const auto better = ask(rule, 100, 0);
  EXPECT_LT(better->gates_per_cell, first->gates_per_cell);
  EXPECT_EQ(ask(rule, 1e6, 0), better);
}

TEST_F(RuleCaches, ForgetTheRulesThatWereUsedLeastLately) {
  const Rule in_use("B36/S23");
  const std::weak_ptr forgotten = ask(day_and_night, 0, 0.01);
  const std::weak_ptr kept = ask(in_use, 0, 0.01);
  for (unsigned i = 0; i < detail::RuleCache::kCapacity - 1; ++i) {
    EXPECT_FALSE(forgotten.expired()) << i;
    ask(rule_from_bits(i), 0, 0);
    ask(in_use, 0, 0);
  }
  EXPECT_TRUE(forgotten.expired());
  EXPECT_FALSE(kept.expired());
}

TEST_F(RuleCaches, CodeIsExecutableAndNotWritable) {
  const auto code = ask(day_and_night, 0, 0.01);
  const auto address = reinterpret_cast<std::uintptr_t>(code->walks.planes);
  std::ifstream maps("/proc/self/maps");
  std::string permissions;
  for (std::string line; std::getline(maps, line);) {
    if (std::stoull(line, nullptr, 16) <= address) permissions = line.substr(line.find(' ') + 1, 3);
  }
  EXPECT_EQ(permissions, "r-x");
}

}  // namespace
}  // namespace tilelife::test
