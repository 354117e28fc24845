// Finding the rule that a file names.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <filesystem>

#include "io/strings.hpp"
#include "support/diagram_rules.hpp"
#include "support/errors.hpp"
#include "support/process.hpp"
#include "tilelife/tilelife.hpp"

namespace tilelife::test {
namespace {

namespace fs = std::filesystem;

class RuleSearch : public testing::Test {
 protected:
  void SetUp() override {
    for (const char* const folder : {"patterns", "first", "second"})
      fs::create_directory(dir / folder);
  }

  [[nodiscard]] Pattern naming(std::string_view rule) const {
    return load(dir.write("patterns/a.rle", fmt::format("x = 2, y = 1, rule = {}\nAB!", rule)),
                FileOptions().set_rule_path({dir / "first", dir / "second"}));
  }

  TempDir dir;
};

TEST_F(RuleSearch, LooksBesideThePatternThenInTheRulePathThenInGolly) {
  TILELIFE_NEED(fs::exists("/usr/share/golly/Rules"), "Golly's rules");
  EXPECT_EQ(naming("WireWorld").rule().states(), 4);
  EXPECT_EQ(find_rule("wireworld"), naming("WireWorld").rule());
  unsigned states = 5;
  for (const char* const folder : {"second", "first", "patterns"}) {
    save_rule(diagrams::lopsided(states), fs::path(dir / folder) / "WireWorld.rule");
    EXPECT_EQ(naming("WireWorld:T8,8").rule().states(), states++) << folder;
  }
}

TEST_F(RuleSearch, ANameStaysWithinTheFolders) {
  save_rule(diagrams::brain(), dir / "outside.rule");
  for (const std::string& name :
       {std::string("../outside"), std::string("..\\outside"), dir / "outside"}) {
    EXPECT_THROW((void)naming(name), Error) << name;
  }
  fs::create_symlink(dir / "outside.rule", dir / "patterns/Link.rule");
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "leaves the pattern's folder",
                         [&] { (void)naming("Link"); }));
  fs::rename(dir / "patterns/Link.rule", dir / "first/Link.rule");
  EXPECT_EQ(naming("Link").rule(), diagrams::brain());
}

TEST_F(RuleSearch, SaysWhatIsMissingOrWrong) {
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "no Nowhere.rule beside the pattern",
                         [&] { (void)naming("Nowhere"); }));
  dir.write("first/Spoilt.rule", "@RULE Spoilt\n@TILELIFE\nB9\n");
  EXPECT_TRUE(
      fails_with(ErrorKind::bad_input, "Spoilt.rule: line 3", [&] { (void)naming("Spoilt"); }));
}

TEST_F(RuleSearch, ASavedFileNeedsNoRuleFile) {
  dir.write("patterns/Mine.rule",
            "@RULE Mine\n@TILELIFE\n" + to_string(diagrams::tangled()) + "\n@COLORS\n2 1 2 3\n");
  const Pattern pattern = naming("Mine");
  for (const Format format : {Format::rle, Format::mc}) {
    std::string file;
    for (const char c : save_string(pattern, format))
      file += c == '\n' ? "\r\n" : std::string(1, c);
    const Pattern back = load_string(file);
    EXPECT_EQ(back, pattern);
    EXPECT_EQ(back.rule().name(), "Mine");
    EXPECT_EQ(back.rule().colours().at(2), 0x010203);
  }
  std::string edited = save_string(pattern, Format::rle);
  edited.replace(edited.find("rule = Mine"), 11, "rule = /2/3");
  EXPECT_EQ(load_string(edited).rule().states(), 3);
  edited.erase(edited.find("#C +") + 40, 4);
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "damaged", [&] { load_string(edited); }));
}

TEST_F(RuleSearch, AHistoryFileHasTwoStatesUnlessTheUserSuppliesItsRule) {
  EXPECT_EQ(naming("LifeHistory").rule(), Rule());
  save_rule(diagrams::lopsided(7), dir / "first/LifeHistory.rule");
  EXPECT_EQ(naming("LifeHistory").population(), 2);
}

TEST(McellGames, VoteForLifeCountsAllNineCells) {
  EXPECT_EQ(load_string("#MCell 4.20\n#GAME Vote for Life\n#RULE 46789\n#L A").rule(),
            Rule("Anneal"));
  EXPECT_EQ(load_string("#MCell 4.20\n#GAME Life\n#RULE 23/3\n#L AB.C").population(), 3);
}

TEST(McellGames, StatesPastXHaveAPrefix) {
  const std::vector<Count> counts =
      load_string("#MCell 4.20\n#GAME Generations\n#RULE 2/3/60\n#L X2aA$3bB").state_counts();
  EXPECT_EQ((std::vector{counts.at(24), counts.at(25), counts.at(50)}),
            (std::vector<Count>{1, 2, 3}));
}

TEST(McellGames, ARulesTableIsTheRuleThatGollyNamesForIt) {
  const fs::path path = fs::path(TILELIFE_GOLLY_PATTERNS) / "WireWorld/clocks.mcl";
  TILELIFE_NEED(fs::exists(path), "Golly's patterns");
  std::string text = read_file(path);
  Universe named(load_string(text));
  Universe own(load_string(text.replace(text.find("#GOLLY"), 6, "#D")));
  EXPECT_EQ(named.rule().name(), "WireWorld");
  EXPECT_NE(own.rule().name(), "WireWorld");
  for (Universe* const life : {&named, &own}) life->step(50);
  EXPECT_TRUE(diff(named.snapshot(), own.snapshot()).equal());
}

}  // namespace
}  // namespace tilelife::test
