// Rule files, and the spelling of rules that have no notation.

#include "rule/rule_file.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "rule/diagram/diagram.hpp"
#include "support/errors.hpp"
#include "support/temp_dir.hpp"

namespace tilelife::test {
namespace {

using detail::parse_rule_file;

/// It asks every kind of question. tests/data/written holds it, so it must not change.
Rule rule_of_all_questions() {
  return {[](const Rule::Cell& cell) -> Rule::Next {
            if (cell.state() == 2) return cell.at(-2, 1);
            if (cell.state() == 1)
              return {{0, cell.field("wind")}, {2, 0.125 * (cell.count(0, 2) % 3)}};
            return (cell.x_odd() != cell.y_odd()) == cell.generation_odd() ? 1 : 0;
          },
          3, Neighbourhood::circular, 2};
}

const std::string kTableHead = "n_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n";
const std::string kTreeHead = "num_states=2\nnum_neighbors=4\nnum_nodes=5\n";

TEST(RuleSpelling, HoldsAWholeDiagramInOneWord) {
  const Rule rule = detail::with_labels(rule_of_all_questions(), "Wind", {1, 0xFFFFFF, 0x123456});
  const std::string spelling = to_string(rule);
  EXPECT_EQ(spelling.find_first_of(" \n:,/="), std::string::npos);
  for (const Rule& back : {Rule(spelling), Rule(" " + spelling + "\r\n"),
                           parse_rule_file(detail::spell_rule_file(rule))}) {
    EXPECT_EQ(back, rule);
    EXPECT_EQ(back.name(), "Wind");
    EXPECT_EQ(back.colours(), (std::vector<std::uint32_t>{1, 0xFFFFFF, 0x123456}));
    EXPECT_EQ(back.fields(), std::vector<std::string>{"wind"});
  }
  EXPECT_EQ(Rule(to_string(rule_of_all_questions())).name(), "user rule with 3 states");
  for (const char* const text : {"B36/S23", "345/2/4", "R5,C0,M1,S34..58,B34..45,NM"}) {
    EXPECT_EQ(to_string(parse_rule_file(detail::spell_rule_file(Rule(text)))), text);
  }
}

TEST(RuleSpelling, DamageIsNoticed) {
  const Rule rule = rule_of_all_questions();
  const std::string spelling = to_string(rule);
  for (std::size_t at = spelling.find('.') + 1; at + 1 < spelling.size(); ++at) {
    EXPECT_TRUE(fails_with(ErrorKind::bad_input, "damaged", [&] { Rule{spelling.substr(0, at)}; }));
    std::string changed = spelling;
    changed[at] = changed[at] == 'A' ? 'g' : 'A';
    try {
      EXPECT_EQ(Rule(changed), rule);  // Deflate has some unused bits.
    } catch (const Error& error) {
      EXPECT_EQ(error.kind(), ErrorKind::bad_input);
    }
  }
  EXPECT_TRUE(fails_with(ErrorKind::unsupported, "version '2'", [] { Rule{"diagram2.AAAA"}; }));
}

TEST(RuleFile, OfAnEarlierReleaseStillOpens) {
  const Rule rule = parse_rule_file(read_file(TILELIFE_TEST_DATA "/written/wind.rule"));
  EXPECT_EQ(rule, rule_of_all_questions());
  EXPECT_EQ(rule.name(), "Wind");
  EXPECT_EQ(rule.colours(), (std::vector<std::uint32_t>{1, 0xFFFFFF, 0x123456}));
}

TEST(RuleFile, MayBeSavedOrTypedInManyWays) {
  const Rule clean =
      parse_rule_file("@RULE A\n@TABLE\n" + kTableHead + "0,1,0,0,0,2\n2,0,0,0,0,1\n");
  EXPECT_EQ(clean.states(), 3);
  for (const std::string& text : std::vector<std::string>{
           kTableHead + "010002\n200001",
           "# A table\n\n" + kTableHead + "0 1 0 0 0 2 # birth\n 2,\t0, 0, 0, 0, 1, remark\n",
           "\xEF\xBB\xBF@RULE A\r\nwords\r\n@TABLE \r\nN_STATES : 3\r\nneighborhood: vonneumann\r\n"
           "symmetries: Rotate4\r\n0,1,0,0,0,2\r\n2,0,0,0,0,1\r\n@ICONS\r\nXPM\r\n",
           "@RULE A\r@NAMES\r1 one\r@TABLE\r" + kTableHead +
               "var a = { 2 }\rvar b={a,a}\r0,1,0,0,0,b\rvar a={1}\rb,0,0,0,0,a\r@TREE\rignored"}) {
    EXPECT_EQ(parse_rule_file(text), clean) << text;
  }
}

TEST(RuleFile, GivesItsColours) {
  const auto colours = [](const std::string& lines) {
    return parse_rule_file("@RULE 345_2_4\n" + lines).colours();
  };
  using Colours = std::vector<std::uint32_t>;
  EXPECT_EQ(colours(""), Colours());
  EXPECT_EQ(colours("@COLORS\n0 0 255  254 0 1  blue to red\n0 1 2 3 dark\n9 1 1 1\nwords\n"),
            (Colours{0x010203, 0x0000FF, 0x7F0080, 0xFE0001}));
  EXPECT_EQ(colours("@COLORS\n2 0 0 9\n@COLORS\n1 0 0 0"),
            (Colours{0x303030, 0xFF0000, 0x000009, 0xFFFF00}));
}

TEST(RuleFile, AnErrorHasItsLine) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "no @TABLE"},
      {"@RULE Nothing\nwords", "no @TABLE"},
      {"@RULE A\n@TABLE\n0,1,0,0,0,2", "line 3: a table must start with"},
      {"n_states:257", "line 1: n_states must be from 2 to 256"},
      {"n_states:3\nsymmetries:none", "line 2: neighborhood must come before"},
      {"n_states:3\nneighborhood:hexagonal\nsymmetries:rotate4", "line 3: the hexagonal"},
      {kTableHead + "symmetries:none", "line 4: the table has already"},
      {kTableHead + "\r\n0,1,0,0,2", "line 5: the transition has 5 of the 6"},
      {kTableHead + "0,1,0,0,0,0,2", "line 4: the transition has more than the 6"},
      {kTableHead + "0,1,0,0,0,3", "line 4: a state must be from 0 to 2, not '3'"},
      {kTableHead + "0,1,0,a,0,2", "line 4: 'a' is neither"},
      {kTableHead + "var a={}", "line 4: write a variable"},
      {kTableHead + "var a={1,2}\n0,1,0,0,0,a", "line 5: the next state 'a'"},
      {"num_states=2\n1 0 1", "line 2: a tree must start with"},
      {"num_neighbors=6", "line 1: num_neighbors must be 4 or 8"},
      {kTreeHead + "1 0 2", "line 4: a state must be from 0 to 1"},
      {kTreeHead + "1 0", "line 4: the node has 1 children"},
      {kTreeHead + "1 0 1 1", "line 4: the node has more than 2"},
      {kTreeHead + "1 0 1\n2 0 1", "line 5: '1' is not an earlier node"},
      {kTreeHead + "1 0 1\n3 0 0", "line 5: '0' is not an earlier node of depth 2"},
      {kTreeHead + "1 0 1\n2 0 0", "line 5: the tree ends after 2 of its 5"},
      {kTreeHead + "1 0 1\n2 0 0\n3 1 1\n4 2 2\n1 0 0", "line 8: the tree's last node"},
      {"@RULE\n@TILELIFE\ndiagram1.AAAA", "line 3: the rule's diagram is damaged"}};
  for (const auto& known : cases) {
    EXPECT_TRUE(fails_with(ErrorKind::bad_input, known.second, [&] {
      parse_rule_file(known.first);
    })) << known.first;
  }
  EXPECT_TRUE(fails_with(ErrorKind::unsupported, "line 2: a table's neighborhood",
                         [] { parse_rule_file("n_states:3\nneighborhood:Margolus"); }));
}

