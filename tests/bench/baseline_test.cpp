// Comparing a study with an earlier one.

#include "bench/baseline.hpp"

#include <gtest/gtest.h>

#include <string>

#include "bench/studies.hpp"
#include "support/errors.hpp"
#include "support/temp_dir.hpp"

namespace tilelife::test {
namespace {

/// Two rows in the released form, from a machine with another instruction set. The first did 10^9
/// cell updates a second, give or take a tenth.
const std::string kEarlier = R"({"scaling":"strong","rule":"B3/S23","boundary":"torus",
"in_place":false,"pass_depth":0,"repeats":5,"pinning":"none","processor":"Far <away>",
"processors":64,"compiler":"GNU 12","version":"0.1.0","ok":true,"warnings":["it was hot"],"rows":[
{"engine":"packed","isa":"sve","width":64,"height":64,"tile_width":0,"tile_height":0,"threads":1,
"seconds":1,"min_seconds":0.9,"max_seconds":1.1,"cell_updates_per_second":1e9,"speedup":1,
"efficiency":1,"ceiling":2e9,"bandwidth":1e9,"bandwidth_share":0.5},
{"engine":"packed","isa":"sve","width":64,"height":64,"tile_width":0,"tile_height":0,"threads":64,
"seconds":1,"min_seconds":0.9,"max_seconds":1.1,"cell_updates_per_second":8e9,"speedup":8,
"efficiency":0.125,"ceiling":2e9,"bandwidth":1e9,"bandwidth_share":0.5}]})";

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

class BenchBaseline : public testing::Test {
 protected:
  [[nodiscard]] static BenchOptions study() {
    return quick().set_sizes({{64, 64}}).set_threads({1, 2});
  }

  [[nodiscard]] BenchOptions against(const std::string& contents) const {
    return study().set_baseline(folder.write("old.json", contents));
  }

  TempDir folder;
};

TEST_F(BenchBaseline, FromAnotherMachineGivesRatiosAndJoinsTheChart) {
  const BenchReport report = bench(against("\xEF\xBB\xBF" + replaced(kEarlier, "\n", "\r\n")));
  EXPECT_EQ(report.row(0).baseline_ratio, report.row(0).cell_updates_per_second / 1e9);
  EXPECT_EQ(report.row(1).baseline_ratio, std::nullopt);
  const std::string svg = report.text(BenchFormat::svg);
  for (const char* words : {"Far &#60;away&#62;, 64 available", ">64<", "fill='white'>",
                            "in the baseline, it was hot", "the baseline ran on sve"}) {
    EXPECT_TRUE(mentions(svg, words)) << words;
  }
}

TEST_F(BenchBaseline, ADifferenceExceedsTheNoiseOnlyIfTheTimingsLieApart) {
  const auto exceeds_noise = [&](double rate, double spread, double other_load = 0) {
    detail::BenchResults results{.settings = detail::BenchSettings::resolve(study())};
    results.cells = detail::describe_soup(0.37, 0);
    detail::MeasuredRow& row = results.rows.emplace_back();
    row.size = {64, 64};
    row.threads = 1;
    row.cell_updates_per_second = rate;
    row.seconds = 1;
    row.min_seconds = 1 - spread;
    row.max_seconds = 1 + spread;
    detail::Baseline baseline = read_baseline(folder.write("old.json", kEarlier), results);
    compare_with_baseline(baseline, results.rows, other_load);
    return row.exceeds_noise;
  };
  EXPECT_EQ(exceeds_noise(1.2e9, 0.01), true);
  EXPECT_EQ(exceeds_noise(0.8e9, 0.01), true);
  EXPECT_EQ(exceeds_noise(1.1e9, 0.01), false);
  EXPECT_EQ(exceeds_noise(1.2e9, 0.2), false);
  EXPECT_EQ(exceeds_noise(0.8e9, 0.2), false);
  EXPECT_EQ(exceeds_noise(2e9, 0), std::nullopt);  // One timing shows no noise.
  EXPECT_EQ(exceeds_noise(0.7e9, 0.01, /*other_load=*/0.5), false);
  EXPECT_EQ(exceeds_noise(0.3e9, 0.01, /*other_load=*/0.5), true);
}

