// Files as courses, hobby projects and other programs write them.

#include <gtest/gtest.h>

#include <string>

#include "io/strings.hpp"
#include "support/errors.hpp"

namespace tilelife::test {
namespace {

/// The live cells within their bounding box, with `/` between the rows.
std::string rows_of(const Pattern& pattern) {
  const Box box = pattern.bounds().value_or(Box{});
  std::string rows;
  for (std::uint64_t y = 0; y < box.height; ++y) rows += std::string(box.width, '0') + '/';
  for (const Point cell : pattern.live_cells()) {
    rows[(cell.y - box.y) * (box.width + 1) + (cell.x - box.x)] = '1';
  }
  return rows.substr(0, rows.size() - 1);
}

std::string rows_in(std::string_view text, const FileOptions& options = {}) {
  return rows_of(load_string(text, options));
}

std::string warnings_for(std::string_view text, FileOptions options = {}) {
  std::string all;
  (void)load_string(text, options.set_warning_handler([&](const auto& line) { all += line; }));
  return all;
}

testing::AssertionResult refuses(std::string_view text, std::string_view cause,
                                 ErrorKind kind = ErrorKind::bad_input) {
  return fails_with(kind, cause, [&] { (void)load_string(text); }) << " for " << text;
}

TEST(Drawings, AreReadWhereItIsPlainWhatIsAlive) {
  const std::string beehive = "0110/1001/0110";
  for (const char* const text :
       {" 11\n1  1\n 11\n", " ##\n#  #\n ##", "   XX \n  X  X\n   XX\n", ".##.\n#..#\n.##.\n",
        "# A beehive\n.##\n#..#\n# ------\n.##\n", ". # # .\n# . . #\n. # # .\n",
        "-\tx\tx\t-\nx\t-\t-\tx\n-\tx\tx\t-\n", "0**0\n*00*\n0**0\n", ".11.\n1..1\n.11.\n",
        ".AA.\nA..A\n.AA.\n", " oo\no  o\n oo\n", "Beehive\n ++\n+  +\n ++\n",
        "!Name: beehive\n#C More\n#\\\n.OO\nO..O\n.OO\n"}) {
    EXPECT_EQ(rows_in(text), beehive) << text;
  }
  EXPECT_EQ(rows_in("##\n##\n"), "11/11");
  EXPECT_EQ(rows_in("# Glider\n###\n#..\n.#.\n"), "111/100/010");
  EXPECT_EQ(rows_in("# . .\n# # .\n"), "10/11");
  EXPECT_EQ(rows_in("o o\n o\no o\n"), "101/010/101");
  EXPECT_EQ(rows_in("XXXXX\n-----\nX---X\n"), "11111/00000/10001");
  EXPECT_EQ(rows_in("**\n\n *\n"), "11/00/01");
  EXPECT_EQ(load_string("  OO\n  OO\n").bounds(), (Box{0, 0, 2, 2}));
}

TEST(Drawings, AreRefusedWhereItIsNot) {
  EXPECT_TRUE(refuses("qzq\nqqz\nzzz\n", "--alive CHARS"));
  EXPECT_TRUE(refuses("OXO\nOOX\nXXX\n", "--alive CHARS"));
  EXPECT_TRUE(refuses("#X\nXX\n", "--alive CHARS"));
  EXPECT_TRUE(refuses("bob\nbbo\nooo\n", "--alive CHARS"));
  EXPECT_TRUE(refuses("  *\n    *\n* * *\n", "every other column is blank"));
  EXPECT_TRUE(refuses("\t*\n\t\t*\n***\n", "a tab"));
  EXPECT_TRUE(refuses("######\n# Glider\n######\n.#.\n..#\n###\n", "may be a comment or a row"));
  EXPECT_TRUE(refuses(". * .\n*   *\n", "line 2, column 5"));
  EXPECT_TRUE(refuses("\t1\t1\n1\t\t\t1\n\t1\t1\n", "only 1"));
  EXPECT_TRUE(refuses("020\n002\n", "not '2'"));
}

TEST(Drawings, TakeTheLiveCharactersFromTheOptions) {
  const auto alive = [](const char* characters) { return FileOptions().set_alive(characters); };
  EXPECT_EQ(rows_in("qzq\nqqz\nzzz\n", alive("z")), "010/001/111");
  EXPECT_EQ(rows_in("qzq\nqqz\nzzz\n", alive("q")), "101/110");
  EXPECT_EQ(rows_in("abc\naac\nbbb\n", alive("bc")), "011/001/111");
  EXPECT_EQ(rows_in("020\n002\n222\n", alive("2")), "010/001/111");
  EXPECT_EQ(rows_in("1 1\n1 1\n", alive("1")), "101/101");
  EXPECT_EQ(rows_in("* *\n* *\n", alive("*")), "101/101");
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "none of which",
                         [&] { (void)load_string("qz\nzq\n", alive("Z")); }));
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "line 2, column 2",
                         [&] { (void)load_string("qz\nzy\n", alive("z")); }));
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "visible ASCII", [&] { alive(" "); }));
}

