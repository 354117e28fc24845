// The command line under rules that are not tables.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include "cli/program.hpp"
#include "support/diagram_rules.hpp"
#include "tilelife/tilelife.hpp"

namespace tilelife::test {
namespace {

class ForestFire : public testing::Test {
 protected:
  void SetUp() override {
    save_rule(diagrams::forest(true), dir / "forest.rule");
    dir.write("start.csv", "0,1,2,1\n1,1,0,0\n");
    dir.write("soil.csv", "0.5,0.25,0,1\n1,0.75,0.5,0.5\n");
  }

  /// `words` follow the input and its field.
  ProcessResult run(const std::string& words) const {
    return run_script(
        R"(cd "$1" && "$0" run start.csv --rule forest.rule:T4,2 --field soil=soil.csv )" + words,
        dir.path());
  }

  static Pattern expected(std::uint64_t generations) {
    const std::vector<int> states{0, 1, 2, 1, 1, 1, 0, 0};
    const std::vector<double> soil{0.5, 0.25, 0, 1, 1, 0.75, 0.5, 0.5};
    Universe life(Pattern(ConstCellView(states.data(), 4, 2), diagrams::forest(true))
                      .set_topology(Topology(":T4,2"))
                      .set_perturbation(
                          Perturbation().set_noise_seed(7).set_field("soil", {soil.data(), 4, 2})),
                  Options().set_engine(Engine::reference));
    life.step(generations);
    return life.snapshot();
  }

  static std::string counts(std::uint64_t generations) {
    std::vector<std::string> texts;
    for (const Count count : expected(generations).state_counts())
      texts.push_back(to_string(count));
    return fmt::format("{}", fmt::join(texts, ","));
  }

  TempDir dir;
};

TEST_F(ForestFire, TheSummaryCountsEachState) {
  const ProcessResult result = run("--noise-seed 7 -g 9 --json");
  EXPECT_EQ(json_field(result, "digest"), fmt::format(R"("{:016x}")", expected(9).digest()));
  EXPECT_EQ(json_field(result, "rule"), R"("user rule with 3 states")");
  EXPECT_EQ(json_field(result, "noise_seed"), "7");
  EXPECT_NE(result.out.find("\"state_counts\":[" + counts(9) + ']'), std::string::npos)
      << result.out;
}

TEST_F(ForestFire, TheTimeSeriesCountsEachStateAndIsResumed) {
  const std::string options =
      "--noise-seed 7 --checkpoint a.ckpt --stats a.csv --columns generation,state_counts -g ";
  ASSERT_EQ(run(options + "1").status, 0);
  EXPECT_NE(run(options + "2").err.find("resuming from generation 1"), std::string::npos);
  EXPECT_EQ(read_file(dir / "a.csv"),
            fmt::format("generation,state_0,state_1,state_2\n0,3,4,1\n1,{}\n2,{}\n", counts(1),
                        counts(2)));
  EXPECT_NE(run("--stats -").out.find("digest,state_0,state_1,state_2\n"), std::string::npos);
}

TEST_F(ForestFire, ASavedFileGoesOnWithOnlyItsField) {
  ASSERT_EQ(run("--noise-seed 7 -g 4 -o half.rle").status, 0);
  EXPECT_TRUE(failed_with(run_tilelife({"run", dir / "half.rle"}), 2, "--field soil=FILE"));
  const ProcessResult result = run_tilelife(
      {"run", dir / "half.rle", "--field", "soil=" + dir / "soil.csv", "-g", "5", "--json"});
  EXPECT_EQ(json_field(result, "digest"), fmt::format(R"("{:016x}")", expected(9).digest()));
}

TEST(NamedRule, NoOutputReplacesItsFile) {
  const TempDir dir;
  const std::string text = "@RULE Still\n@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:none\n";
  const std::string rule = dir.write("Still.rule", text);
  const std::string pattern = dir.write("a.rle", "x = 2, y = 1, rule = Still\nAB!");
  EXPECT_TRUE(failed_with(run_tilelife({"run", pattern, "--stats", rule}), 2, "same file"));
  EXPECT_TRUE(failed_with(run_tilelife({"run", pattern, "-o", rule, "--to", "rle"}), 2, "replace"));
  EXPECT_EQ(read_file(rule), text);
}

TEST_F(ForestFire, MistakesAreRefusedBeforeTheRun) {
  for (const auto& [words, cause] : {std::pair("-o a.pbm", "cannot hold the rule's 3 states"),
                                     {"-o soil.csv", "would replace the file of a rule or a field"},
                                     {"--stats forest.rule", "the same file"},
                                     {"--field soil", "such as food=food.npy"},
                                     {"--field soil=start.csv", "--field: start.csv: line 1"},
                                     {"--field water=soil.csv", "no field 'water'"},
                                     {"--rule missing.rule", "missing.rule: cannot read"},
                                     {"--rule-path missing", "missing is not a folder"},
                                     {"--until-periodic", "this rule has chance"}}) {
    EXPECT_TRUE(failed_with(run(fmt::format("-g 2^60 {}", words)), 2, cause));
  }
}

TEST_F(ForestFire, OtherCommandsTakeTheRule) {
  const ProcessResult info =
      run_tilelife({"info", "--rule", "forest", "--rule-path", dir.path(), "--json"});
  EXPECT_NE(info.out.find(R"("states":3,"radius":1,"chance":true,"fields":["soil"]})"),
            std::string::npos)
      << info.out << info.err;
  const ProcessResult result =
      run_tilelife({"diff", dir / "start.csv", "-", "--rule", dir / "forest.rule", "--json"},
                   "0,1,1,1\n1,1,0,0\n");
  EXPECT_EQ(result.status, 1);
  EXPECT_NE(result.out.find(R"([{"x":2,"y":0,"a":2,"b":1}])"), std::string::npos) << result.out;
}

}  // namespace
}  // namespace tilelife::test
