// The program against results that come from elsewhere: the tables in tests/data, and bgolly.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "cli/program.hpp"

namespace tilelife::test {
namespace {

const std::filesystem::path kData = TILELIFE_TEST_DATA;
const std::filesystem::path kGollyPatterns = TILELIFE_GOLLY_PATTERNS;

/// The rows of a tab-separated file, without its heading.
std::vector<Words> read_table(const std::filesystem::path& path) {
  std::vector<Words> rows;
  std::istringstream lines(read_file(path));
  std::string line;
  for (std::getline(lines, line); std::getline(lines, line);) {
    std::istringstream fields(line);
    Words& row = rows.emplace_back();
    for (std::string field; std::getline(fields, field, '\t');) row.push_back(field);
  }
  return rows;
}

TEST(KnownResults, SampleFiles) {
  const std::vector<Words> rows = read_table(kData / "cases/expected.tsv");
  ASSERT_FALSE(rows.empty());
  for (const Words& row : rows) {  // file, verdict, generations, population, x, y, width, height
    SCOPED_TRACE(row[0]);
    const ProcessResult result =
        run_tilelife({"run", kData / "cases" / row[0], "-g", row[2], "--json"});
    if (row[1] == "refuse") {
      EXPECT_TRUE(failed_with(result, 2, row[0]));
    } else {
      const std::string box = fmt::format(R"({{"x":{},"y":{},"width":{},"height":{}}})", row[4],
                                          row[5], row[6], row[7]);
      EXPECT_EQ(json_field(result, "population"), row[3]);
      EXPECT_EQ(json_field(result, "bounding_box"), row[3] == "0" ? "null" : box);
    }
  }
}

TEST(KnownResults, GollysCollection) {
  TILELIFE_NEED(std::filesystem::exists(kGollyPatterns), "Golly's patterns");
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread runs.
  const bool everything = std::getenv("TILELIFE_SLOW_TESTS") != nullptr;
  const std::vector<Words> rows = read_table(kData / "golly_patterns.tsv");
  ASSERT_FALSE(rows.empty());
  int too_large = 0;
  for (const Words& row : rows) {
    SCOPED_TRACE(row[0]);  // path, rule, generations, population
    const auto run_by = [&](const char* engine) {
      return run_tilelife(
          {"run", kGollyPatterns / row[0], "-g", row[2], "--engine", engine, "--json"});
    };
    const ProcessResult result = run_by("auto");
    EXPECT_EQ(json_field(result, "population"), row[3]);

    const double work = std::stod(row[2]) * std::stod(row[3]);
    std::vector<const char*> others;
    if (json_field(result, "boundary") == R"("infinite")") others.push_back("hashlife");
    if (work < 1e9) others.push_back("sparse");
    if (work < (everything ? 1e8 : 5e4)) {
      others.push_back("reference");
    } else {
      ++too_large;
    }
    for (const char* engine : others) {
      EXPECT_EQ(json_field(run_by(engine), "digest"), json_field(result, "digest")) << engine;
    }
  }
  fmt::print("Golly's patterns: {} checked, {} of them too large for the reference{}\n",
             rows.size(), too_large, everything ? "" : " without TILELIFE_SLOW_TESTS");
}

TEST(KnownResults, GunOnALargeTorus) {
  const std::filesystem::path gun = kGollyPatterns / "Life/Guns/2c5-spaceship-gun-p416.rle";
  TILELIFE_NEED(std::filesystem::exists(gun), "Golly's patterns");
  const ProcessResult result = run_tilelife({"run", gun, "--size", "4096", "--boundary", "torus",
                                             "-g", "10000", "--engine", "packed", "--json"});
  // From `bgolly -m 10000` on a copy with the rule B3/S23:T4096,4096.
  EXPECT_EQ(json_field(result, "population"), "27908");
  EXPECT_EQ(json_field(result, "generation"), "10000");
  EXPECT_EQ(json_field(result, "engine"), R"("packed")");
  EXPECT_EQ(json_field(result, "boundary"), R"("torus")");
}

}  // namespace
}  // namespace tilelife::test
