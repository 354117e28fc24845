#include "tilelife/periods.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <sstream>
#include <tuple>

#include "periods/search.hpp"
#include "support/boards.hpp"
#include "support/errors.hpp"

namespace tilelife {

void PrintTo(const Cycle& cycle, std::ostream* out) {
  *out << "period " << cycle.period << " from " << cycle.from << " by " << cycle.displacement;
}

namespace test {
namespace {

Pattern from_rle(const std::string& rle) {
  std::istringstream in(rle);
  return load(in);
}

std::optional<Cycle> cycle_of(const Pattern& pattern, std::uint64_t most = 10'000) {
  Universe universe(pattern);
  const std::optional<Cycle> cycle = step_until_periodic(universe, most);
  EXPECT_EQ(universe.generation(),
            cycle ? cycle->from + cycle->period : pattern.generation() + most);
  return cycle;
}

/// The definition: the reference engine, and every generation of a bounded board remembered.
std::optional<Cycle> cycle_by_memory(const Pattern& start, std::uint64_t most) {
  Universe universe(start, Options().set_engine(Engine::reference));
  std::map<std::vector<std::uint8_t>, std::uint64_t> seen;
  for (; universe.generation() <= start.generation() + most; universe.step()) {
    const auto [first, is_new] =
        seen.emplace(matrix_of(universe.snapshot()), universe.generation());
    if (!is_new) return Cycle{first->second, universe.generation() - first->second, {}};
  }
  return std::nullopt;
}

TEST(Periods, OfWellKnownPatterns) {
  EXPECT_EQ(cycle_of(Pattern()), (Cycle{0, 1, {}}));
  EXPECT_EQ(cycle_of(from_rle("2o$2o!")), (Cycle{0, 1, {}}));
  EXPECT_EQ(cycle_of(from_rle("3o!")), (Cycle{0, 2, {}}));
  EXPECT_EQ(cycle_of(from_rle("2bo4bo$2ob4ob2o$2bo4bo!")), (Cycle{0, 15, {}}));  // Pentadecathlon.
  EXPECT_EQ(cycle_of(from_rle("6bo$2o$bo3b3o!")), (Cycle{130, 1, {}}));          // Diehard.
  EXPECT_EQ(cycle_of(from_rle("bo2bo$o$o3bo$4o!")), (Cycle{0, 4, {-2, 0}}));     // LWSS.
  EXPECT_EQ(cycle_of(Pattern(glider({-70, 1'000'000'000'000}))), (Cycle{0, 4, {1, 1}}));
  EXPECT_EQ(cycle_of(Pattern(glider()).set_generation(77)), (Cycle{77, 4, {1, 1}}));
}

TEST(Periods, OnATorusTheBoardItselfMustRepeat) {
  const auto glider_on = [](std::uint64_t width, std::uint64_t height) {
    return Pattern(glider()).set_topology({Boundary::torus, width, height});
  };
  EXPECT_EQ(cycle_of(glider_on(8, 6)), (Cycle{0, 96, {}}));
  EXPECT_EQ(cycle_of(glider_on(67, 71), 100'000), (Cycle{0, std::uint64_t{4} * 67 * 71, {}}));
}

TEST(Periods, OnAStripOnlyTheOpenAxisMayMove) {
  // Once around the tube's 8 cells takes 32 generations.
  EXPECT_EQ(cycle_of(Pattern(glider()).set_topology(Topology(":T0,8"))), (Cycle{0, 32, {8, 0}}));
}

TEST(Periods, TheBackgroundMustRepeatToo) {
  // No cell ever differs from the background, which flashes, or with S8 stays alive.
  EXPECT_EQ(cycle_of(Pattern().set_rule(Rule("B0/S"))), (Cycle{0, 2, {}}));
  EXPECT_EQ(cycle_of(Pattern().set_rule(Rule("B0/S8"))), (Cycle{0, 1, {}}));
}

TEST(Periods, PartsThatDriftApartNeverRepeat) {
  EXPECT_EQ(cycle_of(from_rle("2o$2o5$6bo$7bo$5b3o!"), 700), std::nullopt);
}

TEST(Periods, WhatGrowsIsSoonKnownNeverToRepeat) {
  const Pattern parts = from_rle("2o$2o5$6bo$7bo$5b3o!");
  for (const std::uint64_t most : {std::uint64_t{1'000'000'000'000}, kMaxGeneration}) {
    Universe universe(parts);
    EXPECT_EQ(step_until_periodic(universe, most), std::nullopt);
    const auto flown = static_cast<std::int64_t>(most / 4);
    std::vector<Point> expected = draw({"OO", "OO"});
    std::ranges::copy(glider({5 + flown, 6 + flown}), std::back_inserter(expected));
    EXPECT_EQ(universe.live_cells(), expected);
    EXPECT_EQ(universe.generation(), most);
  }
}

TEST(Periods, GrowthThatEndsHidesNoCycle) {
  // The pi-heptomino grows for 173 generations, and the soups spread along their strips.
  const Topology strip(":P0,14");
  for (const Pattern& start :
       {from_rle("3o$obo$obo!"), from_rle("$$$$$b2o$2o$bo!").set_topology(strip),
        Pattern::soup(14, 14, 0.4, 3).set_topology(strip)}) {
    Universe plain(start, Options().set_engine(Engine::reference));
    const std::optional<Cycle> cycle =
        detail::search_cycle(plain, plain.options(), 1500, nullptr, {}, {.head_start = 2000});
    ASSERT_TRUE(cycle);
    const std::uint64_t closes = cycle->from + cycle->period;
    for (const std::uint64_t most : {closes - 1, closes, closes + 9, kMaxGeneration}) {
      EXPECT_EQ(cycle_of(start, most), most < closes ? std::nullopt : cycle) << most;
    }
  }
}

TEST(Periods, TheLimitIsExact) {
  const Pattern diehard = from_rle("6bo$2o$bo3b3o!");
  EXPECT_EQ(cycle_of(diehard, 130), std::nullopt);
  EXPECT_EQ(cycle_of(diehard, 131), (Cycle{130, 1, {}}));
  EXPECT_EQ(cycle_of(Pattern(), 0), std::nullopt);
  const Pattern late = from_rle("3o!").set_generation(kMaxGeneration - 2);
  EXPECT_EQ(cycle_of(late, 2), (Cycle{kMaxGeneration - 2, 2, {}}));
  EXPECT_TRUE(fails_with(ErrorKind::limit, "2^62", [&] { cycle_of(late, 3); }));
}

TEST(Periods, AgreeWithRememberingEveryGeneration) {
  const std::array engines{Engine::automatic, Engine::packed, Engine::bytes, Engine::sparse,
                           Engine::reference};
  // The usual tuning; hashes that often collide; a table that fills up, with early bursts.
  const std::array<detail::SearchTuning, 3> tunings{
      {{}, {.fingerprint_mask = 0x1F}, {.most_samples = 4, .first_burst = 1}}};
  std::mt19937_64 random(9);
  int closed = 0;
  for (std::uint64_t trial = 0; trial < 240; ++trial) {
    const Topology board(random() % 3 == 0 ? Boundary::dead : Boundary::torus, 2 + random() % 9,
                         2 + random() % 9);
    const Rule rule = trial % 7 < 4 ? Rule() : rule_from_bits(static_cast<unsigned>(random()));
    const Pattern start = soup_on(board, trial, rule).set_generation(random() % 50);
    const Options options = Options().set_engine(engines[trial % engines.size()]).set_threads(1);
    const std::optional<Cycle> cycle = cycle_by_memory(start, 250);
    const std::uint64_t length = cycle ? cycle->from + cycle->period - start.generation() : 250;
    closed += cycle ? 1 : 0;
    for (const std::uint64_t most : {length - 1, length, std::uint64_t{250}}) {
      SCOPED_TRACE(describe(start, most, options));
      Universe universe(start, options);
      ASSERT_EQ(detail::search_cycle(universe, options, most, nullptr, {}, tunings[trial % 3]),
                most < length ? std::nullopt : cycle);
      ASSERT_EQ(universe.generation(), start.generation() + std::min(most, length));
      ASSERT_TRUE(same_cells(reference_future(start, std::min(most, length)), universe.snapshot()));
    }
  }
  EXPECT_GT(closed, 150);
}

/// The same for the plane, where each generation is remembered from the corner of its bounds.
std::optional<Cycle> cycle_on_plane_by_memory(const Pattern& start, std::uint64_t most) {
  Universe universe(start, Options().set_engine(Engine::reference));
  std::map<std::vector<std::int64_t>, std::pair<std::uint64_t, Box>> seen;
  for (; universe.generation() <= most; universe.step()) {
    const Box box = universe.bounds().value_or(Box{});
    // Life never has B0, and the other rule here flashes.
    std::vector<std::int64_t> shape{start.rule() != Rule() && universe.generation() % 2 == 1};
    for (const Point cell : universe.live_cells()) {
      shape.insert(shape.end(), {cell.x - box.x, cell.y - box.y});
    }
    const auto [entry, is_new] = seen.try_emplace(shape, universe.generation(), box);
    const auto& [from, then] = entry->second;
    if (!is_new) return Cycle{from, universe.generation() - from, {box.x - then.x, box.y - then.y}};
  }
  return std::nullopt;
}

TEST(Periods, FixedCellsTakePartInSearchesAndSurveys) {
  const auto make = [](std::uint64_t seed) {
    return soup_on({Boundary::torus, 12, 10}, seed)
        .set_perturbation(Perturbation()
                              .set_keep_alive(Pattern(draw({"OOO..O"}, {2, 3})))
                              .set_keep_dead(Pattern(draw({"OOOOO"}, {4, 6}))));
  };
  std::uint64_t soups = 0;
  const auto check = [&](const SoupEnd& end) {
    Universe reference(make(end.seed), Options().set_engine(Engine::reference));
    std::map<std::uint64_t, std::uint64_t> seen;
    while (seen.emplace(reference.digest(), reference.generation()).second) reference.step();
    const std::uint64_t from = seen.at(reference.digest());
    const Cycle expected{.from = from, .period = reference.generation() - from};
    EXPECT_EQ(end.cycle, expected) << end.seed;
    Universe life(make(end.seed));
    EXPECT_EQ(step_until_periodic(life, 100'000), expected) << end.seed;
    EXPECT_EQ(life.snapshot(), reference.snapshot());
    ++soups;
  };
  settle_soups(make, 1, 40, 100'000, false, check, Options().set_threads(1));
  EXPECT_EQ(soups, 40U);
}

TEST(Periods, AgreeOnThePlaneUnderEveryEngine) {
  std::map<bool, int> moving;
  for (std::uint64_t seed = 0; seed < 90; ++seed) {
    const Rule rule = seed % 9 == 0 ? Rule("B01245/S0125") : Rule();
    const Pattern start = Pattern::soup(4, 4, 0.4, seed).set_topology({}).set_rule(rule);
    const std::optional<Cycle> cycle = cycle_on_plane_by_memory(start, 60);
    if (cycle) ++moving[cycle->displacement != Point{}];
    for (const Engine engine : {Engine::automatic, Engine::sparse, Engine::hashlife}) {
      const Options options = Options().set_engine(engine).set_threads(1);
      Universe universe(start, options);
      ASSERT_EQ(detail::search_cycle(universe, options, 60, nullptr, {}, {.head_start = seed % 70}),
                cycle)
          << describe(start, 60, options);
      ASSERT_TRUE(same_cells(reference_future(start, cycle ? cycle->from + cycle->period : 60),
                             universe.snapshot()));
    }
  }
  EXPECT_GT(moving[false], 30);
  EXPECT_GT(moving[true], 0);
}

TEST(Periods, AStopLeavesAWholeGeneration) {
  const Pattern start = soup_on({Boundary::torus, 64, 64}, 1);
  Universe universe(start);
  std::atomic<bool> stop = false;
  const auto stop_soon = [&](std::uint64_t generation) { stop = generation >= 20; };
  EXPECT_EQ(step_until_periodic(universe, 100'000, &stop, stop_soon), std::nullopt);
  EXPECT_LT(universe.generation(), 40);
  EXPECT_TRUE(same_cells(reference_future(start, universe.generation()), universe.snapshot()));
}

TEST(Periods, TheCopiesCountAgainstTheMemoryCap) {
  const Options options = Options().set_engine(Engine::packed).set_max_memory(12 << 20);
  Universe universe(soup_on({Boundary::torus, 4096, 4096}, 1), options);
  EXPECT_TRUE(fails_with(ErrorKind::limit, "looking for a period",
                         [&] { std::ignore = step_until_periodic(universe, 10); }));
}

using SurveyRow = std::tuple<std::uint64_t, std::optional<Cycle>, Count>;

Pattern small_soup(std::uint64_t seed) { return soup_on({Boundary::torus, 12, 10}, seed); }

TEST(Survey, RowsAreTheReferencesInSeedOrderOnAnyThreads) {
  constexpr std::uint64_t kLast = ~std::uint64_t{0};
  constexpr std::uint64_t kLimit = 80;
  std::vector<SurveyRow> expected;
  for (std::uint64_t seed = kLast - 59; seed != 0; ++seed) {
    const std::optional<Cycle> cycle = cycle_by_memory(small_soup(seed), kLimit);
    const Pattern last =
        reference_future(small_soup(seed), cycle ? cycle->from + cycle->period : kLimit);
    expected.emplace_back(seed, cycle, last.population());
  }
  for (const unsigned threads : {1, 2, 7}) {
    std::vector<SurveyRow> rows;
    settle_soups(
        small_soup, kLast - 59, kLast, kLimit, false,
        [&](const SoupEnd& end) { rows.emplace_back(end.seed, end.cycle, end.population); },
        Options().set_threads(threads));
    EXPECT_EQ(rows, expected) << threads << " threads";
  }
}

TEST(Survey, GroupsGiveTheReferencesRowsWhenSoupsDiffer) {
  const auto make = [](std::uint64_t seed) {
    const Topology board(seed < 130 ? Boundary::dead : Boundary::torus, 17, 15);
    return soup_on(board, seed, seed % 9 == 8 ? Rule("B36/S23") : Rule()).set_generation(seed % 3);
  };
  const auto rows_on = [&](Engine engine) {
    std::vector<SurveyRow> rows;
    settle_soups(
        make, 0, 249, 400, false,
        [&](const SoupEnd& end) { rows.emplace_back(end.seed, end.cycle, end.population); },
        Options().set_engine(engine).set_threads(2));
    return rows;
  };
  EXPECT_EQ(rows_on(Engine::automatic), rows_on(Engine::reference));
}

TEST(Survey, AnErrorOrAStopLeavesNoGaps) {
  const Options options = Options().set_threads(4);
  std::uint64_t next = 0;
  std::atomic<bool> stop = false;
  const auto handle = [&](const SoupEnd& end) {
    EXPECT_EQ(end.seed, next++);
    if (next == 50) stop = true;
  };
  const auto faulty = [](std::uint64_t seed) {
    if (seed >= 20) throw Error(ErrorKind::bad_input, "seed " + std::to_string(seed));
    return small_soup(seed);
  };
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "seed 20",
                         [&] { settle_soups(faulty, 0, 99, 100, false, handle, options); }));
  EXPECT_EQ(next, 20);
  settle_soups(small_soup, 20, ~std::uint64_t{0}, 100, false, handle, options, &stop);
  EXPECT_GE(next, 50);
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "below the first",
                         [&] { settle_soups(small_soup, 5, 4, 100, false, handle); }));
}

}  // namespace
}  // namespace test
}  // namespace tilelife
