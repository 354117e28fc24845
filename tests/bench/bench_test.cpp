// What a scaling study reports. Nothing here depends on how fast it ran.

#include <gtest/gtest.h>

#include <algorithm>
#include <array>

#include "bench/results.hpp"
#include "bench/studies.hpp"
#include "support/boards.hpp"
#include "support/errors.hpp"
#include "support/temp_dir.hpp"

namespace tilelife::test {
namespace {

using detail::BenchResults;
using detail::MeasuredRow;

std::uint64_t reference_digest(const BenchRow& row) {
  return reference_future(soup_on({Boundary::torus, row.size.width, row.size.height}, 0),
                          row.generations)
      .digest();
}

TEST(Bench, HasARowForEachDistinctCombinationWithTheReferencesDigest) {
  const BenchReport report = bench(quick()
                                       .set_sizes({{600, 40}})
                                       .set_engines({Engine::reference, Engine::packed})
                                       .set_tile_sizes({{0, 0}, {512, 10}})
                                       .set_threads({3, 1, 3}));
  ASSERT_EQ(report.row_count(), 2U + 4U);  // The reference has no tiles.
  EXPECT_TRUE(report.ok());
  for (std::size_t i = 0; i < report.row_count(); ++i) {
    const BenchRow& row = report.row(i);
    EXPECT_EQ(row.threads, i % 2 == 0 ? 1U : 3U);
    EXPECT_EQ(row.digest, reference_digest(row));
    EXPECT_DOUBLE_EQ(row.cell_updates_per_second, 600 * 40 * 6 / row.seconds);
    const unsigned processors = std::min(row.threads_used, available_threads());
    EXPECT_DOUBLE_EQ(row.ceiling_share * row.ceiling * processors, row.cell_updates_per_second);
    EXPECT_EQ(row.speedup.has_value(), row.threads_used == row.threads);
    const std::vector<double>& timings = report.row(i).timings;
    ASSERT_EQ(timings.size(), 2U);
    EXPECT_DOUBLE_EQ(row.seconds, (timings[0] + timings[1]) / 2);
    EXPECT_EQ(row.min_seconds, std::ranges::min(timings));
    EXPECT_EQ(row.max_seconds, std::ranges::max(timings));
  }
  EXPECT_TRUE(mentions(report.text(BenchFormat::json), "bandwidth may be that of a cache"));
  EXPECT_EQ(report.row(1).threads_used, 1U);
  EXPECT_EQ(report.row(5).threads_used, 3U);
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "no row 6", [&] { (void)report.row(6); }));
}

TEST(Bench, SweepsRulesAndPassDepthsAndRecordsTheDepthThatRan) {
  const BenchReport report = bench(quick()
                                       .set_sizes({{600, 40}})
                                       .set_threads({1})
                                       .set_engines({Engine::packed, Engine::bytes})
                                       .set_rules({Rule(), Rule("B36/S23")})
                                       .set_pass_depths({2, 100}));
  ASSERT_EQ(report.row_count(), 2U * 3U);  // The bytes engine has only one depth.
  EXPECT_TRUE(report.ok());
  for (std::size_t i = 0; i < report.row_count(); ++i) {
    const BenchRow& row = report.row(i);
    const Pattern soup = soup_on({Boundary::torus, 600, 40}, 0, i < 3 ? Rule() : Rule("B36/S23"));
    EXPECT_EQ(row.rule, soup.rule());
    EXPECT_EQ(report.row(i).digest, reference_future(soup, 6).digest());
    EXPECT_EQ(row.comparable_digest, reference_future(soup, 4).digest());
    EXPECT_EQ(row.pass_depth_used, (std::array{2U, 6U, 1U}[i % 3]));
  }
}

TEST(Bench, RecordsTheTileSizeThatRan) {
  const BenchReport report =
      bench(quick()
                .set_sizes({{2000, 40}})
                .set_threads({1})
                .set_engines({Engine::packed, Engine::bytes, Engine::reference})
                .set_tile_sizes({{500, 10}}));
  EXPECT_EQ(report.row(0).tile_size_used, (Size{2000, 12}));  // Three stored rows of four lines.
  EXPECT_EQ(report.row(1).tile_size_used.height, 10U);
  EXPECT_EQ(report.row(2).tile_size_used, Size{});
  for (const std::uint64_t step : {0, 1}) {
    const BenchReport whole = bench(quick().set_sizes({{600, 40}}).set_threads({1}).set_step(step));
    EXPECT_EQ(whole.row(0).tile_size_used, (Size{600, 40}));
  }
}

TEST(Bench, WeakScalingGrowsTheBoardWithTheThreads) {
  const BenchReport report =
      bench(quick().set_weak(true).set_sizes({{64, 10}}).set_threads({1, 4}));
  EXPECT_EQ(report.row(1).size, (Size{64, 40}));
  EXPECT_EQ(report.row(1).digest, reference_digest(report.row(1)));
  EXPECT_TRUE(report.ok());
}

