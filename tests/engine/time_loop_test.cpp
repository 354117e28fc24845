// What a simulation does between short steps. Expected values are worked out cell by cell from the
// reference's boards.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>
#include <sstream>

#include "support/boards.hpp"
#include "support/errors.hpp"

namespace tilelife::test {
namespace {

/// After these steps, `packed` holds the board in the strided layout.
constexpr std::uint64_t kSettlingSteps = 4;

Universe in_a_loop(const Pattern& start,
                   const Options& options = Options().set_engine(Engine::packed)) {
  Universe life(start, options);
  for (std::uint64_t i = 0; i < kSettlingSteps; ++i) life.step();
  return life;
}

/// Each engine with the cells of `board`, and `packed` in both of its layouts.
std::vector<Universe> holders_of(const Pattern& board) {
  std::vector<Universe> all;
  for (const Engine engine :
       {Engine::reference, Engine::bytes, Engine::packed, Engine::sparse, Engine::automatic}) {
    all.emplace_back(board, Options().set_engine(engine));
  }
  const Topology size = board.topology();
  all.push_back(in_a_loop(board));
  all.back().write({}, ConstCellView(matrix_of(board).data(), size.width(), size.height()));
  return all;
}

TEST(TimeLoop, SingleStepsAgreeWithTheReferenceAtEverySizeAroundAVectorAndABand) {
  const std::vector<Rule> rules{Rule(), Rule("B0137/S25"), random_map(3)};
  std::uint64_t number = 0;
  for (const std::uint64_t width : {1, 2, 15, 31, 32, 33, 63, 64, 65, 128, 200, 511}) {
    for (std::uint64_t height = 16; height <= 130; height += height < 33 ? 1 : 15, ++number) {
      const Topology board(number / 3 % 2 == 0 ? Boundary::torus : Boundary::dead, width, height);
      const Pattern start = soup_on(board, number, rules[(number + width) % 3]);
      const Pattern expected = reference_future(start, kSettlingSteps + 2);
      for (const std::string& isa : available_isas()) {
        const Options options = Options()
                                    .set_engine(Engine::packed)
                                    .set_isa(isa)
                                    .set_threads(2)
                                    .set_tile_size(0, number % 2 == 0 ? 32 : 0);
        SCOPED_TRACE(describe(start, kSettlingSteps + 2, options));
        Universe life = in_a_loop(start, options);
        ASSERT_EQ(life.population(), life.snapshot().population());
        life.step(2);
        ASSERT_TRUE(same_cells(expected, life.snapshot()));
        ASSERT_EQ(life.bounds(), expected.bounds());
        ASSERT_EQ(life.digest(), expected.digest());
        ASSERT_EQ(life.population(), expected.population());
        life.step();  // This one counts as it goes.
        ASSERT_EQ(life.population(), life.snapshot().population());
      }
    }
  }
}

TEST(TimeLoop, LargeBoardsMoveBetweenTheLayoutsOnSeveralThreads) {
  for (const Topology& board : {Topology(":T17000,330"), Topology(":P1500,1403")}) {
    const Pattern start = soup_on(board, 5);
    Universe life = in_a_loop(start, Options().set_engine(Engine::packed).set_threads(3));
    const Pattern expected = reference_future(start, kSettlingSteps);
    std::vector<std::uint8_t> cells(board.width() * board.height());
    const CellView view(cells.data(), board.width(), board.height());
    life.read({}, view);
    ASSERT_EQ(cells, matrix_of(expected));
    EXPECT_EQ(life.population(), expected.population());

    // Writing the start back shows that a write reaches every cell.
    start.read({}, view);
    life.write({}, view);
    life.step(kSettlingSteps);
    EXPECT_EQ(life.digest(), expected.digest());
    life.step(70);
    EXPECT_EQ(life.digest(), future(expected, 70, Options().set_engine(Engine::bytes)).digest());
  }
}

TEST(TimeLoop, StepsOfSomeLengthUseTheThreadsOfALongRun) {
  Universe life(soup_on({Boundary::torus, 1024, 1024}, 1),
                Options().set_engine(Engine::packed).set_threads(2));
  for (int call = 0; call < 4; ++call) life.step(32);
  EXPECT_EQ(life.threads(), 2U);
}

TEST(TimeLoop, SnapshotsAndCopiesKeepTheirCellsAndTheirOwnEdges) {
  const Pattern start = soup_on(Topology(":T70,37"), 1);
  const Pattern then = reference_future(start, kSettlingSteps);
  Universe life = in_a_loop(start);
  const Pattern snapshot = life.snapshot();
  Universe copy = life.copy();
  const Topology walled(":P70,37");
  Universe other(Pattern(snapshot).set_topology(walled), life.options());
  life.set({0, 0}, !life.get({0, 0}));
  life.step(3);
  other.step(2);
  copy.step(2);
  EXPECT_TRUE(same_cells(then, snapshot));
  EXPECT_EQ(copy.snapshot(), reference_future(then, 2));
  EXPECT_TRUE(
      same_cells(reference_future(Pattern(then).set_topology(walled), 2), other.snapshot()));
}

TEST(TimeLoop, APopulationCountedInAStepIsForgottenAfterAnEdit) {
  Universe life = in_a_loop(soup_on(Topology(":T64,64"), 1));
  EXPECT_NE(life.population(), 0U);
  life.step();
  life.combine(Operation::bit_xor, life);
  EXPECT_EQ(life.population(), 0U);
}

TEST(Recording, CountsTheBirthsAndDeathsOfEachRowsOwnStep) {
  const Pattern start = soup_on(Topology(":T50,43"), 2);
  for (const std::uint64_t every : {1, 3}) {
    std::vector<std::string> expected;
    for (std::uint64_t generation = 0; generation <= 11; generation += every) {
      const Pattern now = reference_future(start, generation);
      const auto before =
          matrix_of(reference_future(start, std::max<std::uint64_t>(generation, 1) - 1));
      const auto count = [&](auto changed) {
        return std::inner_product(before.begin(), before.end(), matrix_of(now).begin(), 0,
                                  std::plus(), changed);
      };
      expected.push_back(fmt::format("{} +{} -{} {}", now.population().low(), count(std::less()),
                                     count(std::greater()), testing::PrintToString(*now.bounds())));
    }
    for (Universe& life : holders_of(start)) {
      const std::uint64_t first = life.generation();
      EXPECT_EQ(recorded(life, 11, every), expected) << to_string(life.engine());
      EXPECT_EQ(life.generation(), first + 11);
    }
  }
}

TEST(Recording, AGliderOnThePlaneGainsAndLosesTwoCellsAStep) {
  for (const Engine engine : {Engine::sparse, Engine::hashlife}) {
    Universe life(Pattern(glider()), Options().set_engine(engine));
    EXPECT_EQ(recorded(life, 400, 400).back(),
              "5 +2 -2 " + testing::PrintToString(Box{100, 100, 3, 3}));
  }
}

TEST(Recording, RefusesTooFewRowsAndStopsOnRequest) {
  Universe life{Pattern(glider())};
  std::vector<std::uint64_t> population(3);
  const Series series{population.size(), population.data()};
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "need 4 rows", [&] { life.record(6, 2, series); }));
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "at least 1", [&] { life.record(2, 0, series); }));
  const std::atomic<bool> stop = true;
  EXPECT_EQ(life.record(2, 1, series, &stop), 1U);
  EXPECT_EQ(population, (std::vector<std::uint64_t>{5, 0, 0}));
  EXPECT_EQ(life.generation(), 0U);
}

