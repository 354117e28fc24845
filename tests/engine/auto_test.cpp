// The auto engine's moves among the others. Its choices follow counts of work, not timings, so on
// one thread they can be tested.

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <functional>
#include <random>
#include <set>
#include <sstream>
#include <tuple>

#include "cells/pattern_state.hpp"
#include "cells/queries.hpp"
#include "copying_rule.hpp"
#include "engine/auto/auto_backend.hpp"
#include "support/boards.hpp"
#include "support/errors.hpp"

namespace tilelife::test {
namespace {

Options alone(Engine engine = Engine::automatic) {
  return Options().set_engine(engine).set_threads(1);
}

Pattern plane_soup(std::uint64_t side, std::uint64_t seed, const Rule& rule = {}) {
  return Pattern::soup(side, side, 0.37, seed).set_rule(rule).set_topology({});
}

Pattern acorn_at(Point origin) { return Pattern(draw({".O.....", "...O...", "OO..OOO"}, origin)); }

/// Stored as a whole board, so that auto starts on packed.
Pattern as_bitmap(const Pattern& board) {
  return Universe(board, alone(Engine::packed)).snapshot();
}

TEST(Auto, ASmallPatternOnAHugeBoardTakesLittleMemory) {
  const std::int64_t side = std::int64_t{1} << 40;
  Universe life(Pattern(glider({side - 5, side - 5})).set_topology({Boundary::torus, side, side}),
                Options().set_max_memory(1 << 20));
  life.step(400);
  EXPECT_EQ(life.live_cells(), glider({95, 95}));
  EXPECT_EQ(life.engine(), Engine::sparse);
  EXPECT_TRUE(life.has_skipped_cells());
}

TEST(Auto, WhatOutgrowsHashLifeGoesBackToSparse) {
  const Pattern start = plane_soup(40, 1, Rule("B34/S34"));
  std::stringstream file;
  save(start, file, FileOptions().set_format(Format::mc));
  Universe life(load(file), Options().set_max_memory(400'000));
  EXPECT_EQ(life.engine(), Engine::hashlife);
  Universe sparse(start, Options().set_engine(Engine::sparse).set_max_memory(300'000));
  EXPECT_TRUE(fails_with(ErrorKind::limit, "memory cap", [&] { sparse.step(1 << 20); }));
  life.step(sparse.generation());
  EXPECT_EQ(life.digest(), sparse.digest());
}

TEST(Auto, ShortCallsLeavePackedWhenLittleIsChanging) {
  const Pattern start = as_bitmap(acorn_at({500, 500}).set_topology({Boundary::dead, 1024, 1024}));
  const Pattern expected = future(start, 930, alone(Engine::packed));
  for (const std::uint64_t length : {1, 2, 30, 31}) {
    Universe life(start, alone());
    ASSERT_EQ(life.engine(), Engine::packed);
    while (life.generation() < 930) life.step(length);
    EXPECT_EQ(life.engine(), Engine::sparse) << length;
    EXPECT_TRUE(same_cells(expected, life.snapshot())) << length;
  }
}

TEST(Auto, ShortCallsStayOnPackedWhileABoardBoils) {
  for (const std::uint64_t length : {1, 30}) {
    Universe life(soup_on({Boundary::torus, 512, 512}, 1, Rule("B34/S34")), alone());
    while (life.generation() < 3000) life.step(length);
    EXPECT_FALSE(life.has_skipped_cells()) << length;
  }
}

TEST(Auto, ShortCallsReturnToPackedWhenAPatternFillsItsBoard) {
  const Pattern start = plane_soup(20, 1, Rule("B2/S13")).centre_on({Boundary::torus, 800, 800});
  Universe life(Pattern(start.live_cells()).set_rule(start.rule()).set_topology(start.topology()),
                alone());
  ASSERT_EQ(life.engine(), Engine::sparse);
  while (life.generation() < 500) life.step();
  EXPECT_EQ(life.engine(), Engine::packed);
  EXPECT_TRUE(same_cells(future(start, 500, alone(Engine::packed)), life.snapshot()));
}

TEST(Auto, ALoopThatRewritesTheBoardRunsOnPacked) {
  const Pattern start = Pattern(glider()).set_topology({Boundary::torus, 1024, 1024});
  const std::vector<std::uint8_t> cells = matrix_of(start);
  Universe life(start, alone());
  ASSERT_EQ(life.engine(), Engine::sparse);
  for (int call = 0; call < 8; ++call) {
    life.write({}, ConstCellView(cells.data(), 1024, 1024));
    life.step(4);
  }
  EXPECT_EQ(life.engine(), Engine::packed);
  EXPECT_EQ(life.live_cells(), glider({1, 1}));
}

TEST(Auto, SnapshotsKeepASettledBoardOnPacked) {
  Universe settling(soup_on({Boundary::torus, 1024, 1024}, 1), alone().set_engine(Engine::packed));
  settling.step(8000);
  for (const bool takes_snapshots : {false, true}) {
    Universe life(settling.snapshot(), alone());
    for (int call = 0; call < 1000; ++call) {
      life.step(8);
      if (takes_snapshots) std::ignore = life.snapshot();
    }
    EXPECT_EQ(life.engine(), takes_snapshots ? Engine::packed : Engine::sparse);
  }
}

/// A settled soup on which plain steps have taken auto to sparse.
Universe asleep(std::uint64_t seed) {
  const Pattern soup = soup_on({Boundary::torus, 300, 300}, seed);
  Universe life(future(soup, 20'000, alone(Engine::packed)), alone());
  while (life.generation() < 30'000) life.step();
  EXPECT_EQ(life.engine(), Engine::sparse);
  return life;
}

TEST(Auto, ALoopThatMeasuresASettledBoardSoonReturnsToPacked) {
  std::vector<std::uint8_t> bytes(std::size_t{300} * 300);
  const CellView view(bytes.data(), 300, 300);
  const Universe other = asleep(2);
  std::array<std::uint64_t, 2> births{};
  const std::vector<std::function<void(Universe&)>> measures{
      [&](Universe& life) { life.read({}, view); },
      [&](Universe& life) { life.count_neighbours({}, view); },
      [&](Universe& life) { life.accumulate(1, view, std::nullopt); },
      [&](Universe& life) { life.record(1, 1, {.rows = 2, .births = births.data()}); },
      [&](Universe& life) { std::ignore = life.distance(other); },
      [&](Universe& life) { std::ignore = other.distance(life); },
      [&](Universe& life) { life.combine(Operation::bit_xor, other); }};
  for (std::size_t i = 0; i < measures.size(); ++i) {
    Universe life = asleep(1);
    for (int call = 0; call < 32; ++call) {
      measures[i](life);
      life.step();
    }
    EXPECT_EQ(life.engine(), Engine::packed) << i;
  }
}

TEST(Auto, WholeReadsOfSleepingTilesFollowEveryChange) {
  Universe life = asleep(1);
  Universe twin(life.snapshot(), alone(Engine::reference));
  const Pattern first = life.snapshot();
  const std::vector<Point> first_cells = twin.live_cells();
  for (Universe* const each : {&life, &twin}) each->set({7, 9}, !each->get({7, 9}));
  EXPECT_EQ(life.distance(first), 1U);
  for (Universe* const each : {&life, &twin}) each->step();
  ASSERT_EQ(life.engine(), Engine::sparse);
  EXPECT_EQ(life.snapshot().live_cells(), twin.live_cells());
  EXPECT_EQ(life.distance(first), twin.distance(first));
  EXPECT_EQ(first.live_cells(), first_cells);
}

TEST(Auto, AGliderInShortCallsTakesLittleMemory) {
  for (const std::int64_t length : {1000, 100'000}) {
    Universe life(Pattern(glider()), alone(Engine::hashlife));
    for (int call = 0; call < 4000; ++call) life.step(static_cast<std::uint64_t>(length));
    EXPECT_EQ(life.live_cells(), glider({1000 * length, 1000 * length}));
    EXPECT_LT(detail::UniverseAccess::backend(life).borrow()->bytes_held(), 8U << 20) << length;
  }
}

TEST(Auto, ChoosesTheSameWayEachTime) {
  const auto moves = [] {
    Universe life(acorn_at({}), alone());
    std::vector<std::pair<std::uint64_t, Engine>> seen{{0, life.engine()}};
    life.step(1 << 20, nullptr, [&](std::uint64_t generation) {
      if (life.engine() != seen.back().second) seen.emplace_back(generation, life.engine());
    });
    return seen;
  };
  const auto first = moves();
  EXPECT_EQ(first.back().second, Engine::hashlife);
  EXPECT_EQ(moves(), first);
}

TEST(Auto, FarFromEveryEdgeABoardRunsLikeThePlane) {
  constexpr std::int64_t kSide = std::int64_t{1} << 50;
  for (const Topology& board :
       {Topology(Boundary::dead, kSide, kSide), Topology(":T1125899906842624,0")}) {
    Universe life(Pattern(glider({kSide / 2, kSide / 2})).set_topology(board), alone());
    life.step(kSide);
    EXPECT_EQ(life.live_cells(), glider({kSide / 4 * 3, kSide / 4 * 3}));
    EXPECT_EQ(life.engine(), Engine::hashlife);
  }
}

TEST(Auto, HashLifeHandsBackBeforeAnEdgeMatters) {
  for (const char* grid : {":P60000,60000", ":T60000,50000", ":K60000*,50000", ":P0,50000"}) {
    const Pattern start = Pattern(glider({20'000, 20'000})).set_topology(Topology(grid));
    Universe life(start, alone());
    std::set<Engine> used;
    life.step(200'000, nullptr, [&](std::uint64_t /*generation*/) { used.insert(life.engine()); });
    EXPECT_TRUE(used.contains(Engine::hashlife)) << grid;
    EXPECT_TRUE(same_cells(future(start, 200'000, alone(Engine::sparse)), life.snapshot())) << grid;
  }
}

TEST(Auto, AnEditNearAnEdgeIsNoticedOnHashLife) {
  const Topology torus(Boundary::torus, 1'000'000, 1'000'000);
  Universe life(Pattern(glider({400'000, 400'000})).set_topology(torus), alone());
  life.step(200'000);
  ASSERT_EQ(life.engine(), Engine::hashlife);
  life.place({999'990, 999'990}, Pattern(glider()));
  life.step(80);
  std::vector<Point> expected = glider({10, 10});
  std::ranges::copy(glider({450'020, 450'020}), std::back_inserter(expected));
  EXPECT_EQ(life.live_cells(), expected);
}

TEST(Auto, AGliderCirclesATorusForAstronomicallyLong) {
  constexpr std::uint64_t kGenerations = 1'000'000'000'000'000'003;
  for (const auto [width, height] : {Size{64, 64}, Size{67, 71}, Size{5000, 5000}}) {
    const Topology torus(Boundary::torus, width, height);
    const Point moved{static_cast<std::int64_t>(kGenerations / 4 % width),
                      static_cast<std::int64_t>(kGenerations / 4 % height)};
    std::vector<Point> expected = reference_future(Pattern(glider(moved)), 3).live_cells();
    EXPECT_TRUE(same_cells(Pattern(expected).set_topology(torus),
                           future(Pattern(glider()).set_topology(torus), kGenerations, alone())))
        << width;
  }
}

TEST(Auto, JumpsAgreeWithTheReferenceOnEveryKindOfBoard) {
  std::uint64_t seed = 0;
  for (const char* grid : {":P20,17", ":T16,12", ":K14*,15", ":C13,16", ":S15", ":T15+4,14"}) {
    for (const Rule& rule : {Rule(), Rule("B36/S23"), Rule("B01245/S0125"), copying(3, true)}) {
      const Pattern start = soup_on(Topology(grid), ++seed, rule);
      Universe reference(start, alone(Engine::reference));
      const Cycle cycle = step_until_periodic(reference, 100'000).value();
      const std::uint64_t generations = (std::uint64_t{1} << 61) + 977 * seed;
      reference.step((generations - cycle.from) % cycle.period);
      EXPECT_EQ(future(start, generations, alone()).live_cells(), reference.live_cells())
          << describe(start, generations, {});
    }
  }
}

TEST(Auto, AJumpCountsAsSkippingCells) {
  Universe life(Pattern(glider()).set_topology({Boundary::torus, 8, 8}), alone());
  life.step(std::uint64_t{1} << 40);
  ASSERT_EQ(life.engine(), Engine::packed);
  EXPECT_TRUE(life.has_skipped_cells());
  life.set_perturbation(Perturbation().set_flip_probability(0.5));
  EXPECT_TRUE(life.has_skipped_cells());
  life.set_rule(Rule("B36/S23"));
  EXPECT_TRUE(life.has_skipped_cells());
}

TEST(Auto, JumpsSoonAfterANarrowBoardHasSettled) {
  for (const char* grid : {":P9,3000", ":P3000,9"}) {
    const Pattern start = soup_on(Topology(grid), 1);
    constexpr std::uint64_t kGenerations = 6'000'000'001;
    Universe life(start, alone());
    std::uint64_t computed = 0;
    life.step(kGenerations, nullptr, [&](std::uint64_t generation) {
      if (generation < kGenerations / 2) computed = generation;
    });
    EXPECT_LT(computed, 4000U) << grid;
    const Pattern settled = future(start, 3001, alone(Engine::bytes));
    ASSERT_TRUE(same_cells(settled, future(settled, 6, alone(Engine::bytes))));
    EXPECT_EQ(life.live_cells(), settled.live_cells()) << grid;
  }
}

TEST(Auto, JumpsWithFixedCellsUntilTheyChange) {
  const Pattern start = soup_on({Boundary::torus, 24, 20}, 3);
  Universe life(start, alone());
  Universe reference(start, alone(Engine::reference));
  for (const std::int64_t row : {2, 7, 12}) {
    const Perturbation masks = Perturbation()
                                   .set_keep_alive(Pattern(draw({"OOOOO..O"}, {row, row})))
                                   .set_keep_dead(Pattern(draw({"OOOO"}, {3, row + 2})));
    life.set_perturbation(masks);
    reference.set_perturbation(masks);
    const std::uint64_t first = reference.generation();
    const Cycle cycle = step_until_periodic(reference, 100'000).value();
    const std::uint64_t generations = (std::uint64_t{1} << 50) + 7;
    reference.step((first + generations - cycle.from) % cycle.period);
    life.step(generations);
    EXPECT_EQ(life.live_cells(), reference.live_cells()) << row;
  }
}

TEST(Auto, AnEditEndsAKnownCycle) {
  const Topology torus(Boundary::torus, 61, 61);
  Universe life(Pattern(draw({"OOO"}, {30, 5})).set_topology(torus), alone());
  life.step(std::uint64_t{1} << 50);
  life.place({}, Pattern(glider()));
  const Pattern edited = life.snapshot();
  life.step(std::uint64_t{244} << 40);
  life.step(100'000);
  EXPECT_EQ(life.live_cells(), reference_future(edited, 100'000 % 244).live_cells());
}

/// Goes through long moods, so that each engine seems the quickest in turn.
double erratic_factor() noexcept {
  static std::mt19937 random(7);
  static int exponent = 0;
  if (random() % 4 == 0) exponent = static_cast<int>(random() % 24);
  return std::ldexp(1, exponent);
}

TEST(Auto, ChangesOfEngineInMidRunChangeNoCell) {
  for (const Pattern& start : {plane_soup(16, 4), soup_on({Boundary::torus, 70, 50}, 1),
                               plane_soup(16, 1, copying(3, true))}) {
    detail::Context context(start.rule(), start.topology(), Options().set_pass_depth(7));
    const std::vector<Point> expected = reference_future(start, 660).live_cells();
    int changes = 0;
    for (int run = 0; run < 200 && changes < 12; ++run) {
      const auto board = make_erratic_auto_backend(
          context, {detail::PatternAccess::state(start).cells}, erratic_factor);
      int changes_in_run = 0;
      for (int call = 0; call < 20; ++call) {
        board->prepare(33);
        for (std::uint64_t left = 33; left != 0;) {
          const Engine before = board->engine();
          left -= board->advance(left, {});
          changes_in_run += board->engine() != before ? 1 : 0;
        }
      }
      if (changes_in_run >= 2) changes += changes_in_run;
      ASSERT_EQ(list_live(*board->borrow(), context.cap), expected);
    }
    EXPECT_GE(changes, 12) << describe(start, 0, {});
  }
}

}  // namespace
}  // namespace tilelife::test