TEST(Bench, RefusesABadCombinationBeforeMeasuringAny) {
  const auto refuses = [](BenchOptions options, ErrorKind kind, const char* cause) {
    options.set_progress([](std::size_t, std::size_t) { ADD_FAILURE() << "it started"; });
    EXPECT_TRUE(fails_with(kind, cause, [&] { (void)bench(options); }));
  };
  refuses(quick().set_sizes({{64, 64}, {1 << 20, 1 << 20}}), ErrorKind::limit, "memory cap");
  refuses(quick().set_sizes({{64, 64}, {0, 5}}), ErrorKind::bad_input, "no cells");
  refuses(quick().set_sizes({{64, 64}}).set_isas({"scalar", "mmx"}), ErrorKind::bad_input, "mmx");
  refuses(quick().set_boundary(Boundary::infinite), ErrorKind::bad_input, "infinite");
  refuses(quick().set_weak(true).set_sizes({{1, std::uint64_t{1} << 62}}).set_threads({4}),
          ErrorKind::limit, "too tall");
}

/// A study as a four-processor machine might have measured it.
BenchResults made_up_results() {
  BenchResults results{
      .settings = detail::BenchSettings::resolve(quick().set_sizes({{8, 8}}).set_threads({2, 4})),
      .processor = "Fast <b>, \"new\" & cool",
      .processors = 4};
  for (const unsigned threads : {2, 4}) {
    MeasuredRow& row = results.rows.emplace_back();
    row.size = row.base_size = {8, 8};
    row.threads = row.threads_used = threads;
    row.generations = 6;
    row.seconds = row.min_seconds = row.max_seconds = 1;
    row.cell_updates_per_second = threads == 2 ? 10e9 : 15e9;
    row.ceiling = 8e9;
    row.digest = 0xABC;
  }
  detail::compute_scaling(results.rows);
  return results;
}

BenchReport report_of(const BenchResults& results) { return results.report(); }

TEST(Bench, ScalingIsAgainstTheFewestThreads) {
  const BenchReport report = report_of(made_up_results());
  EXPECT_EQ(report.row(0).efficiency, 1);
  EXPECT_EQ(report.row(1).speedup, 1.5);
  EXPECT_EQ(report.row(1).efficiency, 0.75);
  EXPECT_EQ(report.row(0).serial_fraction, std::nullopt);
  // By Amdahl's law, a serial third takes 1/3 + 2/3 / 2 of the time on twice the threads.
  EXPECT_DOUBLE_EQ(report.row(1).serial_fraction.value_or(0), 1.0 / 3);
  EXPECT_TRUE(report.warnings().empty());
}

TEST(Bench, RowsThatDisagreeFailTheStudy) {
  for (const bool only_at_the_end : {false, true}) {
    BenchResults results = made_up_results();
    ++(only_at_the_end ? results.rows[1].timed_digests : results.rows[1].digest);
    const BenchReport report = report_of(results);
    EXPECT_FALSE(report.ok());
    EXPECT_TRUE(mentions(report.warnings().at(0), "different cells"));
    EXPECT_TRUE(mentions(report.text(BenchFormat::json), R"("ok":false)"));
  }
}

TEST(Bench, WarnsOfABusyOversubscribedOrNoisyMachine) {
  BenchResults results = made_up_results();
  results.other_load = 0.5;
  results.processors = 2;
  results.rows[0].max_seconds = 2;
  const std::vector<std::string> warnings = report_of(results).warnings();
  ASSERT_EQ(warnings.size(), 3U);
  EXPECT_TRUE(mentions(warnings[0], "busy"));
  EXPECT_TRUE(mentions(warnings[1], "4 threads, but only 2"));
  EXPECT_TRUE(mentions(warnings[2], "noisy"));
  for (const BenchFormat format : {BenchFormat::csv, BenchFormat::json, BenchFormat::svg}) {
    EXPECT_TRUE(mentions(report_of(results).text(format), "the machine is busy"));
  }
}

/// Those results, for a library's function that ran these threads when it was given 2 and 4.
BenchResults kernel_results(unsigned of_two, unsigned of_four) {
  BenchResults results = made_up_results();
  results.settings.kernels = {{.name = "mine"}};
  for (MeasuredRow& row : results.rows) {
    row.kernel = "mine";
    row.threads_used = row.threads == 2 ? of_two : of_four;
    row.speedup = row.efficiency = row.serial_fraction = std::nullopt;
  }
  detail::compute_scaling(results.rows);
  return results;
}