bool combined(Operation operation, bool a, bool b) {
  if (operation == Operation::bit_and) return a && b;
  if (operation == Operation::bit_or) return a || b;
  return operation == Operation::bit_xor ? a != b : a && !b;
}

constexpr std::array kOperations{Operation::bit_and, Operation::bit_or, Operation::bit_xor,
                                 Operation::and_not};

TEST(Combining, EveryPairOfEnginesGivesTheTruthTable) {
  const Topology board(":T300,21");
  const Pattern a = soup_on(board, 1);
  const Pattern b = soup_on(board, 2);
  const std::vector<Universe> others = holders_of(b);
  for (const Operation operation : kOperations) {
    std::vector<std::uint8_t> cells = matrix_of(a);
    std::ranges::transform(cells, matrix_of(b), cells.begin(),
                           [&](bool x, bool y) { return combined(operation, x, y); });
    const Pattern expected = Pattern(ConstCellView(cells.data(), 300, 21)).set_topology(board);
    const Pattern next = reference_future(expected, 1);
    for (const Universe& other : others) {
      for (Universe& life : holders_of(a)) {
        if (operation == Operation::bit_xor) {
          EXPECT_EQ(life.distance(other), expected.population());
        }
        life.combine(operation, other);
        ASSERT_EQ(matrix_of(life.snapshot()), cells);
        life.step();
        ASSERT_EQ(life.digest(), next.digest());
      }
    }
  }
}

