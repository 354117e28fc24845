// Rules that are diagrams. The reference is held to the rule's own function, and the other engines
// to the reference.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "engine/reference/noise.hpp"
#include "support/boards.hpp"
#include "support/errors.hpp"
#include "support/rules.hpp"

namespace tilelife::test {
namespace {

/// A cell of a torus, which answers as Rule::Cell does.
struct RealCell {
  [[nodiscard]] unsigned at(int dx, int dy) const {
    const auto side = static_cast<int>(std::sqrt(cells.size()));
    return cells[(y + dy + 9 * side) % side * side + (x + dx + 9 * side) % side];
  }
  [[nodiscard]] unsigned state() const { return at(0, 0); }
  [[nodiscard]] unsigned count(unsigned first, unsigned second) const {
    const auto r = static_cast<int>(function.radius);
    unsigned total = 0;
    for (int i = 0; i < (2 * r + 1) * (2 * r + 1); ++i) {
      const int dx = i % (2 * r + 1) - r;
      const int dy = i / (2 * r + 1) - r;
      const std::array sees{true, std::abs(dx) + std::abs(dy) <= r, std::abs(dx - dy) <= r,
                            dx * dx + dy * dy <= r * r + r};
      if (!sees[static_cast<int>(function.neighbourhood)] || (dx == 0 && dy == 0)) continue;
      total += at(dx, dy) == first || at(dx, dy) == second ? 1 : 0;
    }
    return total;
  }
  [[nodiscard]] bool x_odd() const { return x % 2 == 1; }
  [[nodiscard]] bool y_odd() const { return y % 2 == 1; }
  [[nodiscard]] bool generation_odd() const { return generation % 2 == 1; }
  [[nodiscard]] static Rule::Field field(const char* name) { return {name}; }

  /// The states take their shares of the random numbers in order.
  [[nodiscard]] unsigned next(const Perturbation& given) const {
    std::vector<Rule::Chance> chances = function(*this).chances;
    std::ranges::sort(chances, {}, &Rule::Chance::state);
    // This share changes nothing, so the rule need not have its field.
    if (std::cmp_equal(chances.back().state, state())) chances.pop_back();
    double left =
        std::ldexp(detail::reference::random_number(given.noise_seed(), generation, x, y), -60);
    for (const auto& [next, probability, varying] : chances) {
      std::vector<double> values(cells.size());
      const auto side = static_cast<std::size_t>(std::sqrt(cells.size()));
      if (!varying.name.empty())
        given.read_field(varying.name, CellView(values.data(), side, side));
      left -= probability + values[y * side + x];
      if (left < 0) return static_cast<unsigned>(next);
    }
    return state();
  }

