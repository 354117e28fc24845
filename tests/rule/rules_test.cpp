// How rules are spelled.

#include <gtest/gtest.h>

#include <bit>
#include <random>

#include "rule/notations.hpp"
#include "rule/rule_table.hpp"
#include "support/boards.hpp"
#include "support/errors.hpp"

namespace tilelife::test {
namespace {

namespace around = detail::around;

using Spellings = std::vector<std::pair<std::string, std::string>>;

TEST(Rule, TheDefaultIsConwaysLife) {
  for (unsigned cells = 0; cells < 512; ++cells) {
    const int neighbours = std::popcount(cells & 0b111'101'111U);
    const bool alive = (cells & 0b000'010'000U) != 0;
    EXPECT_EQ(Rule().next_state(cells), neighbours == 3 || (alive && neighbours == 2)) << cells;
  }
}

TEST(Rule, ReadsTheUsualSpellings) {
  const Spellings spellings{{"B36/S23", "B36/S23"},
                            {"b36s23", "B36/S23"},
                            {"S23/B36", "B36/S23"},
                            {"s23b36", "B36/S23"},
                            {"23/36", "B36/S23"},
                            {" B3 / S23\t", "B3/S23"},
                            {"B63/S32", "B36/S23"},
                            {"B36_S23", "B36/S23"},
                            {"Life", "B3/S23"},
                            {"B2/S", "B2/S"},
                            {"/2", "B2/S"},
                            {"B234", "B234/S"},
                            {"B/S", "B/S"},
                            {"B0/S8", "B0/S8"},
                            {"S23", "B/S23"},
                            {"b2s013v", "B2/S013V"},
                            {"34/2h", "B2/S34H"},
                            {"B2 / S34 H", "B2/S34H"},
                            {"B2-A/S12", "B2-a/S12"},
                            {"b2cekin_s12", "B2-a/S12"},
                            {"12/2-a", "B2-a/S12"},
                            {"B2k2a/S", "B2ak/S"},
                            {"B3/S2aceikn3", "B3/S23"},
                            {"B2-3/S", "B23/S"},
                            {"b2o/s2m34h", "B2o/S2m34H"},
                            {"B2omp3mp/S4-opH", "B23mp/S4mH"},
                            {"345/2/4", "345/2/4"},
                            {"B2/S345/C4", "345/2/4"},
                            {"b2s345/4", "345/2/4"},
                            {"S345/B2/G4", "345/2/4"},
                            {"g4b2s345", "345/2/4"},
                            {"B2/S/C3", "/2/3"},
                            {"23/3/2", "B3/S23"},
                            {"/2ceikn/8", "/2-a/8"},
                            {"/4-qjrtwz/8", "/4aceikny/8"},
                            {"/2-aceikn3/8", "/3/8"},
                            {"B2/S13/C5V", "13/2/5V"},
                            {"B2o/S34H/C4", "34/2o/4H"},
                            {"MAPAAD//w==/3", "MAPAAD//w/3"},
                            {"1,3,3,3,4", "B3/S23"},
                            {"R1,C4,M0,S3..5,B2..2,NM", "345/2/4"},
                            {"r5, c2, m1, s34..58, b34..45, nm", "R5,C0,M1,S34..58,B34..45,NM"},
                            {"R500,C256,M0,S1..9,B5..7,NC", "R500,C256,M0,S1..9,B5..7,NC"},
                            {"R5,C2,S33-57,B34-45", "R5,C0,M0,S33..57,B34..45,NM"},
                            {"R2,C3,S9,2-4,B,NH", "R2,C3,S2-4,9,B,NH"}};
  for (const auto& [text, canonical] : spellings) {
    EXPECT_EQ(to_string(Rule(text)), canonical) << text;
  }
}

TEST(Rule, AMapListsTheNextStatesWithTheCellsInReadingOrder) {
  // In each, the states alternate in runs as long as the weight of one cell, which moves in.
  const auto moving_in = [](unsigned neighbour) {
    return detail::make_rule([=](unsigned cells) { return (cells & neighbour) != 0; });
  };
  EXPECT_EQ(Rule("MAP" + std::string(86, 'V')), moving_in(around::kSouthEast));
  EXPECT_EQ(Rule("MAP" + std::string(22, 'V') + "=="), moving_in(around::kSouthEast));
  EXPECT_EQ(Rule("MAPAAAAAAAAAAD//////////w"), moving_in(around::kNorthWest));
  EXPECT_EQ(Rule("mapVVVVVV"), moving_in(around::kSouth));
  EXPECT_EQ(Rule("MAPAAD//w=="), moving_in(around::kNorth));
  EXPECT_EQ(Rule("MAP AP8A/w"), moving_in(around::kWest));
}

TEST(Rule, HexagonalLettersAreThoseOfABenzeneRing) {
  constexpr std::array kRing{around::kNorth, around::kEast, around::kSouthEast,
                             around::kSouth, around::kWest, around::kNorthWest};
  const Spellings places{{"2o", "12"},   {"2m", "13"},   {"2p", "14"},
                         {"3o", "123"},  {"3m", "124"},  {"3p", "135"},
                         {"4o", "1234"}, {"4m", "1235"}, {"4p", "1245"}};
  for (const auto& [letter, unused] : places) {
    const Rule rule("B" + letter + "/SH");
    for (const auto& [other, ring] : places) {
      for (int turn = 0; turn < 12; ++turn) {
        unsigned cells = around::kNorthEast;
        for (const char place : ring) cells |= kRing[(turn + (turn < 6 ? place : 96 - place)) % 6];
        EXPECT_EQ(rule.next_state(cells), other == letter) << letter << ' ' << other;
      }
    }
  }
}

TEST(Rule, ListsOfCountsMeanWhatTheyList) {
  const auto listed = [](const Rule::Cell& cell) {
    const unsigned n = cell.count(1);
    return cell.state() == 1 ? (n >= 2 && n <= 6) || n == 9 : n == 0 || n == 18;
  };
  EXPECT_EQ(Rule("R2,C0,S9,2-5,3,4..6,B0,18,NH"), Rule(listed, 2, Neighbourhood::hexagonal, 2));
  EXPECT_EQ(Rule("R5,C2,S33-57,B34-45"), Rule("R5,C0,M1,S34..58,B34..45,NM"));
}

TEST(Rule, EveryRuleIsReadBackFromItsSpelling) {
  std::mt19937_64 random(1);
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    std::array<std::uint64_t, 18> letters{};
    for (std::uint64_t& listed : letters) listed = random();
    const Rule isotropic = detail::make_rule([&](unsigned cells) {
      const int list = std::popcount(cells & around::kMoore) + ((cells >> 4 & 1U) != 0 ? 9 : 0);
      return (letters[list] >> detail::hensel::letter_index(cells) & 1U) != 0;
    });
    EXPECT_TRUE(to_string(isotropic).starts_with('B'));
    for (const Rule& rule : {isotropic, random_map(seed, 6), random_map(seed, 22), random_map(seed),
                             rule_from_bits(random() % (1U << 18))}) {
      EXPECT_EQ(Rule(to_string(rule)), rule) << to_string(rule);
    }
  }
}

TEST(Rule, RefusesWhatItCannotRunByName) {
  const auto refuses = [](const char* text, ErrorKind kind, const char* cause) {
    EXPECT_TRUE(fails_with(kind, cause, [&] { (void)Rule(text); })) << text;
  };
  refuses("", ErrorKind::bad_input, "empty");
  refuses("23", ErrorKind::bad_input, "unknown rule");
  refuses("B3/B3", ErrorKind::bad_input, "unknown rule");
  refuses("B39/S23", ErrorKind::bad_input, "9 neighbours");
  refuses("B5/S2V", ErrorKind::bad_input, "von Neumann neighbourhood has 4");
  refuses("B2/S7H", ErrorKind::bad_input, "hexagonal neighbourhood has 6");
  refuses("B2z/S", ErrorKind::bad_input, "letter z after the count 2");
  refuses("B3/S8c", ErrorKind::bad_input, "takes none");
  refuses("MAPAAAAA", ErrorKind::bad_input, "5 characters");
  refuses("MAPAA?AAA", ErrorKind::bad_input, "base64");
  refuses("WireWorld", ErrorKind::bad_input, "'WireWorld'");
  refuses("B3/S23\x1b[2J", ErrorKind::bad_input, "\\x1b");
  refuses("B3/S23:T8", ErrorKind::bad_input, "grid suffix");
  refuses("B2a/S2H", ErrorKind::bad_input, "which takes omp");
  refuses("B2a/S2V", ErrorKind::unsupported, "non-totalistic von Neumann");
  refuses("345/2/1", ErrorKind::bad_input, "from 2 to 256 states");
  refuses("345/2/", ErrorKind::bad_input, "from 2 to 256 states");
  refuses("MAPAAD//w/257", ErrorKind::bad_input, "from 2 to 256 states");
  refuses("345/2/4/4", ErrorKind::bad_input, "unknown rule");
  refuses("W23", ErrorKind::bad_input, "even number");
  refuses("B36/S23History", ErrorKind::unsupported, "seven-state");
  refuses("Nobili32", ErrorKind::unsupported, "JvN");
  refuses("R501,C0,M1,S3..5,B3..4,NM", ErrorKind::bad_input, "from 1 to 500");
  refuses("R2,C257,M1,S3..5,B3..4,NM", ErrorKind::bad_input, "from 0 to 256");
  refuses("R2,C0,M0,S3..25,B3..4,NM", ErrorKind::bad_input, "counts 25 cells, but it sees 24");
  refuses("R2,C0,M0,S5..3,B3..4,NM", ErrorKind::bad_input, "backwards");
  refuses("R2,C0,M0,S3..5", ErrorKind::bad_input, "lacks");
  refuses("2,3,4,5", ErrorKind::bad_input, "five numbers");
  refuses("R2,C0,S3,B3,N+", ErrorKind::unsupported, "neighbourhood");
}

TEST(Rule, MayBeGivenByItsWellKnownName) {
  for (const auto& [name, spelling] : {std::pair{"HighLife", "B36/S23"},
                                       {"Day & Night", "B3678/S34678"},
                                       {"DayAndNight", "B3678/S34678"},
                                       {"seeds", "B2/S"},
                                       {"2x2", "B36/S125"},
                                       {"DryLife", "B37/S23"},
                                       {"tlife", "B3/S2-i34q"},
                                       {"Conway's Life", "B3/S23"},
                                       {"life-without-death", "B3/S012345678"}}) {
    EXPECT_EQ(to_string(Rule(name)), spelling);
  }
}

}  // namespace
}  // namespace tilelife::test
