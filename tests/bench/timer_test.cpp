// The logic of timing a kernel, against a runner whose clock is made up.

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "bench/kernel_timer.hpp"
#include "bench/studies.hpp"
#include "platform/thread_watch.hpp"

namespace tilelife::test {
namespace {

namespace verifier = detail::verifier;
using detail::MeasuredRow;

/// Gives the right cells, and claims that each generation took the same time.
class SteadyRunner final : public verifier::Runner {
 public:
  SteadyRunner(double per_generation, double overhead)
      : per_generation_(per_generation), overhead_(overhead) {}

  verifier::Answer run(const verifier::Trial& /*trial*/, verifier::Margins /*margins*/,
                       const verifier::Patience& /*patience*/) override {
    return {Fault::crash, "was only to be timed"};
  }

  verifier::Answer time(const Pattern& start, std::uint64_t generations,
                        const verifier::Patience& /*patience*/, verifier::Timing& timing) override {
    Universe universe(start, Options().set_threads(1));
    universe.step(generations);
    timing = {per_generation_ * static_cast<double>(generations - 1), overhead_, universe.digest()};
    starts.push_back(start.digest());
    return {};
  }

  std::vector<std::uint64_t> starts;

 private:
  double per_generation_;
  double overhead_;
};

BenchOptions small_study() {
  return quick().set_generations(0).set_sizes({{24, 16}}).set_threads({1});
}

BenchOptions function_study() {
  return small_study().add_kernel("mine", [](ConstCellView, CellView, std::uint64_t) {});
}

BenchOptions program_study() {
  return small_study().add_program_kernel("mine", {"a {generations}"});
}

/// Afterwards, `runner.starts` are those of the timings.
MeasuredRow timed_row(const BenchOptions& options, SteadyRunner& runner) {
  detail::Study study(detail::BenchSettings::resolve(options));
  MeasuredRow& row = study.results().rows.back();
  detail::KernelTimer timer(study, runner, row);
  timer.prepare(nullptr);
  runner.starts.clear();
  timer.add_timing();
  if (row.is_timed()) timer.add_timing();
  return row;
}

TEST(KernelTimer, AFastFunctionFillsItsTimeWithFreshSoupsAndNeverReachesAsh) {
  SteadyRunner runner(0.01 / 256, 0);
  const MeasuredRow row = timed_row(function_study(), runner);
  EXPECT_EQ(row.generations, 256U);
  EXPECT_EQ(row.runs, 10U);
  EXPECT_NEAR(row.timings.at(1), 0.01, 1e-12);
  EXPECT_EQ(std::set(runner.starts.begin(), runner.starts.end()).size(), 20U);
}

TEST(KernelTimer, ASlowFunctionGetsFewGenerations) {
  SteadyRunner runner(0.03, 0);
  EXPECT_EQ(timed_row(function_study(), runner).generations, 2U);
}

TEST(KernelTimer, AProgramRunsUntilItsGenerationsOutweighItsStartUp) {
  SteadyRunner runner(0.001, 0.4);
  const MeasuredRow row = timed_row(program_study(), runner);
  EXPECT_EQ(row.generations, 1024U);
  EXPECT_EQ(row.timings, (std::vector{1.024, 1.024}));
}

TEST(KernelTimer, AProgramGetsNoFigureForGenerationsThatVanishInItsStartUp) {
  SteadyRunner runner(0.001, 0.4);
  const MeasuredRow row = timed_row(program_study().set_generations(5), runner);
  EXPECT_EQ(row.fault, Fault::unmeasurable);
  EXPECT_TRUE(mentions(row.complaint, "more generations"));
}

TEST(KernelTimer, AGivenBoardAlsoDiffersInEachTiming) {
  SteadyRunner runner(0.03, 0);
  (void)timed_row(function_study().set_board(Pattern::soup(24, 16, 0.4)), runner);
  ASSERT_EQ(runner.starts.size(), 2U);
  EXPECT_NE(runner.starts[0], runner.starts[1]);
}

/// Ten moments, in which thread `i` is as `describe(moment, i)` says.
template <class Describe>
unsigned working_among(int threads, const Describe& describe) {
  std::vector<std::vector<detail::ThreadSample>> moments(10);
  for (int moment = 0; moment < 10; ++moment) {
    for (int i = 0; i < threads; ++i) moments[moment].push_back(describe(moment, i));
  }
  return detail::count_working_threads(moments);
}

TEST(WorkingThreads, AreThoseThatGainTimeOrWaitForAProcessor) {
  using Sample = detail::ThreadSample;
  const auto after = [](int moment, std::uint64_t each) {
    return each * static_cast<unsigned>(moment);
  };
  // A pool of three that sleeps at its barrier, and two helpers that only wake now and then.
  EXPECT_EQ(working_among(5,
                          [&](int t, int i) {
                            return Sample{i, i == 0, after(t, i < 3 ? 5000 : 9)};
                          }),
            3U);
  // A serial program, and the shell and the filter around it, on a busy machine.
  EXPECT_EQ(working_among(3,
                          [&](int t, int i) {
                            return Sample{i, true, after(t, i == 0 ? 5000 : 300), true};
                          }),
            1U);
  // Four on one processor.
  EXPECT_EQ(working_among(4,
                          [&](int t, int i) {
                            return Sample{i, true, after(t, i == 0 ? 5000 : 0)};
                          }),
            4U);
  // One starts two new threads for each generation, and waits for them.
  EXPECT_EQ(working_among(
                3,
                [&](int t, int i) {
                  return i == 0 ? Sample{0, false, after(t, 900)} : Sample{10 * t + i, true, 50};
                }),
            2U);
  EXPECT_EQ(detail::count_working_threads({{Sample{1, true}}, {Sample{1, true}}}), 0U);
}

}  // namespace
}  // namespace tilelife::test