  const RuleFunction& function;
  const std::vector<std::uint8_t>& cells;
  std::uint64_t generation;
  int x;
  int y;
};

TEST(Diagram, TheReferenceDoesWhatTheFunctionSays) {
  constexpr int kSide = 13;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    std::mt19937_64 random(seed);
    const RuleFunction function = any_rule_function(random);
    const Rule rule = function.rule();
    const Perturbation given = random_fields({kSide, kSide}, rule, seed);
    const Pattern start = random_states({kSide, kSide}, rule, seed)
                              .set_topology({Boundary::torus, kSide, kSide})
                              .set_generation(seed)
                              .set_perturbation(given);
    const std::vector<std::uint8_t> before = matrix_of(start);
    const std::vector<std::uint8_t> after = matrix_of(reference_future(start, 1));
    for (int i = 0; i < kSide * kSide; ++i) {
      ASSERT_EQ(after[i], (RealCell{function, before, seed, i % kSide, i / kSide}.next(given)))
          << "cell " << i << " of seed " << seed;
    }
  }
}

Rule forest_with(double growth) {
  return {[growth](const Rule::Cell& cell) -> Rule::Next {
            if (cell.state() == 2) return 0;
            if (cell.state() == 1)
              return cell.count(2) != 0 ? Rule::Next(2) : Rule::Next{{2, cell.field("sparks")}};
            return {{1, growth}, {2, cell.field("sparks")}};
          },
          3, Neighbourhood::von_neumann};
}

constexpr std::array kEnginesOfDiagrams{Engine::reference, Engine::bytes, Engine::packed};

TEST(Diagram, BadCellsAndFieldsAreRefusedWithNothingChanged) {
  const Rule rule = forest_with(0.5);
  const Pattern start = random_states({4, 3}, rule, 1);
  for (const Engine engine : kEnginesOfDiagrams) {
    Universe life(start, Options().set_engine(engine));
    const auto refuses = [&](std::string_view cause, const std::function<void()>& action) {
      EXPECT_TRUE(fails_with(ErrorKind::bad_input, cause, action)) << to_string(engine);
    };
    std::array<float, 12> values{};
    const ConstCellView all(values.data(), 4, 3);
    refuses("the field 'sparks' is missing", [&] { life.step(); });
    refuses("has no field 'sprks'; it has sparks", [&] { life.set_field("sprks", all); });
    refuses("is 3x4, but the board is 4x3", [&] {
      life.set_field("sparks", {values.data(), 3, 4});
    });
    refuses("(1, 2) has the value 3,", [&] { life.set({1, 2}, 3); });
    values[6] = 0.75F;
    refuses("(2, 1) has the value 0.75", [&] { life.write({}, all); });
    refuses("(2, 1), the rule's probabilities", [&] { life.set_field("sparks", all); });
    values[6] = NAN;
    refuses("is nan at the cell (2, 1)", [&] { life.set_field("sparks", all); });
    EXPECT_EQ(life.snapshot(), start);
  }
}

TEST(Diagram, StatesThatWereReadAsAliveAreRefused) {
  const Rule brain("B2/S/C3");
  const std::array<std::uint8_t, 4> cells{0, 1, 2, 2};
  const ConstCellView states(cells.data(), 4, 1);
  Universe life{Pattern(states, brain)};
  const std::vector<Count> counts{1, 1, 2};
  EXPECT_EQ(life.state_counts(), counts);

  const auto refuses = [](const std::function<void()>& action) {
    EXPECT_TRUE(fails_with(ErrorKind::bad_input, "give the rule when you make", action));
  };
  refuses([&] { Pattern(states).centre_on(Topology(":T8,8")).set_rule(brain); });
  refuses([&] { life.place({}, Pattern(states)); });
  refuses([&] { life.set_perturbation(Perturbation().set_keep_alive(Pattern(states))); });
  EXPECT_EQ(life.state_counts(), counts);

  // Nothing is lost with two states, or if the array holds only 0 and 1.
  EXPECT_EQ(Pattern(states).set_rule(Rule("B36/S23")).population(), Count(3));
  EXPECT_EQ(Pattern(ConstCellView(cells.data(), 2, 1)).set_rule(brain).population(), Count(1));
}

TEST(Diagram, WhatCannotRunIsRefused) {
  const Pattern forest = random_states({8, 8}, forest_with(0.1), 1);
  const auto refuses = [](std::string_view cause, const Pattern& start, Engine engine) {
    EXPECT_TRUE(fails_with(ErrorKind::unsupported, cause,
                           [&] { Universe(start, Options().set_engine(engine)).step(); }));
  };
  refuses("with chance needs a bounded board", Pattern(forest).set_topology({}), Engine::automatic);
  refuses("cannot honour chance", forest, Engine::sparse);
  refuses("runs only two-state rules", forest, Engine::gpu);
  refuses("runs only two-state rules", forest, Engine::hashlife);
  refuses("let this rule return probabilities",
          Pattern(forest).set_perturbation(Perturbation().set_flip_probability(0.1)),
          Engine::automatic);
  const Rule filling([](const Rule::Cell& cell) { return cell.x_odd() ? 2 : 0; }, 3);
  refuses("brings empty space to life", Pattern().set_rule(filling), Engine::automatic);
  const Rule far([](const Rule::Cell& cell) { return cell.at(2, 0); }, 2, Neighbourhood::moore, 2);
  refuses("radius 2", Pattern().set_rule(far).set_topology(Topology(":C9,9")), Engine::automatic);
  refuses("no circuit", Pattern().set_rule(far).set_topology(Topology(":T9,9")), Engine::packed);
}

TEST(Diagram, FieldsAreHonouredToSixteenDigits) {
  const std::array given{0.0, 1.0, 0x1p-16, 0x1p-17, 0x1p-18, 0.3, 1 - 0x1p-18};
  std::array<double, given.size()> kept{};
  Perturbation()
      .set_field("p", {given.data(), given.size(), 1})
      .read_field("p", {kept.data(), kept.size(), 1});
  EXPECT_EQ(kept, (std::array{0.0, 1.0, 0x1p-16, 0x1p-16, 0.0, 19661 * 0x1p-16, 1.0}));
}

TEST(Diagram, MeasuresSeeTheStates) {
  const Rule rule([](const Rule::Cell& cell) { return (cell.state() + 1) % 5; }, 5);
  const std::array<std::int64_t, 6> cells{0, 1, 4, 4, 2, 0};
  for (const Engine engine : kEnginesOfDiagrams) {
    Universe life(Pattern(ConstCellView(cells.data(), 3, 2), rule), Options().set_engine(engine));
    const Pattern start = life.snapshot();
    EXPECT_EQ(life.population(), 4U);
    EXPECT_EQ(life.get({2, 0}), 4U);
    std::array<std::uint64_t, 10> counts{};
    std::array<std::uint64_t, 2> births{};
    life.record(1, 1, {.rows = 2, .births = births.data(), .state_counts = counts.data()});
    EXPECT_EQ(counts, (std::array<std::uint64_t, 10>{2, 1, 1, 0, 2, 2, 2, 1, 1, 0}));
    EXPECT_EQ(births[1], 2U);
    EXPECT_EQ(life.distance(start), 6U);
  }
  // The digest is the sum of each state times that of its cell, modulo 2^64 - 59.
  const std::array<int, 1> three{3};
  EXPECT_EQ(Pattern(ConstCellView(three.data(), 1, 1), rule).digest(), 3U);
}

TEST(Diagram, ColumnsOfStatesGoInAndOut) {
  const Rule rule([](const Rule::Cell& cell) { return cell.state(); }, 40);
  const Pattern start = random_states({150, 70}, rule, 1);
  const std::vector<std::uint8_t> rows = matrix_of(start);
  std::vector<float> columns(rows.size());
  const CellView by_columns(columns.data(), 150, 70, 70 * sizeof(float), sizeof(float));
  Universe(start).read({}, by_columns);
  for (std::size_t i = 0; i < rows.size(); ++i) ASSERT_EQ(columns[i % 150 * 70 + i / 150], rows[i]);
  EXPECT_TRUE(same_cells(start, Pattern(by_columns, rule)));
  columns[5 * 70 + 2] = 40;
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "(5, 2) has the value 40",
                         [&] { Pattern(by_columns, rule); }));
}

