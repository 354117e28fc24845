// What a Universe does besides stepping, on every engine.

#include <gtest/gtest.h>

#include <thread>

#include "support/boards.hpp"
#include "support/errors.hpp"

namespace tilelife::test {
namespace {

struct Configuration {
  Engine engine;
  bool in_place = false;
};

class EveryEngine : public testing::TestWithParam<Configuration> {
 protected:
  static Options options() {
    return Options().set_engine(GetParam().engine).set_in_place(GetParam().in_place).set_threads(3);
  }
};

INSTANTIATE_TEST_SUITE_P(
    Universe, EveryEngine,
    testing::Values(Configuration{Engine::reference}, Configuration{Engine::bytes},
                    Configuration{Engine::bytes, true}, Configuration{Engine::packed},
                    Configuration{Engine::packed, true}, Configuration{Engine::sparse}),
    [](const testing::TestParamInfo<Configuration>& test) {
      return to_string(test.param.engine) + (test.param.in_place ? "_in_place" : "");
    });

TEST_P(EveryEngine, MeasuresInParallelWhatThePatternMeasuresAlone) {
  // Each is several blocks for the threads to share.
  for (const auto [width, height] : {Size{4099, 4500}, Size{9'000'001, 2}}) {
    const Pattern soup = Pattern::soup(width, height, 2e-5, 5);
    const Universe life(soup, options());
    EXPECT_EQ(life.population(), soup.population());
    EXPECT_EQ(life.bounds(), soup.bounds());
    EXPECT_EQ(life.digest(), soup.digest());
    EXPECT_EQ(life.snapshot().live_cells(), soup.live_cells());
  }
}

TEST_P(EveryEngine, GetsSetsWritesAndPlacesCells) {
  Universe life(Pattern().set_topology({Boundary::dead, 130, 6}), options());
  EXPECT_EQ(life.bounds(), std::nullopt);
  life.set({129, 5}, true);
  life.set({0, 0}, true);
  life.set({0, 0}, false);
  life.place({71, 9}, Pattern(glider({-9, -9})));
  const std::array<double, 4> patch{0, -2.5, 0, 0};
  life.write({63, 1}, ConstCellView(patch.data(), 2, 2));

  EXPECT_EQ(life.live_cells(), (std::vector<Point>{{63, 0}, {64, 1}, {62, 2}, {129, 5}}));
  EXPECT_TRUE(life.get({129, 5}));
  EXPECT_FALSE(life.get({128, 5}) || life.get({130, 5}) || life.get({-1, 0}) ||
               life.get({std::numeric_limits<std::int64_t>::max(), 0}));
}

TEST_P(EveryEngine, RefusesCellsOffTheBoardAndChangesNothing) {
  Universe life(Pattern().set_topology({Boundary::torus, 5, 5}), options());
  const std::array ones{1, 1};
  const auto refuses = [](const std::function<void()>& action) {
    return fails_with(ErrorKind::bad_input, "not within the 5x5 board", action);
  };
  EXPECT_TRUE(refuses([&] { life.set({5, 0}, true); }));
  EXPECT_TRUE(refuses([&] { life.write({4, 4}, ConstCellView(ones.data(), 2, 1)); }));
  EXPECT_TRUE(refuses([&] { life.place({0, 3}, Pattern(glider())); }));
  EXPECT_EQ(life.population(), 0U);
}

TEST_P(EveryEngine, LeavesItsPatternAndItsSnapshotsAlone) {
  const Pattern soup = soup_on({Boundary::torus, 600, 20}, 1);
  const Pattern start = future(soup, 0, {});  // A bitmap, which the packed engine shares.
  Universe life(start, options());
  std::vector<Pattern> snapshots;
  for (int i = 0; i < 4; ++i) {
    life.step();
    snapshots.push_back(life.snapshot());
  }
  life.set({3, 3}, !life.get({3, 3}));
  EXPECT_TRUE(same_cells(soup, start));
  for (const Pattern& snapshot : snapshots) {
    EXPECT_TRUE(same_cells(reference_future(soup, snapshot.generation()), snapshot));
  }
  EXPECT_EQ(snapshots.back().generation(), 4U);
}

TEST_P(EveryEngine, AStopFromAnotherThreadLeavesAWholeGeneration) {
  // Two gliders: quick for the reference to follow however far the engine gets.
  const Topology torus(Boundary::torus, 1100, 50);
  std::vector<Point> cells = glider({500, 20});
  std::ranges::copy(glider({1090, 40}), std::back_inserter(cells));
  Universe life(Pattern(cells).set_topology(torus),
                without_shortcuts(options()).set_tile_size(512, 10));

  std::atomic<bool> stop = false;
  std::atomic<bool> started = false;
  const std::jthread stopper([&] {
    started.wait(false);
    stop = true;
  });
  const std::uint64_t done = life.step(kMaxGeneration, &stop, [&](std::uint64_t /*generation*/) {
    started = true;
    started.notify_one();
  });
  EXPECT_EQ(done, life.generation());

  const auto moves = static_cast<std::int64_t>(done / 4);
  for (Point& cell : cells) cell = {(cell.x + moves) % 1100, (cell.y + moves) % 50};
  EXPECT_TRUE(
      same_cells(reference_future(Pattern(cells).set_topology(torus), done % 4), life.snapshot()));
}

TEST_P(EveryEngine, ProgressSeesWholeGenerationsAndMayThrow) {
  const Pattern soup = soup_on({Boundary::dead, 70, 30}, 2).set_generation(100);
  Universe life(soup, options().set_pass_depth(4));
  std::uint64_t reported = 0;
  const auto check = [&](std::uint64_t generation) {
    reported = generation;
    EXPECT_TRUE(same_cells(reference_future(soup, generation - 100), life.snapshot()));
    if (generation >= 112) throw std::logic_error("enough");
  };
  EXPECT_THROW(life.step(40, nullptr, check), std::logic_error);
  EXPECT_EQ(life.generation(), reported);
}

TEST_P(EveryEngine, RefusesABoardPastTheMemoryCapBeforeMakingIt) {
  const auto refuses = [](std::uint64_t side, std::uint64_t cap) {
    return fails_with(ErrorKind::limit, "memory cap", [&] {
      Universe(Pattern::soup(side, side, 0.5), options().set_max_memory(cap));
    });
  };
  EXPECT_TRUE(refuses(4096, 1 << 20));
  EXPECT_TRUE(refuses(std::uint64_t{1} << 32, 0));
  EXPECT_TRUE(refuses(kMaxCoordinate, ~std::uint64_t{0}));
}

TEST_P(EveryEngine, RefusesToPassTheLastGeneration) {
  Universe life(soup_on({Boundary::dead, 9, 9}, 1).set_generation(kMaxGeneration - 1), options());
  EXPECT_TRUE(fails_with(ErrorKind::limit, "2^62", [&] { life.step(2); }));
  EXPECT_EQ(life.step(1), 1U);
}

TEST(Universe, EditsThePlaneAtNegativeCoordinates) {
  Universe life{Pattern(glider({-100, -2}))};
  life.set({-99, -2}, false);
  life.place({1'000'000'000'000, -1}, Pattern(glider()));
  std::array<bool, 4> window{};
  life.read({1'000'000'000'001, 0}, CellView(window.data(), 2, 2));
  EXPECT_EQ(window, (std::array{false, true, true, true}));
  EXPECT_EQ(life.population(), 9U);
  EXPECT_EQ(life.bounds(), (Box{-100, -1, 1'000'000'000'103, 3}));
}

TEST(Universe, AGrowingPatternStopsAtTheMemoryCap) {
  const Pattern seeds = Pattern(draw({"OO", "OO"})).set_rule(Rule("B1/S012345678"));
  Universe life(seeds, Options().set_engine(Engine::reference).set_max_memory(100'000));
  EXPECT_TRUE(fails_with(ErrorKind::limit, "memory cap", [&] { life.step(10'000); }));
  EXPECT_EQ(life.live_cells(), reference_future(seeds, life.generation()).live_cells());
}

TEST(Universe, AHugeSoupOnThePlaneIsRefusedAtOnce) {
  const Pattern soup = Pattern::soup(kMaxCoordinate, kMaxCoordinate, 0).set_topology({});
  EXPECT_TRUE(fails_with(ErrorKind::limit, "the soup needs", [&] { Universe{soup}; }));
}

TEST(Universe, APatternThatMustBeCopiedCountsTowardsTheMemoryCap) {
  const Pattern two_mebibytes = future(Pattern::soup(4096, 4096, 0.5), 0, {});
  const Options options =
      Options().set_in_place(true).set_threads(1).set_pass_depth(8).set_max_memory(7 << 19);
  EXPECT_EQ(Universe(two_mebibytes, options).population(), two_mebibytes.population());
  const Pattern moved = Pattern(two_mebibytes).centre_on({Boundary::dead, 4096, 4100});
  EXPECT_TRUE(fails_with(ErrorKind::limit, "made from", [&] { Universe(moved, options); }));
}

TEST(Universe, NeverSwapsTheEngineThatWasAskedFor) {
  const Pattern plane(glider());
  const Pattern board = Pattern(plane).set_topology({Boundary::dead, 9, 9});
  const auto refuses = [](const Pattern& pattern, const Options& options, const char* cause) {
    return fails_with(ErrorKind::unsupported, cause, [&] { Universe(pattern, options); });
  };
  EXPECT_TRUE(
      refuses(plane, Options().set_engine(Engine::packed), "packed engine needs a bounded"));
  EXPECT_TRUE(refuses(plane, Options().set_in_place(true), "in place needs a bounded"));
  EXPECT_TRUE(
      refuses(board, Options().set_engine(Engine::reference).set_in_place(true), "in place"));
  EXPECT_TRUE(refuses(board, Options().set_engine(Engine::hashlife), "infinite plane"));
  EXPECT_EQ(Universe(board).engine(), Engine::packed);
  EXPECT_EQ(Universe(board).isa(), available_isas().front());
  EXPECT_EQ(Universe(plane).engine(), Engine::sparse);
}

TEST(Universe, SeparateUniversesRunAtTheSameTime) {
  const Pattern soup = soup_on({Boundary::torus, 1500, 100}, 4);
  const Pattern expected = reference_future(soup, 30);
  std::vector<std::jthread> users(4);
  for (std::jthread& user : users) {
    user = std::jthread([&] {
      EXPECT_TRUE(same_cells(expected, future(soup, 30, Options().set_tile_size(0, 20))));
    });
  }
}

TEST(Options, CopiesAreIndependent) {
  const Options first = Options().set_threads(3).set_isa("avx2");
  const Options second = Options(first).set_threads(5);
  EXPECT_EQ(first.threads(), 3U);
  EXPECT_EQ(second.threads(), 5U);
  EXPECT_EQ(second.isa(), "avx2");
}

}  // namespace
}  // namespace tilelife::test
