#include <gtest/gtest.h>

#include <algorithm>

#include "cli/program.hpp"

namespace tilelife::test {
namespace {

TEST(BenchCommand, TakesRulesWhoseNotationHasCommasInAList) {
  const Words study{"bench", "--size",    "40", "--threads",    "1",   "-g",
                    "2",     "--repeats", "1",  "--max-memory", "16M", "--rule"};
  const auto with_rules = [&](const std::string& rules) {
    Words words = study;
    words.push_back(rules);
    return run_tilelife(words);
  };
  const ProcessResult result = with_rules("345/2/4,R5,C0,M1,S34..58,B34..45,NM,B36/S23");
  ASSERT_EQ(result.status, 0) << result.err;
  for (const char* const rule : {"345/2/4 ", "R5,C0,M1,S34..58,B34..45,NM ", "B36/S23 "}) {
    EXPECT_NE(result.out.find(rule), std::string::npos) << result.out;
  }
  EXPECT_TRUE(failed_with(with_rules("B3/S23,B9"), 2, "--rule: "));
}

TEST(BenchCommand, WritesTheAgreedColumnsWithADigestThatRunRepeats) {
  const TempDir folder;
  const ProcessResult result = run_tilelife(
      {"bench", "--size", "70x50", "--engine", "bytes,packed", "--threads", "1,2", "-g", "9",
       "--max-memory", "16M", "--csv", folder / "a.csv", "--plot", folder / "a.svg", "--json"});
  ASSERT_EQ(result.status, 0) << result.err;
  const ProcessResult rerun =
      run_tilelife({"run", "--random", "0.37", "--size", "70x50", "--boundary", "torus", "-g", "9",
                    "--engine", "reference", "--json"});
  EXPECT_EQ(json_field(result, "digest"), json_field(rerun, "digest"));
  EXPECT_EQ(json_field(result, "ok"), "true");

  const std::string csv = read_file(folder / "a.csv");
  const std::string heading = ',' + csv.substr(0, csv.find('\n')) + ',';
  for (const std::string column : {"engine",
                                   "isa",
                                   "width",
                                   "height",
                                   "threads",
                                   "generations",
                                   "seconds",
                                   "cell_updates_per_second",
                                   "speedup",
                                   "efficiency",
                                   "digest",
                                   "comparable_digest",
                                   "timings",
                                   "tile_width_used",
                                   "tile_height_used",
                                   "pass_depth_used",
                                   "date",
                                   "host",
                                   "topology",
                                   "warnings"}) {
    EXPECT_NE(heading.find(',' + column + ','), std::string::npos) << column;
  }
  EXPECT_EQ(std::ranges::count(csv, '\n'), 1 + 4);
  EXPECT_TRUE(read_file(folder / "a.svg").starts_with("<svg"));
}

TEST(BenchCommand, TakesListsOfRulesAndDepthsAStepAndABaseline) {
  const TempDir folder;
  const Words study{"bench",       "--size",       "70x50",  "--threads", "1", "--rule",
                    "B3/S23,B2/S", "--pass-depth", "auto,2", "--step",    "3", "-g",
                    "9",           "--max-memory", "16M"};
  const auto with = [&](const Words& more) {
    Words words = study;
    words.insert(words.end(), more.begin(), more.end());
    return run_tilelife(words);
  };
  const ProcessResult first = with({"--json"});
  EXPECT_EQ(json_field(first, "step"), "3");
  const ProcessResult second = with({"--baseline", folder.write("old.json", first.out)});
  ASSERT_EQ(second.status, 0) << second.err;
  for (const char* words : {"B2/S    70x50      2", "  baseline  ", "\nBaseline "}) {
    EXPECT_NE(second.out.find(words), std::string::npos) << second.out;
  }
}

TEST(BenchCommand, RefusesBadOptionsBeforeItStarts) {
  const TempDir folder;
  EXPECT_TRUE(failed_with(run_tilelife({"bench", "--threads", "1,,2"}), 2, "empty item"));
  EXPECT_TRUE(failed_with(run_tilelife({"bench", "--engine", "packed,fast"}), 2, "'fast'"));
  EXPECT_TRUE(failed_with(run_tilelife({"bench", "--size", "64,1e9"}), 2, "memory cap"));
  EXPECT_TRUE(failed_with(run_tilelife({"bench", "--plot", folder / "a.png"}), 2, ".svg"));
  EXPECT_TRUE(failed_with(run_tilelife({"bench", "--csv", folder / "no/a.csv"}), 3, "a.csv"));
  EXPECT_TRUE(failed_with(run_tilelife({"bench", "--function", "f"}), 2, "needs --lib"));
  EXPECT_TRUE(failed_with(run_tilelife({"bench", "--step", "0"}), 2, "--step"));
  EXPECT_TRUE(failed_with(run_tilelife({"bench", "--baseline", folder / "a.json"}), 2, "a.json"));
  EXPECT_TRUE(folder.names().empty());
}

}  // namespace
}  // namespace tilelife::test