// Only a large board has many vectors in a row, several tiles, and patches wider than a radius.
TEST(Diagram, LargerBoardsAgreeOnEveryInstructionSet) {
  using enum Neighbourhood;
  const std::vector<std::pair<unsigned, Neighbourhood>> shapes{
      {1, moore},    {2, moore},       {7, moore},     {12, moore},   {20, moore},
      {2, circular}, {5, von_neumann}, {9, hexagonal}, {14, circular}};
  for (const auto& shape : shapes) {
    const unsigned radius = shape.first;
    const Rule rule(
        [&](const Rule::Cell& cell) -> Rule::Next {
          const unsigned count = cell.count(cell.state() == 2 ? 0 : 1);
          if (cell.state() == 0 && radius == 1) return {{1, 1 - std::pow(0.8, count)}};
          return (cell.state() + count) % 3;
        },
        3, shape.second, radius);
    for (const char* const grid : {":T701,103", ":P97,531"}) {
      const Topology board(grid);
      const Pattern start =
          random_states({board.width(), board.height()}, rule, radius).set_topology(board);
      const Pattern expected =
          future(start, 3, Options().set_engine(radius > 2 ? Engine::bytes : Engine::reference));
      for (const std::string& isa : available_isas()) {
        const Options options =
            Options().set_engine(Engine::packed).set_isa(isa).set_threads(3).set_tile_size(0, 40);
        EXPECT_TRUE(same_cells(expected, future(start, 3, options))) << describe(start, 3, options);
      }
    }
  }
}

