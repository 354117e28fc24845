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
                            {"B3/S2aceikn3", "B3/S23"}};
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
  refuses("B2-/S", ErrorKind::bad_input, "no letters");
  refuses("MAPAAAAA", ErrorKind::bad_input, "5 characters");
  refuses("MAPAA?AAA", ErrorKind::bad_input, "base64");
  refuses("WireWorld", ErrorKind::bad_input, "'WireWorld'");
  refuses("B3/S23\x1b[2J", ErrorKind::bad_input, "\\x1b");
  refuses("B3/S23:T8", ErrorKind::bad_input, "grid suffix");
  refuses("345/2/4", ErrorKind::unsupported, "Generations");
  refuses("B2/S/C3", ErrorKind::unsupported, "Generations");
  refuses("g4b2s345", ErrorKind::unsupported, "Generations");
  refuses("MAPAAD//w/3", ErrorKind::unsupported, "Generations");
  refuses("B36/S23History", ErrorKind::unsupported, "seven-state");
  refuses("B2o/S2m34H", ErrorKind::unsupported, "non-totalistic hexagonal");
  refuses("R5,C0,M1,S34..58,B34..45,NM", ErrorKind::unsupported, "Larger than Life");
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