TEST_F(BenchBaseline, MatchesEachSweptSettingWithItself) {
  const BenchOptions swept = study().set_threads({1}).set_pass_depths({1, 2});
  const BenchReport first = bench(BenchOptions(swept).set_rules({Rule(), Rule("B2/S")}));
  first.save(folder / "old.json.gz", BenchFormat::json);
  const BenchReport second = bench(BenchOptions(swept)
                                       .set_rules({Rule("B2/S")})
                                       .set_pass_depths({2, 3})
                                       .set_baseline(folder / "old.json.gz"));
  EXPECT_EQ(second.row(0).baseline_ratio,
            second.row(0).cell_updates_per_second / first.row(3).cell_updates_per_second);
  EXPECT_EQ(second.row(1).baseline_ratio, std::nullopt);
  EXPECT_FALSE(mentions(second.text(BenchFormat::json), "different cells"));
}

TEST_F(BenchBaseline, WarnsOfOtherCellsUnlessTheEdgesDifferToo) {
  const BenchOptions options =
      against(replaced(kEarlier, R"("seconds")", R"("comparable_digest":"1","seconds")"));
  EXPECT_TRUE(
      mentions(bench(options).text(BenchFormat::json), "the baseline ended with different cells"));
  const std::string seeded = bench(BenchOptions(options).set_soup(0.37, 1)).text(BenchFormat::json);
  EXPECT_TRUE(mentions(seeded, "the baseline started from") &&
              !mentions(seeded, "different cells"));
  const std::string json =
      bench(BenchOptions(options).set_boundary(Boundary::dead)).text(BenchFormat::json);
  EXPECT_TRUE(mentions(json, "the baseline has torus edges") && !mentions(json, "different cells"));
}

TEST_F(BenchBaseline, ThoseThatReleasesWroteStillOpen) {
  for (const std::string name : {"study.json", "study-with-timings.json", "study-with-runs.json"}) {
    const BenchReport report = bench(study().set_baseline(TILELIFE_TEST_DATA "/written/" + name));
    EXPECT_TRUE(report.row(0).baseline_ratio && report.row(1).baseline_ratio) << name;
    EXPECT_FALSE(mentions(report.text(BenchFormat::json), "different cells")) << name;
  }
}

TEST_F(BenchBaseline, OneThatIsDamagedOrSharesNoRowsIsRefusedBeforeAnyTiming) {
  const auto refuses = [](BenchOptions options, const char* cause) {
    options.set_progress([](std::size_t, std::size_t) { ADD_FAILURE() << "it started"; });
    EXPECT_TRUE(fails_with(ErrorKind::bad_input, cause, [&] { (void)bench(options); }));
  };
  refuses(study().set_baseline(folder / "absent.json"), "absent.json: cannot read");
  refuses(study().set_baseline(folder.path()), "directory");
  refuses(against("\n"), "empty");
  refuses(against("engine,isa,width\n"), "starts with 'engine,isa,width'");
  refuses(against(kEarlier.substr(0, 400)), "damaged: parse error at line 5");
  refuses(against(R"({"rows":)" + std::string(100'000, '[')), "too deeply");
  refuses(against(R"({"population":5})"), "has no 'rows'");
  refuses(against(R"({"rows":[7]})"), "row 1 has no 'engine'");
  refuses(against(replaced(kEarlier, "8e9", "0")), "in row 2, 'cell_updates_per_second' should be");
  refuses(against(replaced(kEarlier, R"("threads":1)", R"("threads":"1")")), "'threads' should be");
  refuses(against(kEarlier).set_sizes({{64, 65}}), "shares no rows");
  refuses(against(kEarlier).set_rules({Rule("B2/S")}), "shares no rows");
}

}  // namespace
}  // namespace tilelife::test