// A soup on the plane goes in legs, and on a large board too, until it reaches the edges.
TEST(Diagram, AutoAgreesWithTheTilesAsAPatternGrows) {
  const Rule flickering(
      [](const Rule::Cell& cell) {
        if (cell.state() != 0) return (cell.state() + 1) % 3;
        return cell.count(1) == 2 && (cell.generation_odd() || cell.x_odd() || cell.y_odd()) ? 1U
                                                                                             : 0U;
      },
      3);
  for (const Rule& rule : {Rule("/2/3"), flickering, Rule("R3,C3,M0,S9..14,B8..11,NC")}) {
    for (const char* const grid : {"", ":T301,270", ":P0,200", ":T20000,20000"}) {
      const Pattern start =
          random_states({60, 60}, rule, 1, 0.4).set_topology({}).centre_on(Topology(grid));
      Universe tiles(start, Options().set_engine(Engine::sparse));
      Universe life(tiles.snapshot());
      for (const std::uint64_t generations : {70, 1, 2, 33}) {
        tiles.step(generations);
        life.step(generations);
        ASSERT_TRUE(same_cells(tiles.snapshot(), life.snapshot()))
            << describe(start, generations, {});
      }
    }
  }
}

TEST(Diagram, ABoardTooLargeToStoreRunsAlsoWhileItIsEmpty) {
  const Pattern empty =
      Pattern().set_rule(Rule("/2/3")).set_topology(Topology(":T3000000,3000000"));
  const Pattern seed = random_states({9, 9}, empty.rule(), 1).set_topology({});
  Universe life = Universe(empty).copy();
  life.place({100, 100}, seed);
  life.step(5);
  EXPECT_EQ(life.state_counts()[1], reference_future(seed, 5).state_counts()[1]);
}

// A thread may start one call at the row after the one where it ended the last.
TEST(Diagram, RunningSumsStartAnewWhenTheCellsAreReplaced) {
  const Rule bosco("R5,C0,M1,S34..58,B34..45,NM");
  const std::array starts{random_states({90, 400}, bosco, 1, 0.7),
                          random_states({90, 400}, bosco, 2, 0.7)};
  const Options bytes = Options().set_engine(Engine::bytes);
  const std::array expected{matrix_of(future(starts[0], 1, bytes)),
                            matrix_of(future(starts[1], 1, bytes))};
  Stepper stepper(bosco, Boundary::dead, Options().set_threads(4).set_tile_size(0, 25));
  for (int call = 0; call < 100; ++call) {
    std::vector<std::uint8_t> cells = matrix_of(starts[call % 2]);
    stepper.set_generation(0);
    stepper.step_in_place(CellView(cells.data(), 90, 400));
    ASSERT_EQ(cells, expected[call % 2]) << "call " << call;
  }
}

// The top digits decide nearly every cell, so only a large board has some that the rest decide.
TEST(Diagram, ManyThresholdsAgreeOnALargeBoard) {
  const Rule rule(
      [](const Rule::Cell& cell) -> Rule::Next {
        if (cell.state() == 2) return {{0, 0.001}, {1, cell.field("a")}};
        return {{2, std::pow(0.21, cell.count(1))}};
      },
      3);
  const Pattern start =
      random_states({777, 333}, rule, 1).set_perturbation(random_fields({777, 333}, rule, 2));
  const Pattern expected = reference_future(start, 2);
  for (const std::string& isa : available_isas()) {
    EXPECT_TRUE(same_cells(expected, future(start, 2, Options().set_isa(isa)))) << isa;
  }
}

}  // namespace
}  // namespace tilelife::test
