// Every file that ships with Golly either gives bgolly's cells, or is refused for its true cause.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <set>

#include "cli/program.hpp"
#include "support/diagram_rules.hpp"
#include "tilelife/tilelife.hpp"

namespace tilelife::test {
namespace {

namespace fs = std::filesystem;

const fs::path kCollection = TILELIFE_GOLLY_PATTERNS;

struct GollyResult {
  Pattern cells;
  std::string population;
  bool has_position = true;
};

/// Under the first of its algorithms that takes the file.
GollyResult run_in_golly(const fs::path& path, const std::string& generations) {
  const TempDir dir;
  for (const std::string algorithm :
       {"HashLife", "QuickLife", "Generations", "Larger than Life", "RuleLoader"}) {
    const bool has_tree = algorithm != "Larger than Life" && algorithm != "QuickLife";
    const std::string output = dir / (has_tree ? "out.mc" : "out.rle");
    ProcessResult result = run_process({"bgolly", "-a", algorithm, "-s", kCollection / "../Rules/",
                                        "-m", generations, "-i", generations, "-o", output, path});
    if (result.status != 0) continue;
    std::erase_if(result.out, [](char c) { return c == ',' || c == '\n'; });
    return {load(output, FileOptions().set_rule_path({kCollection / "../Rules"})),
            result.out.substr(result.out.rfind(' ') + 1), has_tree};
  }
  throw std::runtime_error("bgolly does not run " + path.string());
}

testing::AssertionResult agrees(const Pattern& ours, const GollyResult& golly) {
  const Difference difference = diff(ours, golly.cells);
  if (to_string(ours.population()) != golly.population) {
    return testing::AssertionFailure() << "bgolly has " << golly.population << ". " << difference;
  }
  if (ours.topology() != golly.cells.topology()) {
    return testing::AssertionFailure()
           << "bgolly has the grid " << to_string(golly.cells.topology());
  }
  if (difference.equal() || (!golly.has_position && difference.relation() == Relation::shift)) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << difference;
}

/// Empty for a file that must run.
std::string_view cause_of_refusal(const fs::path& path) {
  if (path.extension() == ".zip") return "a zip archive";
  if (path.extension() == ".lua") return "a script";
  return path.parent_path().filename() == "JvN" ? "built-in JvN" : "";
}

/// These take as long as all the others together.
bool is_left_out(const fs::path& path) {
  const std::set<fs::path> largest{"R500-alien-bug.rle", "Banks-IV-constructor.rle.gz",
                                   "Goucher-replicator.mc.gz"};
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread runs.
  if (!largest.contains(path.filename()) || std::getenv("TILELIFE_SLOW_TESTS") != nullptr)
    return false;
  fmt::print("Skipped {}, which needs TILELIFE_SLOW_TESTS\n", path.filename().string());
  return true;
}

TEST(GollysCollection, GivesBgollysCellsAfter100Generations) {
  TILELIFE_NEED(fs::exists(kCollection), "Golly's patterns");
  TILELIFE_NEED_PROGRAM("bgolly");
  const TempDir dir;
  int runs = 0;
  for (const fs::path& path :
       std::set<fs::path>(fs::recursive_directory_iterator(kCollection), {})) {
    if (fs::is_directory(path) || is_left_out(path)) continue;
    SCOPED_TRACE(path);
    // The rule path gives the History files all their states.
    Process ours({TILELIFE_PROGRAM, "run", path, "-g", "100", "-o", dir / "a.mc", "--rule-path",
                  kCollection / "../Rules"});
    if (const std::string_view cause = cause_of_refusal(path); !cause.empty()) {
      EXPECT_TRUE(failed_with(ours.wait(), 2, cause));
      continue;
    }
    const GollyResult golly = run_in_golly(path, "100");
    const ProcessResult result = ours.wait();
    EXPECT_EQ(result.status, 0) << result.err;
    if (result.status != 0) continue;
    EXPECT_TRUE(agrees(load(dir / "a.mc"), golly));
    ++runs;
  }
  EXPECT_GE(runs, 310);
  fmt::print("{} of Golly's files ran\n", runs);
}

TEST(GollysCollection, BgollyRunsTheStatesThatWeWrite) {
  TILELIFE_NEED(fs::exists(kCollection), "Golly's rules");
  TILELIFE_NEED_PROGRAM("bgolly");
  const TempDir dir;
  std::mt19937_64 random(4);
  for (const std::string name : {"345/2/4", "2/13/60", "WireWorld", "Ed-rep", "LifeOnTheEdge",
                                 "R2,C5,M1,S2..6,B2..3,NN", "R3,C0,M0,S15..25,B17..24,NM"}) {
    for (const char* const grid : {":T21,14", ":P20,15", ""}) {
      const Pattern start = diagrams::random_board(Topology(":P20,14"), find_rule(name), random)
                                .set_topology(Topology(grid));
      Universe life(start, Options().set_engine(Engine::reference));
      life.step(5);
      for (const std::string file : {"a.rle", "a.mc"}) {
        if (name.starts_with('R') && file == "a.mc") continue;  // Its algorithm reads none.
        save(start, dir / file);
        EXPECT_TRUE(agrees(life.snapshot(), run_in_golly(dir / file, "5"))) << name << grid << file;
      }
    }
  }
}

TEST(GollysCollection, LargerThanLifeHasGollysGrids) {
  TILELIFE_NEED_PROGRAM("bgolly");
  const TempDir dir;
  const std::string rule = "R3,C0,M1,S2..9,B3..4,NM";
  for (const std::string& text :
       {"x = 3, y = 2, rule = " + rule + ":P11,8\n3o$bo!",
        "x = 2, y = 2, rule = " + rule + ":T4,9\n2o$bo!",
        "x = 2, y = 2, rule = " + rule + ":P9,0\n2o$bo!",
        "#CXRLE Pos=-5,1\nx = 3, y = 2, rule = " + rule + ":P11,8\n3o$bo!",
        "#MCell 4.00\n#GAME Larger than Life\n#RULE " + rule + "\n#BOARD 11x8\n#WRAP 0\n#L 3A$.A\n",
        "#MCell 4.00\n#GAME Larger than Life\n#RULE " + rule +
            "\n#BOARD 12x9\n#WRAP 0\n#L $.2A$2.A\n"}) {
    Universe life(load(dir.write("a", text)));
    life.step(4);
    EXPECT_TRUE(agrees(life.snapshot(), run_in_golly(dir / "a", "4"))) << text;
  }
  const Pattern small = Pattern::soup(4, 4, 0.5).set_rule(Rule(rule));
  save(small, dir / "a.rle");
  EXPECT_EQ(load(dir / "a.rle"), small);
}

}  // namespace
}  // namespace tilelife::test
