// Periods under rules that are not tables.

#include <gtest/gtest.h>

#include <map>
#include <utility>

#include "periods/search.hpp"
#include "support/boards.hpp"
#include "support/diagram_rules.hpp"
#include "support/errors.hpp"

namespace tilelife::test {
namespace {

using diagrams::Cell;

/// The cells of one row on the plane, from x = 0.
Pattern row_on_plane(const std::vector<int>& states, const Rule& rule) {
  return Pattern(ConstCellView(states.data(), states.size(), 1), rule).set_topology({});
}

/// As from, period, dx and dy. Empty if there is none.
std::vector<std::int64_t> numbers_of(const std::optional<Cycle>& cycle) {
  if (!cycle) return {};
  return {static_cast<std::int64_t>(cycle->from), static_cast<std::int64_t>(cycle->period),
          cycle->displacement.x, cycle->displacement.y};
}

std::vector<std::int64_t> search(const Pattern& start, std::uint64_t most = 2000) {
  Universe universe(start);
  return numbers_of(step_until_periodic(universe, most));
}

/// The definition on a board, with the reference engine.
std::optional<Cycle> remembered_cycle(const Pattern& start, std::uint64_t phases) {
  Universe universe(start, Options().set_engine(Engine::reference));
  std::map<std::pair<std::vector<std::uint8_t>, std::uint64_t>, std::uint64_t> seen;
  for (; universe.generation() <= start.generation() + 2000; universe.step()) {
    const std::uint64_t now = universe.generation();
    const auto [first, is_new] = seen.insert({{matrix_of(universe.snapshot()), now % phases}, now});
    if (!is_new) return Cycle{first->second, now - first->second, {}};
  }
  return std::nullopt;
}

using Numbers = std::vector<std::int64_t>;

TEST(PeriodsOfStates, TheStatesMustRepeatAndNotOnlyTheLiveCells) {
  const Rule counter(
      [](const Cell& cell) -> Rule::Next { return cell.state() == 0 ? 0 : cell.state() % 7 + 1; },
      8);
  // The second start has no state above 1, and so a single plane.
  for (const std::vector<int>& states : {std::vector{3, 0, 5}, std::vector{1, 1, 0}}) {
    const Pattern start = row_on_plane(states, counter);
    EXPECT_EQ(search(start), (Numbers{0, 7, 0, 0}));
    EXPECT_EQ(search(Pattern(start).set_topology({Boundary::dead, 70, 3})), (Numbers{0, 7, 0, 0}));
  }
}

TEST(PeriodsOfStates, BoardsAgreeWithTheDefinition) {
  std::mt19937_64 random(1);
  const std::vector<std::pair<Rule, std::uint64_t>> rules{{diagrams::brain(), 1},
                                                          {diagrams::lopsided(6), 1},
                                                          {diagrams::wide(), 1},
                                                          {diagrams::checkered(), 2}};
  int found = 0;
  for (std::size_t trial = 0; trial < 32; ++trial) {
    const auto& [rule, phases] = rules[trial % rules.size()];
    const Topology board(trial % 3 == 0 ? Boundary::dead : Boundary::torus, 1 + random() % 6,
                         1 + random() % 4);
    const Pattern start = diagrams::random_board(board, rule, random).set_generation(trial / 4);
    const Numbers expected = numbers_of(remembered_cycle(start, phases));
    found += expected.empty() ? 0 : 1;
    EXPECT_EQ(search(start), expected) << "trial " << trial;

    // With few fingerprints, the comparison of the cells has to tell generations apart.
    Universe universe(start);
    if (expected.empty() || expected[0] + expected[1] > 100) continue;
    EXPECT_EQ(
        numbers_of(detail::search_cycle(universe, {}, 2000, nullptr, {}, {.fingerprint_mask = 0})),
        expected);
  }
  EXPECT_GT(found, 20);
}

TEST(PeriodsOfStates, ABoardThatRestsForAGenerationIsNotStill) {
  const Rule every_other(
      [](const Cell& cell) -> Rule::Next { return cell.at(cell.generation_odd() ? -1 : 0, 0); }, 3);
  const Pattern start = row_on_plane({2, 1}, every_other);
  EXPECT_EQ(search(start), (Numbers{0, 2, 1, 0}));
  EXPECT_EQ(search(Pattern(start).set_topology({Boundary::torus, 5, 1})), (Numbers{0, 10, 0, 0}));
}

TEST(PeriodsOfStates, AMoveOntoCellsOfAnotherParityIsNoRepeat) {
  // A cell moves one place, unless that is an even one, and then it dies.
  for (const bool down : {false, true}) {
    const auto next = [down](const Cell& cell) -> Rule::Next {
      return (down ? cell.y_odd() : cell.x_odd()) ? cell.at(down ? 0 : -1, down ? -1 : 0) : 0;
    };
    EXPECT_EQ(search(row_on_plane({2}, Rule(next, 3))), (Numbers{2, 1, 0, 0}));
  }
}

TEST(PeriodsOfStates, AWideRuleMayGrowFasterThanACellAGeneration) {
  // A cell in state 1 stays, and throws one that ages as it flies 9 cells a generation. The width
  // passes what a rule of radius 1 could have reached between two measurements.
  constexpr unsigned kLast = 150;
  const auto next = [](const Cell& cell) -> Rule::Next {
    const unsigned own = cell.state();
    if (own != 0) return own <= kLast ? own % kLast + 1 : 0;
    const unsigned behind = cell.at(-9, 0);
    if (behind == 1) return kLast + 1;
    return behind > kLast && behind < 255 ? behind + 1 : 0;
  };
  const Pattern start = row_on_plane({1}, Rule(next, 256, Neighbourhood::von_neumann, 9));
  for (const std::uint64_t most : {150, 251, 404}) {
    EXPECT_EQ(search(start, most), (Numbers{0, kLast, 0, 0}));
  }
}

TEST(PeriodsOfStates, ChanceIsRefused) {
  Universe universe(Pattern::soup(8, 8, 0.5).set_rule(diagrams::forest()));
  EXPECT_TRUE(fails_with(ErrorKind::unsupported, "a rule with chance",
                         [&] { (void)step_until_periodic(universe, 10); }));
}

TEST(PeriodsOfStates, SoupsRepeatButHaveNoCensus) {
  const auto make = [rule = diagrams::brain()](std::uint64_t seed) {
    return Pattern::soup(7, 6, 0.3, seed).set_rule(rule).set_topology({Boundary::torus, 7, 6});
  };
  std::uint64_t handled = 0;
  const auto check = [&](const SoupEnd& end) {
    EXPECT_EQ(numbers_of(end.cycle), numbers_of(remembered_cycle(make(end.seed), 1)));
    ++handled;
  };
  // So many would be stepped as a group under a table.
  settle_soups(make, 0, 39, 2000, false, check, Options().set_threads(1));
  EXPECT_EQ(handled, 40U);
  EXPECT_TRUE(fails_with(ErrorKind::unsupported, "a census needs a two-state rule", [&] {
    settle_soups([&](std::uint64_t seed) { return make(seed).set_topology({}); }, 0, 1, 10, true,
                 check);
  }));
}

}  // namespace
}  // namespace tilelife::test