/// With variables a to h of all 256 states.
std::string widest_table_head(std::string_view symmetry) {
  std::string text =
      fmt::format("n_states:256\nneighborhood:Moore\nsymmetries:{}\nvar a={{0", symmetry);
  for (int state = 1; state < 256; ++state) text += fmt::format(",{}", state);
  text += "}\n";
  for (const char name : std::string_view("bcdefgh")) text += fmt::format("var {}={{a}}\n", name);
  return text;
}

TEST(RuleFile, AnEnormousTableMeetsItsCap) {
  EXPECT_TRUE(fails_with(ErrorKind::limit, "line 12: the table is too large", [] {
    parse_rule_file(widest_table_head("none") + "0,a,b,c,d,d,c,b,a,1\n");
  }));
}

TEST(RuleFile, ATableOfCountsAsksForCounts) {
  std::string text = widest_table_head("permute");
  for (int state = 0; state < 256; ++state) {
    text += fmt::format("{0},{1},{1},{1},a,b,c,d,e,{1}\n", state, state % 255 + 1);
  }
  const Rule cyclic(
      [](const Rule::Cell& cell) {
        const unsigned next = cell.state() % 255 + 1;
        return cell.count(next) >= 3 ? next : cell.state();
      },
      256);
  EXPECT_EQ(parse_rule_file(text), cyclic);
}

TEST(RuleFile, ATreeTooWideToCopyForEachStateStillWorks) {
  // The next state is the sum of the cell and the one below it.
  std::string text = "num_states=256\nnum_neighbors=4\nnum_nodes=260\n";
  for (int node = 0; node < 260; ++node) {
    text += std::to_string(std::max(1, node - 254));
    for (int state = 0; state < 256; ++state) {
      text += fmt::format(" {}", node < 256    ? (node + state) % 256
                                 : node == 256 ? state
                                               : node - 1);
    }
    text += '\n';
  }
  const Rule sum(
      [](const Rule::Cell& cell) {
        const unsigned below = cell.at(0, 1);
        return (below + cell.state()) % 256;
      },
      256, Neighbourhood::von_neumann);
  EXPECT_EQ(parse_rule_file(text), sum);
}

TEST(RuleFile, OnlyAPlainNameIsSought) {
  for (const char* const name : {"WireWorld", "Banks-I", "LifeHistory", "Seeds", "R2D2", "Maple"}) {
    EXPECT_TRUE(detail::may_name_rule_file(name)) << name;
  }
  for (const char* const text :
       {"", "Life", "B3S23", "345_2_4", "W22", "..", "../A", "/A", "A\\B", "A:T8", "A\n", "A B"}) {
    EXPECT_FALSE(detail::may_name_rule_file(text)) << text;
  }
  EXPECT_EQ(parse_rule_file("@RULE ../a:b,\x1b\n@TABLE\n" + kTableHead).name(), "_._a_b__");
}

}  // namespace
}  // namespace tilelife::test
