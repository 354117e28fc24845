// The sparse engine's tiles must wake just in time. Life moves too slowly to show that, so most of
// these rules carry cells along at the speed of light.

#include <gtest/gtest.h>

#include "copying_rule.hpp"
#include "support/boards.hpp"

namespace tilelife::test {
namespace {

/// Steps sparse and the reference by each count in turn.
void expect_awake_in_time(const Pattern& start, std::initializer_list<std::uint64_t> counts,
                          unsigned depth = 0) {
  Universe expected(start, Options().set_engine(Engine::reference));
  Universe actual(start, Options().set_engine(Engine::sparse).set_pass_depth(depth));
  for (const std::uint64_t generations : counts) {
    expected.step(generations);
    actual.step(generations);
    ASSERT_TRUE(same_cells(expected.snapshot(), actual.snapshot()))
        << describe(start, actual.generation(), {}) << ", from " << start.live_cells().at(0);
  }
}

TEST(SparseWaking, ACellAtLightSpeedCrossesEverySideAndCornerFromEveryDistance) {
  for (const unsigned neighbour : {0, 1, 2, 3, 5, 6, 7, 8}) {
    for (std::int64_t at = 0; at < 48; ++at) {
      for (const Point cell : {Point{at, at}, Point{at, 47 - at}}) {
        expect_awake_in_time(Pattern(std::vector{cell}).set_rule(copying(neighbour)), {8, 24});
      }
    }
  }
}

TEST(SparseWaking, ACellAtLightSpeedCrossesTheEdgesOfATorus) {
  for (const unsigned neighbour : {0, 1, 2, 3, 5, 6, 7, 8}) {
    for (const std::int64_t at : {6, 7, 8, 15}) {
      const std::int64_t far = 149 - at;
      const Pattern start(std::vector<Point>{{at, 70}, {far, 75}, {70, at}, {75, far}});
      expect_awake_in_time(
          Pattern(start).set_rule(copying(neighbour)).set_topology({Boundary::torus, 150, 150}),
          {16});
    }
  }
}

TEST(SparseWaking, KillingOneCellWakesAStillLife) {
  Universe life(Pattern(draw({"OO", "OO"}, {20, 20})), Options().set_engine(Engine::sparse));
  life.step(64);
  life.set({20, 20}, false);
  const Pattern damaged = life.snapshot();
  life.step(64);
  EXPECT_TRUE(same_cells(reference_future(damaged, 64), life.snapshot()));
}

// In the next two, something keeps moving until the engine has looked for tiles to remove.

TEST(SparseWaking, ATileThatIsEmptyAtEveryOtherGenerationIsKept) {
  std::vector<Point> cells = glider({200, 200});
  std::ranges::copy(draw({"OOO"}, {20, 47}), std::back_inserter(cells));
  std::ranges::copy(draw({"O", "O", "O"}, {-100, 46}), std::back_inserter(cells));
  expect_awake_in_time(Pattern(cells), {1000, 1}, 1);
}

TEST(SparseWaking, UnderB0AnEmptyTileIsKept) {
  const Pattern cell(draw({"O"}, {0, 20}));
  expect_awake_in_time(
      Pattern(cell).set_rule(copying(3, true)).set_topology({Boundary::torus, 20, 250}), {800, 1},
      2);
}

}  // namespace
}  // namespace tilelife::test