TEST(Bench, ACountThatWasNotObeyedGetsAWarningAndNoSpeedUp) {
  EXPECT_TRUE(report_of(kernel_results(2, 4)).warnings().empty());
  EXPECT_TRUE(mentions(report_of(kernel_results(1, 1)).warnings().at(0), "-fopenmp"));

  const BenchReport always_four = report_of(kernel_results(4, 4));
  EXPECT_TRUE(mentions(always_four.warnings().at(0), "mine ran 4 threads when given 2"));
  EXPECT_TRUE(mentions(always_four.text(), "4 of 2"));
  EXPECT_EQ(always_four.row(0).speedup, std::nullopt);
  EXPECT_EQ(always_four.row(1).speedup, 1);
  const auto markers = [](const BenchResults& results) {
    const std::string svg = report_of(results).text(BenchFormat::svg);
    int count = 0;
    for (std::size_t at = svg.find("Parallel efficiency");
         (at = svg.find("<path transform", at + 1)) != std::string::npos;) {
      ++count;
    }
    return count;
  };
  EXPECT_EQ(markers(kernel_results(2, 4)), 2);
  EXPECT_EQ(markers(kernel_results(4, 4)), 1);
  EXPECT_EQ(markers(kernel_results(1, 1)), 0);
}

TEST(Bench, ARateAboveTheCeilingIsAFinding) {
  BenchResults results = kernel_results(2, 4);
  results.rows[1].ceiling_share = 13.4;
  EXPECT_TRUE(
      mentions(report_of(results).warnings().at(0), "13.4 times as fast as its processors"));
  EXPECT_FALSE(mentions(report_of(results).text(), "1340%"));
  EXPECT_TRUE(mentions(report_of(results).text(BenchFormat::json), R"("exceeds_ceiling":true)"));
}

TEST(Bench, FailsBelowARatioOnlyBeyondTheNoise) {
  const auto passes = [](double ratio, std::optional<bool> exceeds_noise) {
    BenchResults results = made_up_results();
    results.settings.fail_below = 0.9;
    results.rows[1].baseline_ratio = ratio;
    results.rows[1].exceeds_noise = exceeds_noise;
    return report_of(results).ok();
  };
  EXPECT_TRUE(passes(0.95, true));
  EXPECT_TRUE(passes(0.8, false));
  EXPECT_FALSE(passes(0.8, true));
  EXPECT_FALSE(passes(0.8, std::nullopt));
}

TEST(Bench, RanksOfDifferentSizesLieOnDifferentCurves) {
  BenchResults results = made_up_results();
  results.rows[0].ranks = 2;
  const std::string svg = report_of(results).text(BenchFormat::svg);
  EXPECT_TRUE(mentions(svg, "ranks of 2 threads<") && mentions(svg, "ranks of 4 threads<"));
  EXPECT_TRUE(mentions(svg, "modelled") && mentions(report_of(results).text(), "modelled"));
}

TEST(Bench, StartsFromTheSoupOrTheBoardThatWasChosen) {
  const BenchOptions study = quick().set_sizes({{70, 30}}).set_threads({1});
  const Pattern soup = Pattern::soup(70, 30, 0.1, 5).set_topology(Topology("T70,30"));
  EXPECT_EQ(bench(BenchOptions(study).set_soup(0.1, 5)).row(0).digest,
            reference_future(soup, 6).digest());
  const Pattern board = soup_on(Topology("K20,9*"), 3, Rule("B36/S23"));
  EXPECT_EQ(bench(BenchOptions(study).set_board(board)).row(0).digest,
            reference_future(board, 6).digest());
}

TEST(Bench, TheChartHasErrorBarsOnTheEfficiencyAndARoofline) {
  BenchResults results = made_up_results();
  for (MeasuredRow& row : results.rows) {
    row.bandwidth = 20e9;
    row.bandwidth_share = 0.5;
  }
  const auto efficiency_chart = [&] {
    const std::string svg = report_of(results).text(BenchFormat::svg);
    EXPECT_TRUE(mentions(svg, ">memory, 20 GB/s<") && mentions(svg, ">ceiling, 32 Gcups<"));
    return svg.substr(svg.find("Parallel efficiency"));
  };
  EXPECT_FALSE(mentions(efficiency_chart(), "error-bars"));
  results.rows[1].max_seconds = 1.1;
  EXPECT_TRUE(mentions(efficiency_chart(), "error-bars"));
}

TEST(Bench, TheProcessorsNameStaysTextInEveryFormat) {
  const BenchReport report = report_of(made_up_results());
  EXPECT_TRUE(mentions(report.text(BenchFormat::csv), R"(,"Fast <b>, ""new"" & cool",)"));
  EXPECT_TRUE(mentions(report.text(BenchFormat::json), R"("Fast <b>, \"new\" & cool")"));
  const TempDir folder;
  report.save(folder / "chart.svg", BenchFormat::svg);
  const std::string svg = read_file(folder / "chart.svg");
  EXPECT_TRUE(mentions(svg, "Fast &#60;b&#62;, \"new\" &#38; cool"));
  EXPECT_TRUE(mentions(svg, ">ideal<") && mentions(svg, ">ceiling"));
  EXPECT_FALSE(mentions(svg, "nan") || mentions(svg, "inf"));
}

}  // namespace
}  // namespace tilelife::test
