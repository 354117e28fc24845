// The reference itself, against published facts.

#include <gtest/gtest.h>

#include "support/boards.hpp"
#include "support/errors.hpp"

namespace tilelife::test {
namespace {

/// The first generation at which the starting cells are back, or 0 if that is after `most`.
std::uint64_t period_of(const Pattern& start, std::uint64_t most) {
  Universe life(start, Options().set_engine(Engine::reference));
  while (life.generation() < most) {
    life.step();
    if (life.live_cells() == start.live_cells()) return life.generation();
  }
  return 0;
}

TEST(Reference, AGliderOnAn8x6TorusIsFirstHomeAfter96Generations) {
  EXPECT_EQ(period_of(Pattern(glider()).set_topology({Boundary::torus, 8, 6}), 200), 96U);
}

TEST(Reference, AGliderMovesOneCellDiagonallyInFourGenerations) {
  EXPECT_EQ(reference_future(Pattern(glider({-70, -3})), 400).live_cells(), glider({30, 97}));
}

TEST(Reference, AGliderBecomesABlockInADeadCorner) {
  const Pattern start = Pattern(glider()).set_topology({Boundary::dead, 8, 8});
  EXPECT_EQ(reference_future(start, 100).live_cells(), draw({"OO", "OO"}, {6, 6}));
}

TEST(Reference, OscillatorsHaveTheirPeriods) {
  EXPECT_EQ(period_of(Pattern(draw({"OOO"})), 20), 2U);
  EXPECT_EQ(period_of(Pattern(draw({"..O....O..", "OO.OOOO.OO", "..O....O.."})), 20), 15U);
}

TEST(Reference, MethuselahsEndAsPublished) {
  EXPECT_EQ(reference_future(Pattern(draw({".OO", "OO.", ".O."})), 1103).population(), 116U);
  const Pattern diehard(draw({"......O.", "OO......", ".O...OOO"}));
  EXPECT_NE(reference_future(diehard, 129).population(), 0U);
  EXPECT_EQ(reference_future(diehard, kMaxGeneration).population(), 0U);
}

TEST(Reference, TheOutsideOfADeadBoardStaysDeadUnderB0) {
  // Each cell of an empty board is born. Then only the corners have just three neighbours.
  const Pattern start = Pattern().set_topology({Boundary::dead, 3, 3}).set_rule(Rule("B0/S3"));
  EXPECT_EQ(reference_future(start, 2).live_cells(), draw({"O.O", "...", "O.O"}));
}

TEST(Reference, TheEdgeOfThePlaneIsAnErrorThatLeavesAWholeGeneration) {
  Universe life(Pattern(glider({kMaxCoordinate - 4, 0})), Options().set_engine(Engine::reference));
  EXPECT_TRUE(fails_with(ErrorKind::limit, "2^62", [&] { life.step(100); }));
  std::vector<Point> expected = reference_future(Pattern(glider()), life.generation()).live_cells();
  for (Point& cell : expected) cell.x += kMaxCoordinate - 4;
  EXPECT_GE(life.generation(), 8U);
  EXPECT_EQ(life.live_cells(), expected);
}

}  // namespace
}  // namespace tilelife::test
