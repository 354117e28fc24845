// Users' callables in a study. tests/cli has functions in a library.

#include <gtest/gtest.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <set>
#include <stdexcept>
#include <thread>

#include "bench/studies.hpp"
#include "support/boards.hpp"
#include "support/errors.hpp"

namespace tilelife::test {
namespace {

using namespace std::chrono_literals;

void life(ConstCellView in, CellView out, std::uint64_t generations) {
  step(in, out, generations, {}, Boundary::dead, Options().set_threads(1));
}

void life_once(ConstCellView in, CellView out) { life(in, out, 1); }

BenchOptions one_board() { return quick().set_sizes({{70, 30}}).set_threads({1}); }

TEST(BenchKernels, GetTheirThreadsAndGiveTheReferencesDigests) {
  std::set<unsigned> counts;
  const auto spy = [&](ConstCellView in, CellView out) {
    counts.insert(kernel_threads());
    life_once(in, out);
  };
  const BenchReport report =
      bench(one_board().set_threads({1, 3}).add_kernel("once", spy).add_kernel("many", life));
  ASSERT_EQ(report.row_count(), 6U);
  EXPECT_TRUE(report.ok());
  EXPECT_EQ(counts, (std::set<unsigned>{1, 3}));
  const Pattern soup = soup_on({Boundary::dead, 70, 30}, 0);
  for (std::size_t i = 0; i < report.row_count(); ++i) {
    EXPECT_EQ(report.row(i).kernel, i < 2 ? "" : i < 4 ? "once" : "many");
    EXPECT_EQ(report.row(i).digest, reference_future(soup, 6).digest());
    EXPECT_EQ(report.row(i).comparable_digest, reference_future(soup, 4).digest());
  }
  // A byte is read and a byte is written for each update.
  const BenchRow& row = report.row(2);
  EXPECT_NEAR(row.bandwidth_share * row.bandwidth / row.cell_updates_per_second, 2, 1e-9);
}

TEST(BenchKernels, AStepSplitsEachTimingIntoCalls) {
  std::vector<std::uint64_t> calls;
  const auto spy = [&](ConstCellView in, CellView out, std::uint64_t generations) {
    calls.push_back(generations);
    life(in, out, generations);
  };
  const BenchReport report =
      bench(one_board().set_generations(7).set_step(3).add_kernel("spy", spy));
  EXPECT_TRUE(report.ok());
  calls.erase(calls.begin(), calls.end() - 8);  // Each timing follows a generation that warms up.
  EXPECT_EQ(calls, (std::vector<std::uint64_t>{1, 3, 3, 1, 1, 3, 3, 1}));
  EXPECT_LE(report.row(0).pass_depth_used, 3U);
}

TEST(BenchKernels, TakeTurnsAndNeverMeetTheSameCellsInTwoTimings) {
  std::string order;
  std::set<std::uint64_t> inputs;
  const auto named = [&](char name) {
    return [&, name](ConstCellView in, CellView out, std::uint64_t generations) {
      if (generations == 6) order += name;
      if (generations == 6) inputs.insert(Pattern(in).digest());
      life(in, out, generations);
    };
  };
  EXPECT_TRUE(
      bench(one_board().set_repeats(3).add_kernel("a", named('a')).add_kernel("b", named('b')))
          .ok());
  EXPECT_TRUE(order.ends_with("ababab")) << order;
  EXPECT_EQ(inputs.size(), order.size());
}

TEST(BenchKernels, EveryTimingIsChecked) {
  int timings = 0;
  const auto racy = [&](ConstCellView in, CellView out, std::uint64_t generations) {
    life(in, out, generations);
    if (generations == 6 && ++timings == 6) *static_cast<std::uint8_t*>(out.data()) ^= 1U;
  };
  const BenchReport report = bench(one_board().set_repeats(9).add_kernel("racy", racy));
  EXPECT_FALSE(report.ok());
  EXPECT_EQ(report.row(1).fault, Fault::wrong_cell);
  EXPECT_TRUE(report.row(1).timings.empty());
  EXPECT_TRUE(mentions(report.text(), "wrong_cell"));
}

TEST(BenchKernels, ACrashOrAHangLosesOnlyItsOwnRows) {
  const auto throws = [](ConstCellView, CellView) { throw std::length_error("no room"); };
  const BenchReport here = bench(one_board().add_kernel("throws", throws).add_kernel("fine", life));
  EXPECT_TRUE(mentions(here.warnings().at(0), "'no room'"));
  EXPECT_EQ(here.row(2).fault, Fault::none);

  const auto crashes = [](ConstCellView, CellView) { std::raise(SIGSEGV); };
  const BenchReport forked =
      bench(one_board().set_isolated(true).add_kernel("crashes", crashes).add_kernel("fine", life));
  EXPECT_TRUE(mentions(forked.warnings().at(0), "SIGSEGV"));
  EXPECT_EQ(forked.row(2).timings.size(), 2U);
  EXPECT_FALSE(mentions(forked.text(BenchFormat::svg), "nan"));

  const auto hangs = [](ConstCellView, CellView) { pause(); };
  const BenchReport hung =
      bench(one_board().set_threads({1, 2, 3}).set_isolated(true).set_timeout(20ms).add_kernel(
          "hangs", hangs));
  EXPECT_TRUE(mentions(hung.warnings().at(0), "hangs failed in 3 rows"));
}

TEST(BenchKernels, ASlowOneGetsFewerGenerationsAndLeavesTheEnginesTheirs) {
  const auto slow = [](ConstCellView in, CellView out) {
    std::this_thread::sleep_for(30ms);
    life_once(in, out);
  };
  const BenchReport report =
      bench(one_board().set_generations(0).set_repeats(1).add_kernel("slow", slow));
  EXPECT_GT(report.row(0).generations, 2U);
  EXPECT_LE(report.row(1).generations, 2U);
  EXPECT_EQ(report.row(0).comparable_digest, report.row(1).comparable_digest);
  EXPECT_TRUE(report.ok());
}

TEST(BenchKernels, TheirNamesStayText) {
  const BenchReport report =
      bench(one_board().add_kernel("=1+2,\"x\"", life).add_kernel("<b>&\x01\xFFé", life));
  EXPECT_TRUE(mentions(report.text(BenchFormat::csv), "\n\"'=1+2,\"\"x\"\"\",,70,"));
  EXPECT_TRUE(mentions(report.text(BenchFormat::svg), R"(>&#60;b&#62;&#38;\x01\xffé<)"));
  EXPECT_FALSE(mentions(report.text(), "\x01"));
}

TEST(BenchKernels, NeedANameOfTheirOwnAndRoom) {
  constexpr ErrorKind kBad = ErrorKind::bad_input;
  EXPECT_TRUE(fails_with(kBad, "a name", [] { quick().add_kernel("", life); }));
  EXPECT_TRUE(
      fails_with(kBad, "two", [] { quick().add_kernel("a", life).add_kernel("a", life_once); }));
  EXPECT_TRUE(fails_with(kBad, "empty", [] { quick().add_kernel("a", ByteKernel()); }));
  EXPECT_TRUE(fails_with(ErrorKind::limit, "board for 'a'", [] {
    (void)bench(quick().set_sizes({{4096, 4096}}).add_kernel("a", life));
  }));
}

}  // namespace
}  // namespace tilelife::test
