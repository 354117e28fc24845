// Soups on the plane: when they settle, into what, and what is worked out from there.

#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <sstream>
#include <tuple>

#include "support/bgolly.hpp"
#include "support/boards.hpp"
#include "support/errors.hpp"
#include "tilelife/periods.hpp"

namespace tilelife::test {
namespace {

Pattern read_pattern(const std::string& text) {
  std::istringstream in(text);
  return load(in);
}

SoupMaker plane_soups(std::uint64_t side, const Rule& rule = {}) {
  return [=](std::uint64_t seed) {
    return Pattern::soup(side, side, 0.5, seed).set_topology({}).set_rule(rule);
  };
}

std::vector<SoupEnd> ends_of(const SoupMaker& make, std::uint64_t count, std::uint64_t limit,
                             const Options& options = Options().set_threads(1)) {
  std::vector<SoupEnd> ends;
  settle_soups(
      make, 0, count - 1, limit, true, [&](const SoupEnd& end) { ends.push_back(end); }, options);
  return ends;
}

auto fields_of(const SoupEnd& end) {
  const Cycle cycle = end.cycle.value_or(Cycle{});
  return std::tuple(end.seed, cycle.from, cycle.period, cycle.displacement, end.population,
                    end.settled_from, end.census);
}

/// Checks that the field agrees with an engine, both before and after it has met the objects.
SoupEnd end_of(const Pattern& pattern, std::uint64_t limit = 1'000'000) {
  const auto make = [&](std::uint64_t /*seed*/) { return pattern; };
  SoupEnd on_engine = ends_of(make, 1, limit, Options().set_engine(Engine::hashlife))[0];
  for (SoupEnd& end : ends_of(make, 2, limit)) {
    end.seed = 0;
    EXPECT_EQ(fields_of(end), fields_of(on_engine));
  }
  return on_engine;
}

// The figures are those of the LifeWiki.
TEST(Settling, MethuselahsEndAsPublished) {
  const SoupEnd r_pentomino = end_of(read_pattern("b2o$2o$bo!"));
  EXPECT_EQ(r_pentomino.settled_from, 1103U);
  EXPECT_EQ(r_pentomino.population, 116U);
  EXPECT_FALSE(r_pentomino.cycle);
  EXPECT_EQ(r_pentomino.census, (Census{{"xs4_33", 8},
                                        {"xq4_153", 6},
                                        {"xs6_696", 4},
                                        {"xp2_7", 4},
                                        {"xs5_253", 1},
                                        {"xs7_2596", 1},
                                        {"xs6_356", 1}}));

  const SoupEnd acorn = end_of(read_pattern("bo$3bo$2o2b3o!").set_generation(10), 1ULL << 61);
  EXPECT_EQ(acorn.settled_from, 10 + 5206U);
  EXPECT_EQ(acorn.population, 633U);
  EXPECT_EQ(acorn.census.at("xq4_153"), 13U);

  const SoupEnd diehard = end_of(read_pattern("6bo$2o$bo3b3o!"));
  EXPECT_EQ(diehard.settled_from, 130U);
  EXPECT_EQ(diehard.census, Census());
}

TEST(Settling, ObjectsHaveTheirCatagolueNames) {
  for (const std::string name :
       {"xs4_33", "xs6_39c", "xs7_178c", "xs12_g8o653z11", "xs14_69bqic", "xs14_g88m952z121",
        "xp2_7e", "xp2_318c", "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", "xp15_4r4z4r4",
        "xp30_w33z8kqrqk8zzzx33", "xq4_153", "xq4_6frc", "xq4_27dee6", "xq4_27deee6"}) {
    const Pattern object = read_pattern(name);
    for (const std::uint64_t phase : {0, 1, 7}) {
      std::vector<Point> cells = reference_future(object, phase).live_cells();
      for (Point& cell : cells) cell = {-cell.y, cell.x + (std::int64_t{1} << 60)};
      const SoupEnd end = end_of(Pattern(cells));
      EXPECT_EQ(end.census, (Census{{name, 1}})) << phase;
      EXPECT_EQ(end.settled_from, 0U) << name;
    }
  }
}

TEST(Settling, WhatLivesOnAloneIsCountedAlone) {
  EXPECT_EQ(end_of(read_pattern("2ob2o$2ob2o!")).census, (Census{{"xs4_33", 2}}));
  EXPECT_EQ(end_of(read_pattern("3o$bo!")).census, (Census{{"xp2_7", 4}}));  // A traffic light.
  EXPECT_EQ(end_of(read_pattern("bo4bo$2bo4bo$3o2b3o!")).census, (Census{{"xq4_153", 2}}));
}

// Gabriel Nivasch's pseudo still lifes, with the codes and the parts that the LifeWiki gives.
TEST(Settling, WhatLivesOnOnlyInThreeOrFourPartsIsCountedAsThose) {
  const auto cells_of_parts = [](const std::string& code) {
    std::multiset<int> cells;
    for (const auto& [part, count] : end_of(read_pattern(code)).census) {
      for (std::uint64_t i = 0; i < count; ++i) cells.insert(std::stoi(part.substr(2)));
    }
    return cells;
  };
  // A block, two snakes and two hooks with tails; and a block, a snake, a hat and one more.
  EXPECT_EQ(cells_of_parts("xs32_bd0mk2sgz1785d0mq"), (std::multiset{4, 6, 6, 8, 8}));
  EXPECT_EQ(cells_of_parts("xs34_4aar0rq1e8gzx64260bd"), (std::multiset{4, 6, 9, 15}));
}

TEST(Settling, ShipsThatWillMeetHaveNotSettled) {
  for (const std::int64_t distance : {30, 200, 3001}) {
    for (std::int64_t lane = -9; lane <= 9; lane += 2) {
      std::vector<Point> cells = glider();
      for (const auto [x, y] : glider()) cells.push_back({distance + lane - x, distance - y});
      const std::uint64_t limit = 20'000;
      const SoupEnd end = end_of(Pattern(cells), limit);
      ASSERT_TRUE(end.settled_from) << distance << ' ' << lane;
      if (std::abs(lane) <= 3) {
        EXPECT_GT(end.settled_from, 2 * distance - 30) << distance << ' ' << lane;
      }
      Universe life{Pattern(cells)};
      life.step(end.cycle ? end.cycle->from : limit);
      EXPECT_EQ(end.population, life.population()) << distance << ' ' << lane;
    }
  }
}

TEST(Settling, WhatKeepsGrowingNeverSettles) {
  const Pattern gun = read_pattern(
      "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$"
      "11bo3bo$12b2o!");
  const SoupEnd end = end_of(gun, 3000);
  EXPECT_EQ(end.settled_from, std::nullopt);
  EXPECT_EQ(end.population, 36 + 5 * 3000 / 30U);
  EXPECT_EQ(end.census, Census());
}

TEST(Settling, RowsAreThoseOfSearchingEachSoup) {
  for (const Rule& rule : {Rule(), Rule("B36/S23"), Rule("B3/S2-i34q"), Rule("B2/S34H"),
                           Rule("B368/S245"), Rule("B2-a/S12")}) {
    for (const std::uint64_t limit : {0, 61, 1501}) {
      const SoupMaker make = plane_soups(10, rule);
      for (const SoupEnd& end : ends_of(make, rule == Rule() ? 60 : 12, limit)) {
        SCOPED_TRACE(describe(make(end.seed), limit, {}) + ", seed " + std::to_string(end.seed));
        Universe life(make(end.seed), Options().set_engine(Engine::sparse).set_threads(1));
        EXPECT_TRUE(step_until_periodic(life, limit) == end.cycle);
        EXPECT_EQ(end.population, life.population());
        if (end.cycle) {
          EXPECT_EQ(end.settled_from, end.cycle->from);
        }
      }
    }
  }
}

TEST(Settling, TheFieldAgreesWithAnEngineOnEveryInstructionSet) {
  for (const auto& [rule, count] : {std::pair(Rule(), 150), std::pair(Rule("B36/S23"), 20)}) {
    const SoupMaker make = plane_soups(16, rule);
    const auto expected = ends_of(make, count, 30'001, Options().set_engine(Engine::hashlife));
    for (const std::string& isa : available_isas()) {
      const auto actual = ends_of(make, count, 30'001, Options().set_isa(isa).set_threads(3));
      for (std::size_t seed = 0; seed < expected.size(); ++seed) {
        ASSERT_EQ(fields_of(actual.at(seed)), fields_of(expected[seed])) << isa;
      }
    }
  }
}

TEST(Settling, PopulationsFarAheadAreBgollys) {
  TILELIFE_NEED_PROGRAM("bgolly");
  const SoupMaker make = plane_soups(16);
  for (const SoupEnd& end : ends_of(make, 12, 20'001)) {
    const std::uint64_t last = end.cycle ? end.cycle->from + end.cycle->period : 20'001;
    EXPECT_EQ(end.population, bgolly_future(make(end.seed), last).population()) << end.seed;
  }
}

TEST(Settling, ACensusNeedsThePlaneAndAnEmptyBackground) {
  const auto torus = [](std::uint64_t seed) { return soup_on({Boundary::torus, 8, 8}, seed); };
  EXPECT_TRUE(fails_with(ErrorKind::unsupported, "infinite plane", [&] { ends_of(torus, 1, 9); }));
  EXPECT_TRUE(fails_with(ErrorKind::unsupported, "B0",
                         [&] { ends_of(plane_soups(8, Rule("B03/S23")), 1, 9); }));
}

}  // namespace
}  // namespace tilelife::test