TEST(Combining, AtAnOffsetTheOtherIsDeadOutsideItself) {
  const Pattern patch = Pattern::soup(70, 9, 0.5, 3);
  const Pattern board = soup_on(Topology(":P130,20"), 4);
  for (const Operation operation : kOperations) {
    // Only those that bring nothing to life may hang over the edge.
    const Point offset = combined(operation, false, true) ? Point{59, 11} : Point{-5, 15};
    std::vector<std::uint8_t> moved(std::size_t{130} * 20);
    patch.read({-offset.x, -offset.y}, CellView(moved.data(), 130, 20));
    std::ranges::transform(matrix_of(board), moved, moved.begin(),
                           [&](bool x, bool y) { return combined(operation, x, y); });
    for (Universe& life : holders_of(board)) {
      life.combine(operation, patch, offset);
      EXPECT_EQ(matrix_of(life.snapshot()), moved);
    }
  }
}

TEST(Combining, WorksFarApartOnThePlane) {
  constexpr Point kFar{-(std::int64_t{1} << 50), std::int64_t{1} << 40};
  const Pattern ship(glider());
  for (const Engine engine : {Engine::reference, Engine::sparse, Engine::hashlife}) {
    Universe life(ship, Options().set_engine(engine));
    life.combine(Operation::bit_xor, ship, kFar);
    EXPECT_EQ(life.distance(ship), 5U);
    life.combine(Operation::bit_and, ship, kFar);
    EXPECT_EQ(life.live_cells(), glider(kFar));
    life.combine(Operation::and_not, life);
    EXPECT_EQ(life.population(), 0U);
  }
}

TEST(Combining, RefusesWhatDoesNotFitAndChangesNothing) {
  const Pattern start = Pattern::soup(20, 20, 0.5);
  const Pattern small = Pattern::soup(20, 19, 0.5);
  Universe life(start);
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "20x20, but the other is 20x19",
                         [&] { std::ignore = life.distance(small); }));
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "give an offset",
                         [&] { life.combine(Operation::bit_and, small); }));
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "board", [&] {
    life.combine(Operation::bit_xor, small, Point{0, 2});
  }));
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "unknown operation",
                         [&] { life.combine(static_cast<Operation>(4), start); }));
  EXPECT_EQ(life.snapshot(), start);
}

TEST(Coupling, BlocksOfAnySideAreCountedFromAnyCorner) {
  const Pattern board = soup_on(Topology(":T210,45"), 6);
  const std::vector<Universe> holders = holders_of(board);
  for (const std::int64_t side : {1, 2, 3, 8, 13, 64, 65, 150}) {
    const Point origin{3 - side, -1};
    const std::size_t across = 210 / side + 2;
    const std::size_t down = 45 / side + 1;
    std::vector<double> expected(across * down);
    for (const auto [x, y] : board.live_cells()) {
      const auto i = static_cast<std::size_t>((x - origin.x) / side);
      const auto j = static_cast<std::size_t>((y - origin.y) / side);
      if (x >= origin.x && i < across && j < down) ++expected[j * across + i];
    }
    for (const Universe& life : holders) {
      std::vector<double> counts(expected.size(), -1);
      life.count_blocks(origin, side, CellView(counts.data(), across, down));
      EXPECT_EQ(counts, expected) << side;
    }
  }
}

