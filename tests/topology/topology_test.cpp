// How grids are spelled.

#include <gtest/gtest.h>

#include "support/boards.hpp"
#include "support/errors.hpp"

namespace tilelife::test {
namespace {

using Spellings = std::vector<std::pair<std::string, std::string>>;

TEST(Topology, ReadsAndWritesGollysSuffix) {
  EXPECT_EQ(Topology(":T30,20"), Topology(Boundary::torus, 30, 20));
  EXPECT_EQ(Topology("p7"), Topology(Boundary::dead, 7, 7));
  EXPECT_EQ(Topology(":K30,20*"), Topology(Boundary::klein, 30, 20));
  EXPECT_EQ(Topology(":T0,0"), Topology());
  EXPECT_EQ(parse_boundary("Torus"), Boundary::torus);
  const Spellings spellings{{"", ""},
                            {":p30, 20", ":P30,20"},
                            {":T0,9", ":T0,9"},
                            {":P9,0", ":P9,0"},
                            {":T30+5,20", ":T30+5,20"},
                            {":T30,20-45", ":T30,20-5"},
                            {":T30+30,20", ":T30,20"},
                            {":K30,20", ":K30,20*"},
                            {":k30*+7,20", ":K30*+1,20"},
                            {":K31*+1,20", ":K31*,20"},
                            {":K30,20*+40", ":K30,20*"},
                            {":c8", ":C8,8"},
                            {":s8", ":S8"}};
  for (const auto& [text, canonical] : spellings) {
    EXPECT_EQ(to_string(Topology(text)), canonical) << text;
    EXPECT_EQ(Topology(text), Topology(canonical)) << text;
  }
}

TEST(Topology, RefusesImpossibleBoards) {
  const Spellings refusals{{":T", "invalid grid"},      {":T-4,4", "invalid grid"},
                           {":T4,4,4", "invalid grid"}, {":X4", "invalid grid"},
                           {":P4+1,4", "shift"},        {":C4+1,4", "shift"},
                           {":S4+1", "shift"},          {":T4+1,4+1", "both sizes"},
                           {":T4+1,0", "unbounded"},    {":K4*,4+1", "without the star"},
                           {":T4*,4", "star"},          {":K4*,4*", "two stars"},
                           {":K0*,4", "needs a width"}, {":S0", "needs a width"},
                           {":S4,4", "two sizes"}};
  for (const auto& refusal : refusals) {
    EXPECT_TRUE(fails_with(ErrorKind::bad_input, refusal.second, [&] {
      (void)Topology(refusal.first);
    })) << refusal.first;
  }
  for (const char* text : {":T4611686018427387905,1", ":T99999999999999999999,1"}) {
    EXPECT_TRUE(fails_with(ErrorKind::limit, "2^62", [&] { (void)Topology(text); })) << text;
  }
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "no cells", [] { Topology(Boundary::dead, 0, 5); }));
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "square", [] { Topology(Boundary::sphere, 4, 5); }));
  EXPECT_TRUE(
      fails_with(ErrorKind::bad_input, "infinite", [] { Topology(Boundary::infinite, 5, 5); }));
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "dead, torus", [] { parse_boundary("wrap"); }));
}

}  // namespace
}  // namespace tilelife::test