TEST(Drawings, HaveTheSizeOfTheirRows) {
  const Pattern board = load_string("00000\n00011\n00000\n00000\n");
  for (const char* const text : {".....\n...##\n.....\n.....\n", "!Name\n.\n...OO\n.\n.\n\n",
                                 "     \n   ##\n     \n     \n", ". . . . .\n. . . * *\n.\n.\n"}) {
    EXPECT_EQ(load_string(text).topology(), Topology()) << text;
    EXPECT_EQ(load_string(text, FileOptions().set_size(5, 4)), board) << text;
    EXPECT_EQ(load_string(text, FileOptions().set_boundary(Boundary::dead)), board) << text;
    EXPECT_EQ(load_string(text).centre_on(Topology(":T9,8")),
              Pattern(board).centre_on(Topology(":T9,8")))
        << text;
    EXPECT_TRUE(fails_with(ErrorKind::bad_input, "5x4 pattern does not fit",
                           [&] { (void)load_string(text, FileOptions().set_size(4, 4)); }));
  }
}

TEST(Drawings, InBlocksMustNotDrawEachCellTwice) {
  EXPECT_TRUE(refuses("  ██\n    ██\n██████\n", "--alive '█'"));
  EXPECT_EQ(rows_in("██  ██\n", FileOptions().set_alive("█")), "110011");
  EXPECT_EQ(rows_in("██\n██\n"), "11/11");
}

TEST(Tables, AreRefusedWhereBlankFieldsMayBeCells) {
  EXPECT_TRUE(refuses("1,0,1\n,,\n1,1,1\n", "the row above this one has only blank"));
  EXPECT_TRUE(refuses("1\t0\t1\n\t\t\n1\t1\t1\n", "only blank fields"));
  EXPECT_TRUE(refuses("1,1,1\n,,\n", "has no 0"));
  EXPECT_TRUE(refuses("1,,\n1,,\n", "has no 0"));
  EXPECT_EQ(load_string(",,\n1,0,,\n1,1,,\n,,\n"), load_string("10\n11\n"));
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "splits the fields", [] {
    (void)load_string(",x,\n,,x\nx,x,x\n", FileOptions().set_alive("x"));
  }));
}

TEST(Rows, OfSeveralBoardsAreNotJoined) {
  EXPECT_TRUE(refuses("010\n010\n\n000\n111\n", "2 boards of 2 rows"));
  EXPECT_TRUE(refuses("# 0\n0,1\n1,0\n# 1\n0,0\n0,0\n# 2\n0,0\n0,0\n", "3 boards of 2 rows"));
  EXPECT_TRUE(refuses(".#.\n.#.\n\n...\n###\n", "2 boards of 2 rows"));
  EXPECT_EQ(rows_in("010\n\n001\n111\n"), "010/001/111");
  EXPECT_EQ(rows_in("010\n\n001\n\n111\n\n"), "010/001/111");
  EXPECT_EQ(rows_in("4 3\n010\n010\n\n001\n111\n"), "010/010/001/111");
  EXPECT_EQ(rows_in("OO\nOO\n\nOO\nOO\n"), "11/11/00/11/11");
}