TEST(Coupling, BlocksOfAHugeMacrocellPatternAreCountedOnItsTree) {
  // A square with sides of 2^40, in which the cells whose x and y are multiples of 8 are alive.
  std::stringstream file;
  file << "[M2]\n#R B3/S23\n*$\n";
  for (int level = 4; level <= 40; ++level)
    file << fmt::format("{0} {1} {1} {1} {1}\n", level, level - 3);
  const Universe life(load(file));
  const Box box = life.bounds().value();
  for (const std::int64_t side : {5LL, 65LL, 1001LL, 3'000'000'001LL}) {
    // Along one axis, from one cell before the first live one.
    const auto live_in = [&](std::int64_t block) {
      return static_cast<std::uint64_t>(((block + 1) * side + 6) / 8 - (block * side + 6) / 8);
    };
    std::array<std::uint64_t, 6> counts{};
    life.count_blocks({box.x - 1, box.y - 1}, static_cast<std::uint64_t>(side),
                      CellView(counts.data(), 3, 2));
    for (std::int64_t i = 0; i < 6; ++i) {
      EXPECT_EQ(counts[static_cast<std::size_t>(i)], live_in(i % 3) * live_in(i / 3)) << side;
    }
  }
}

TEST(Coupling, NeighboursAreThoseThatTheRuleSeesAcrossEveryKindOfEdge) {
  for (const char* const grid :
       {":P70,17", ":T70,17", ":T1,1", ":T9+2,5", ":K7*,6", ":C6,5", ":S6", ":T4100,70"}) {
    const Topology board(grid);
    const Pattern start = soup_on(board, 7);
    // Under the rule Bn/Sn, a cell comes out alive exactly if it has n neighbours.
    std::vector<std::int16_t> expected(board.width() * board.height());
    for (std::int16_t n = 1; n <= 8; ++n) {
      const Rule rule(fmt::format("B{0}/S{0}", n));
      for (const auto [x, y] : reference_future(Pattern(start).set_rule(rule), 1).live_cells()) {
        expected[y * board.width() + x] = n;
      }
    }
    for (const Universe& life : holders_of(start)) {
      std::vector<std::int16_t> counts(expected.size(), -1);
      life.count_neighbours({}, CellView(counts.data(), board.width(), board.height()));
      EXPECT_EQ(counts, expected) << grid;
    }
  }
}

TEST(Coupling, RefusesArraysThatCannotHoldTheCounts) {
  const Universe life(Pattern::soup(24, 24, 1));
  std::array<std::int8_t, 4> counts{};
  const CellView out(counts.data(), 2, 2);
  EXPECT_TRUE(
      fails_with(ErrorKind::bad_input, "12x12 block", [&] { life.count_blocks({}, 12, out); }));
  EXPECT_TRUE(
      fails_with(ErrorKind::bad_input, "at least 1", [&] { life.count_blocks({}, 0, out); }));
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "not within", [&] {
    life.count_neighbours({23, 0}, out);
  }));
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "bits",
                         [&] { life.count_neighbours({}, CellView::bits(counts.data(), 2, 2)); }));
  EXPECT_EQ(counts, (std::array<std::int8_t, 4>{}));
  life.count_blocks({}, 11, out);
  EXPECT_EQ(counts[3], 121);
}

TEST(TimeLoop, CountsDivideAndValuesPrint) {
  const Universe life(Pattern::soup(100, 50, 1));
  EXPECT_EQ(life.population() / 1e6, 0.005);
  EXPECT_EQ(2 * life.population() / 4, 2500);
  EXPECT_EQ(Count(0, 1) * 0.5, 0x1p63);
  EXPECT_EQ(testing::PrintToString(Rule("23/36")), "B36/S23");
  EXPECT_EQ(testing::PrintToString(life.topology()), ":P100,50");
}

}  // namespace
}  // namespace tilelife::test
