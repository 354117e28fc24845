// The engines that skip cells, sparse and hashlife.

#include <gtest/gtest.h>

#include <random>
#include <thread>

#include "support/bgolly.hpp"
#include "support/boards.hpp"
#include "support/errors.hpp"

namespace tilelife::test {
namespace {

std::vector<Point> shifted(std::vector<Point> cells, Point by) {
  for (Point& cell : cells) cell = {cell.x + by.x, cell.y + by.y};
  return cells;
}

std::vector<Point> joined(std::vector<Point> cells, const std::vector<Point>& more) {
  cells.insert(cells.end(), more.begin(), more.end());
  return cells;
}

Pattern loose_soup(std::uint64_t side, Point origin, std::uint64_t seed, const Rule& rule = {}) {
  return Pattern(shifted(Pattern::soup(side, side, 0.37, seed).live_cells(), origin))
      .set_rule(rule);
}

class OnThePlane : public testing::TestWithParam<Engine> {
 protected:
  static Options options() {
    return without_shortcuts().set_engine(GetParam()).set_threads(3).set_tile_size(1, 1);
  }
};

INSTANTIATE_TEST_SUITE_P(Skipping, OnThePlane,
                         testing::Values(Engine::sparse, Engine::hashlife, Engine::automatic),
                         [](const auto& test) { return to_string(test.param); });

TEST_P(OnThePlane, MethuselahsEndAsPublished) {
  const Pattern r_pentomino(draw({".OO", "OO.", ".O."}, {-1, -1}));
  const Pattern settled = future(r_pentomino, 1103, options());
  EXPECT_EQ(settled.population(), 116U);
  EXPECT_TRUE(same_cells(reference_future(r_pentomino, 1103), settled));

  const Pattern acorn(draw({".O.....", "...O...", "OO..OOO"}));
  const Pattern oak = future(acorn, 5206, options());
  EXPECT_EQ(oak.population(), 633U);
  TILELIFE_NEED_PROGRAM("bgolly");
  EXPECT_TRUE(same_cells(bgolly_future(acorn, 5206), oak));
}

TEST_P(OnThePlane, EveryKindOfRuleOnEveryInstructionSet) {
  for (const Rule& rule : {Rule(), Rule("B36/S23"), Rule("B2-a/S12"), Rule("B2/S34H"),
                           Rule("B013/S2V"), Rule("B0123478/S34678"), random_map(4)}) {
    for (const std::uint64_t first : {0, 1}) {
      const Pattern start = loose_soup(13, {-5, 42}, first, rule).set_generation(first);
      const Pattern expected = reference_future(start, 23);
      for (const std::string& isa : available_isas()) {
        EXPECT_TRUE(same_cells(expected, future(start, 23, options().set_isa(isa))))
            << to_string(rule) << ' ' << isa << " from " << first;
      }
    }
  }
}

TEST_P(OnThePlane, UnderB0TheSameCellsHaveAnotherFutureAtOddGenerations) {
  const Pattern empty = Pattern().set_rule(Rule("B013/S2"));
  const std::vector<std::uint8_t> window =
      matrix_of(Pattern(glider({4, 4})).set_topology({Boundary::dead, 11, 11}));
  Universe expected(empty, Options().set_engine(Engine::reference));
  Universe actual(empty, options());
  for (int round = 0; round < 4; ++round) {
    expected.step();
    actual.step();
    EXPECT_TRUE(same_cells(expected.snapshot(), actual.snapshot())) << round;
    for (Universe* const life : {&expected, &actual}) {
      life->write({}, ConstCellView(window.data(), 11, 11));
    }
  }
}

TEST_P(OnThePlane, GlidersLeaveThroughEveryCornerOfTilesAndLeaves) {
  std::vector<Point> cells;
  for (std::int64_t i = 0; i < 24; ++i) {
    for (const Point cell : glider({480 * i + 20 + i, 32})) {
      for (const Point way : {Point{1, 1}, Point{-1, 1}, Point{1, -1}, Point{-1, -1}}) {
        cells.push_back({way.x * cell.x, way.y * cell.y});
      }
    }
  }
  const Pattern start(cells);
  EXPECT_TRUE(same_cells(reference_future(start, 301), future(start, 301, options())));
}

TEST_P(OnThePlane, AGliderWakesWhatHasLongBeenStill) {
  for (const std::int64_t target : {94, 96, 99, 143}) {
    const Pattern start(joined(
        glider(), draw({"OO.....", "OO.....", ".......", ".......", "....OOO"}, {target, target})));
    EXPECT_TRUE(same_cells(reference_future(start, 700), future(start, 700, options()))) << target;
  }
}

TEST_P(OnThePlane, ASoupAgreesWithBgollyOnAnyNumberOfThreads) {
  TILELIFE_NEED_PROGRAM("bgolly");
  const Pattern start = loose_soup(100, {-80, -70}, 3);
  const Pattern expected = bgolly_future(start, 9999);
  for (const unsigned threads : {1, 2, 8}) {
    const Universe life = [&] {
      Universe universe(start, options().set_threads(threads));
      universe.step(9999);
      return universe;
    }();
    EXPECT_TRUE(same_cells(expected, life.snapshot())) << threads;
    EXPECT_EQ(life.population(), expected.population());
    EXPECT_EQ(life.bounds(), expected.bounds());
    EXPECT_EQ(life.digest(), expected.digest());
  }
}

TEST_P(OnThePlane, DistanceAndTheWayAlreadyFlownTakeNoMemory) {
  const std::vector<Point> cells = joined(glider(), glider({-1'000'000'000'000, 7}));
  const Pattern end = future(Pattern(cells), 100'000, options().set_max_memory(300'000));
  EXPECT_TRUE(same_cells(Pattern(shifted(cells, {25'000, 25'000})), end));
}

TEST_P(OnThePlane, WhatHasSettledReachesTheLastGeneration) {
  const Pattern start(draw({"OOO..........OO", ".............OO"}, {46, -1}));
  EXPECT_TRUE(same_cells(reference_future(start, 1), future(start, kMaxGeneration - 1, options())));
}

TEST_P(OnThePlane, TheCoordinateLimitIsAnErrorAtTheReferencesGeneration) {
  for (const std::int64_t way : {1, -1}) {
    std::vector<Point> cells = glider({kMaxCoordinate - 250, 0});
    for (Point& cell : cells) cell = way == 1 ? cell : Point{cell.y, -cell.x};
    Universe reference(Pattern(cells), Options().set_engine(Engine::reference));
    Universe life(Pattern(cells), options());
    for (Universe* const universe : {&reference, &life}) {
      EXPECT_TRUE(fails_with(ErrorKind::limit, "2^62", [&] { universe->step(1 << 20); }));
    }
    EXPECT_EQ(life.generation(), reference.generation());
    EXPECT_EQ(life.live_cells(), reference.live_cells());
  }
}

TEST_P(OnThePlane, OutgrowingTheMemoryCapLeavesAWholeGeneration) {
  const Pattern start = loose_soup(9, {}, 1, Rule("B2/S13"));
  Universe life(start, options().set_max_memory(50'000));
  EXPECT_TRUE(fails_with(ErrorKind::limit, "memory cap", [&] { life.step(100'000); }));
  ASSERT_GT(life.generation(), 20U);
  ASSERT_LT(life.generation(), 400U);
  const auto reach = static_cast<std::int64_t>(life.generation());
  const std::uint64_t side = 2 * life.generation() + 9;
  const Pattern on_board = Pattern(shifted(start.live_cells(), {reach, reach}))
                               .set_rule(start.rule())
                               .set_topology({Boundary::dead, side, side});
  EXPECT_EQ(shifted(life.snapshot().live_cells(), {reach, reach}),
            reference_future(on_board, life.generation()).live_cells());
}

TEST_P(OnThePlane, StopsAtRandomMomentsLoseNothing) {
  TILELIFE_NEED_PROGRAM("bgolly");
  const Pattern start = loose_soup(400, {}, 5);
  Universe life(start, options());
  std::mt19937 random(1);
  for (unsigned patience = 50; life.generation() < 300; patience += patience / 4) {
    std::atomic<bool> stop = false;
    const std::chrono::microseconds delay(random() % patience);
    const std::jthread stopper([&] {
      std::this_thread::sleep_for(delay);
      stop = true;
    });
    life.step(300 - life.generation(), &stop);
  }
  EXPECT_TRUE(same_cells(bgolly_future(start, 300), life.snapshot()));
}

TEST(HashLife, AGliderFliesForAstronomicallyLong) {
  for (const Engine engine : {Engine::hashlife, Engine::automatic}) {
    for (const std::uint64_t generations :
         {std::uint64_t{1} << 40, kMaxGeneration, std::uint64_t{1'234'567'890'123'456'788}}) {
      const auto distance = static_cast<std::int64_t>(generations / 4);
      EXPECT_EQ(future(Pattern(glider()), generations, Options().set_engine(engine)).live_cells(),
                glider({distance, distance}));
    }
  }
}

TEST(HashLife, TightMemoryChangesNoCell) {
  TILELIFE_NEED_PROGRAM("bgolly");
  const Pattern start = loose_soup(100, {-30, -30}, 2);
  const Pattern expected = bgolly_future(start, 20'000);
  for (const std::uint64_t cap : {100'000, 250'000, 1'000'000}) {
    const Options options = without_shortcuts().set_engine(Engine::hashlife).set_max_memory(cap);
    EXPECT_TRUE(same_cells(expected, future(start, 20'000, options))) << cap;
  }
}

TEST(HashLife, UnderTheSmallestCapsItStillComesToAnEnd) {
  for (std::uint64_t cap = 21'000; cap < 60'000; cap += 3'000) {
    Universe life(loose_soup(30, {}, 1, Rule("B2/S13")),
                  Options().set_engine(Engine::hashlife).set_max_memory(cap));
    EXPECT_TRUE(fails_with(ErrorKind::limit, "memory cap", [&] { life.step(20'000); })) << cap;
  }
}

TEST(HashLife, CountsPast64Bits) {
  // From one cell, this rule has made 8 at every generation that is a power of two, and the block
  // of the other grows by one cell on every side.
  const Pattern cell(draw({"O"}));
  const Options hashlife = Options().set_engine(Engine::hashlife);
  EXPECT_EQ(future(Pattern(cell).set_rule(Rule("B1357/S1357")), 1ULL << 50, hashlife).population(),
            8U);
  Universe square(Pattern(cell).set_rule(Rule("B12345678/S012345678")), hashlife);
  square.step(1ULL << 40);
  EXPECT_EQ(square.population(), Count((1ULL << 42) + 1, 1U << 18));  // (2^41 + 1)^2
  EXPECT_TRUE(fails_with(ErrorKind::limit, "macrocell", [&] {
    Universe(square.snapshot(), Options().set_engine(Engine::sparse));
  }));
}

TEST(Sparse, EveryTopologyAtAwkwardSizes) {
  const Options sparse = Options().set_engine(Engine::sparse);
  for (const char* grid : {":P1,1", ":T1,1", ":T3,2", ":P48,48", ":T48,96", ":T49,51", ":P97,55",
                           ":T150,7", ":T50,0", ":T0,5", ":P0,49", ":P30,0", ":K50*,97",
                           ":K49,60*+1", ":C51,48", ":S99", ":T60+7,50", ":T49,100-30"}) {
    const Topology topology(grid);
    for (const Rule& rule : {Rule(), Rule("B0246/S1358"), random_map(2)}) {
      const Pattern start = Pattern::soup(topology.width() != 0 ? topology.width() : 9,
                                          topology.height() != 0 ? topology.height() : 9, 0.4, 1)
                                .set_rule(rule)
                                .set_topology(topology);
      EXPECT_TRUE(same_cells(reference_future(start, 24), future(start, 24, sparse)))
          << to_string(rule) << grid;
    }
  }
}

TEST(Sparse, AGliderCrossesEdgesIntoTilesThatDoNotExistYet) {
  for (const char* grid : {":T150,147", ":K150*,110", ":C147,110", ":S149", ":T150+70,110"}) {
    const Pattern start = Pattern(glider({130, 90})).set_topology(Topology(grid));
    EXPECT_TRUE(same_cells(reference_future(start, 160),
                           future(start, 160, Options().set_engine(Engine::sparse))))
        << grid;
  }
}

}  // namespace
}  // namespace tilelife::test