TEST(Rows, OfOnesAloneAreAMatrixIfTheyAreAlike) {
  EXPECT_EQ(rows_in("1 1\n1 1\n"), "11/11");
  EXPECT_NE(warnings_for("1 1\n1 1\n").find("--alive 1"), std::string::npos);
  EXPECT_EQ(warnings_for("11\n11\n") + warnings_for("1 1\n1 0\n") + warnings_for("1,1\n1,1\n"), "");
  EXPECT_TRUE(refuses("1   1\n1   1\n", "several blanks"));
  EXPECT_EQ(rows_in("#\n1. 1.\n1. 1.\n"), "11/11");
  EXPECT_EQ(load_string("#\n0. 0.\n0. 0.\n").topology(), Topology(":P2,2"));
  std::string large;
  for (int y = 0; y < 200'000; ++y) large += "1 1 1\n";
  EXPECT_EQ(load_string(large).bounds(), (Box{0, 0, 3, 200'000}));
}

TEST(Rows, MayHaveTheirSizeAbove) {
  const auto grid_of = [](const std::string& text) {
    return to_string(load_string(text).topology());
  };
  EXPECT_EQ(rows_in("4\n5\n0 1 0 0 1\n1 0 0 0 0\n1 0 0 0 1\n1 1 1 1 0\n"),
            "01001/10000/10001/11110");
  EXPECT_EQ(grid_of("3\n101\n010\n111\n"), ":P3,3");
  EXPECT_EQ(grid_of("10\n2\n0000000001\n0000000000\n"), ":P10,2");
  EXPECT_EQ(grid_of("2,3\n0,1,0\n1,1,1\n"), ":P3,2");
  EXPECT_EQ(grid_of("2\n4\n.#..\n....\n"), ":P4,2");
  EXPECT_EQ(grid_of("2 5\n ##\n#  #\n"), ":P5,2");
  EXPECT_EQ(grid_of("10\n11\n01\n"), ":P2,3");
  EXPECT_EQ(grid_of("1100\n1000\n# The end\n"), ":P4,2");
  EXPECT_TRUE(refuses("4\n3\n010\n001\n111\n", "4 by 3, but 3 rows of 3"));
  EXPECT_TRUE(refuses("4 3\n.#.\n..#\n###\n", "4 by 3, but 3 rows of 3"));
}

TEST(Coordinates, NeedTheirFormatNamed) {
  for (const char* const text : {"1 0\n2 1\n0 2\n1 2\n2 2\n", "0,-1\n1,0\n-1,1\n0,1\n1,1\n",
                                 "x,y\n11,10\n12,11\n10,12\n11,12\n12,12\n"}) {
    EXPECT_TRUE(refuses(text, "--from life106"));
    EXPECT_EQ(rows_in(text, FileOptions().set_format(Format::life106)), "010/001/111");
  }
  EXPECT_EQ(rows_in("3 2\n0 1\n1 0\n1 1\n"), "01/10/11");
  EXPECT_EQ(rows_in("0 1\n1 0\n"), "01/10");
}

TEST(Coordinates, DoNotTakeASizeForACell) {
  const FileOptions list = FileOptions().set_format(Format::life106);
  for (const char* const text : {"10 10\n1 0\n2 1\n", "3 8\n7 0\n2 1\n", "3 3\n3 2\n1 1\n"}) {
    EXPECT_TRUE(fails_with(ErrorKind::bad_input, "may be a cell or the board's size",
                           [&] { (void)load_string(text, list); }));
    EXPECT_EQ(load_string(std::string("#Life 1.06\n") + text).population(), 3U);
  }
}

TEST(JsonObjects, GiveTheirOneMatrixAndTheirRule) {
  const std::string text =
      R"({"a": "\"[[", "size": [2, 1], "b": {"cells": [ [1,1] ]}, "rule": "B2/S"})";
  EXPECT_EQ(rows_in(text), "11");
  EXPECT_EQ(load_string(text).rule(), Rule("B2/S"));
  EXPECT_EQ(warnings_for(text), "read only 'cells' and the rule of the object");
  EXPECT_TRUE(refuses(R"({"a": [[1]], "b": [[0]]})", "two matrices, 'a' and 'b'"));
  EXPECT_TRUE(refuses(R"({"a": [1, 0]})", "no matrix"));
  EXPECT_TRUE(refuses(R"({"a": [[1]])", "ends early"));
  EXPECT_TRUE(refuses(R"({"a": [[1]]} {"a": [[1]]})", "nothing after"));
}

TEST(Apgcodes, AreDecoded) {
  EXPECT_EQ(rows_in("xs6_696\n"), "010/101/101/010");
  EXPECT_EQ(rows_in("xq4_153"), "111/001/010");
  EXPECT_EQ(rows_in("XP2_7"), "1/1/1");
  EXPECT_EQ(
      rows_in("xp2_1w1x1y11z1"), "10010001000001/" + [] {
        std::string empty_rows;
        for (int y = 0; y < 4; ++y) empty_rows += "00000000000000/";
        return empty_rows;
      }() + "10000000000000");
  EXPECT_EQ(rows_in("xs4_33\nx = 1, y = 1\no!"), "1");
  EXPECT_TRUE(refuses("xs6_69", "promises 6 cells, but holds 4"));
  EXPECT_TRUE(refuses("xp2_7y", "its end"));
  EXPECT_TRUE(refuses("xq1_33_11", "two-state"));
}

TEST(RleHeaders, MayHaveOtherKeys) {
  for (const std::string keys : {"h = -1, v = 2, rule = B36/S23:T8,8", "rule = B36/S23:T8,8, h=0",
                                 "h=1 rule=High Life:T8,8; v=0"}) {
    const std::string text = "x = 3, y = 3, " + keys + "\nbo$2bo$3o!";
    EXPECT_EQ(rows_in(text), "010/001/111");
    EXPECT_EQ(load_string(text).rule(), Rule("B36/S23"));
    EXPECT_EQ(load_string(text).topology(), Topology(":T8,8"));
    EXPECT_NE(warnings_for(text).find("ignored the key 'h'"), std::string::npos);
  }
  EXPECT_TRUE(refuses("x = 1, y = 1, B36/S23\no!", "invalid RLE header"));
}

TEST(RuleComments, NeedNoBlank) {
  for (const char* const text : {"[M2]\n#RB36/S23\n*$\n", "#r23/36\nx = 1, y = 1\no!",
                                 "#Life 1.05\n#R23/36\n*\n", "#Life 1.06\n#RB36/S23\n0 0\n"}) {
    EXPECT_EQ(load_string(text).rule(), Rule("B36/S23")) << text;
  }
  EXPECT_EQ(load_string("[M2]\n#G5\n#Generated by hand\n*$\n").generation(), 5U);
  const std::string lower_case = "[M2]\n#r B36/S23\n#g 5\n*$\n";
  EXPECT_EQ(load_string(lower_case).rule(), Rule());
  EXPECT_EQ(load_string(lower_case).generation(), 0U);
  EXPECT_NE(warnings_for(lower_case).find("'#r' for a comment"), std::string::npos);
}

// Golly's manual: odd states are alive, and only state 6 changes how a pattern evolves.
TEST(HistoryAndSuper, LoadIfTheirStatesOnlyMarkCells) {
  EXPECT_EQ(rows_in("x = 5, y = 1, rule = LifeHistory\nABCDE!"), "10101");
  EXPECT_EQ(rows_in("x = 1, y = 1, rule = B2-a/S12Super\nABCDE.GHIJKLMNOPQRSTUVWX2pA!"),
            "10101010101010101010101011");
  EXPECT_EQ(load_string("x = 1, y = 1, rule = B36/S23History:T9,9\nC!").rule(), Rule("B36/S23"));
  EXPECT_EQ(rows_in("[M2]\n#R LifeSuper\n1 1 24 3 25\n"), "10/11");

  const FileOptions life = FileOptions().set_rule(Rule());
  for (const char* const text :
       {"x = 3, y = 1, rule = LifeHistory\nAFA!", "x = 3, y = 1, rule = LifeSuper\nAFA!",
        "[M2]\n#R LifeHistory\n1 1 6 0 0\n1 1 0 0 0\n2 1 2 0 0\n"}) {
    EXPECT_TRUE(refuses(text, "boundary state F", ErrorKind::unsupported));
    EXPECT_EQ(rows_in(text, life), "101");
  }
  EXPECT_TRUE(refuses("x = 1, y = 1, rule = LifeHistory\nG!", "state 7", ErrorKind::unsupported));
  EXPECT_TRUE(refuses("x = 1, y = 1, rule = LifeSuper\npB!", "state 26", ErrorKind::unsupported));
  EXPECT_TRUE(refuses("x = 1, y = 1, rule = LifeInvestigator\nA!", "unknown rule"));
}

TEST(Images, WarnOfWhatMayBeMisread) {
  const std::string black_on_white = "P2 4 1 255\n255 0 255 255\n";
  EXPECT_EQ(rows_in(black_on_white), "1011");
  EXPECT_NE(warnings_for(black_on_white).find("--invert"), std::string::npos);
  EXPECT_EQ(warnings_for(black_on_white, FileOptions().set_inverted(true)), "");
  EXPECT_EQ(warnings_for("P2 4 1 255\n0 255 0 0\n"), "");
  for (const char* const two_images : {"P4 3 1\n\xA0P4 3 1\n\xE0", "P1 3 1\n101\nP1 3 1\n111\n"}) {
    EXPECT_EQ(rows_in(two_images), "101");
    EXPECT_NE(warnings_for(two_images).find("only the first"), std::string::npos);
  }
}

}  // namespace
}  // namespace tilelife::test
