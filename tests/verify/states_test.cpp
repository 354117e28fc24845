// Verifying kernels and engines under rules that are not tables.

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>

#include "support/boards.hpp"
#include "support/diagram_rules.hpp"
#include "support/errors.hpp"
#include "verify/engines/engines.hpp"

namespace tilelife::test {
namespace {

using diagrams::Cell;

VerifyOptions briefly(const Rule& rule) {
  return VerifyOptions().set_rule(rule).set_max_size(70, 40).set_max_generations(3).set_threads(
      {1});
}

testing::AssertionResult reports(Fault fault, std::string_view words, const Verdict& verdict) {
  return testing::AssertionResult(verdict.fault() == fault &&
                                  verdict.report().find(words) != std::string::npos)
         << verdict;
}

/// Brian's Brain as a user would write it. `from` may be `out`.
void step_brain(const std::uint8_t* from, std::uint8_t* out, std::int64_t width,
                std::int64_t height) {
  for (std::int64_t i = 0; i < width * height; ++i) {
    int firing = 0;
    for (int near = 0; near < 9; ++near) {
      const std::int64_t x = i % width + near % 3 - 1;
      const std::int64_t y = i / width + near / 3 - 1;
      if (x >= 0 && x < width && y >= 0 && y < height && from[y * width + x] == 1) ++firing;
    }
    out[i] = from[i] == 1 ? 2 : from[i] == 0 && firing == 2 ? 1 : 0;
  }
}

/// `spoil(out, cells)` follows each generation.
Verdict verify_brain(const std::function<void(std::uint8_t*, std::size_t)>& spoil,
                     const VerifyOptions& options = briefly(diagrams::brain())) {
  const auto kernel = [&](ConstCellView in, CellView out) {
    auto* const cells = static_cast<std::uint8_t*>(out.data());
    step_brain(static_cast<const std::uint8_t*>(in.data()), cells,
               static_cast<std::int64_t>(in.width()), static_cast<std::int64_t>(in.height()));
    spoil(cells, in.width() * in.height());
  };
  return verify(kernel, options);
}

/// A kernel that computes this rule.
auto kernel_for(const Rule& rule) {
  return [rule](ConstCellView in, CellView out, std::uint64_t generations) {
    future(Pattern(in, rule), generations, Options().set_engine(Engine::bytes).set_threads(1))
        .read({}, out);
  };
}

TEST(VerifyStates, ACorrectKernelPassesHereAndInAnotherProcess) {
  for (const bool isolated : {false, true}) {
    const auto options = briefly(diagrams::brain()).set_isolated(isolated);
    EXPECT_TRUE(verify_brain([](std::uint8_t*, std::size_t) {}, options));
  }
  for (const Rule& rule : {diagrams::checkered(), diagrams::wide(), diagrams::lopsided(17)}) {
    EXPECT_TRUE(verify(kernel_for(rule), briefly(rule).set_max_size(20, 12)));
  }
}

TEST(VerifyStates, AWrongStateOfALiveCellIsExplainedInStates) {
  const Verdict verdict = verify_brain(
      [](std::uint8_t* out, std::size_t cells) { std::replace(out, out + cells, 2, 1); });
  EXPECT_TRUE(reports(Fault::wrong_cell,
                      "should be in state 2, but is in state 1.\nA generation earlier it was in "
                      "state 1, with every neighbour in state 0",
                      verdict));
  EXPECT_EQ(verdict.expected(), 2U);
  EXPECT_EQ(verdict.actual(), 1U);
  EXPECT_EQ(matrix_of(verdict.board()), std::vector<std::uint8_t>{1});
  EXPECT_TRUE(reports(Fault::wrong_cell, "[1]     (2)        (1)", verdict));
}

TEST(VerifyStates, AValueThatIsNoStateIsNotTakenForALiveCell) {
  const Verdict verdict = verify_brain(
      [](std::uint8_t* out, std::size_t cells) { std::replace(out, out + cells, 1, 7); });
  EXPECT_TRUE(reports(Fault::wrong_cell, "but is 7, which is no state", verdict));
  EXPECT_TRUE(reports(Fault::wrong_cell, "with 2 neighbours in state 1", verdict));
}

TEST(VerifyStates, UnwrittenCellsShowEvenAmongManyStates) {
  const Verdict verdict = verify([](ConstCellView, CellView) {}, briefly(diagrams::lopsided(200)));
  EXPECT_TRUE(reports(Fault::unwritten_cell, "was never written", verdict));
}

TEST(VerifyStates, WellKnownMistakesAreNamed) {
  const auto in_place = [](ConstCellView in, CellView out) {
    auto* const cells = static_cast<std::uint8_t*>(out.data());
    std::copy_n(static_cast<const std::uint8_t*>(in.data()), in.width() * in.height(), cells);
    step_brain(cells, cells, static_cast<std::int64_t>(in.width()),
               static_cast<std::int64_t>(in.height()));
  };
  const VerifyOptions options = briefly(diagrams::brain());
  EXPECT_EQ(verify(in_place, options).mistake(), Mistake::in_place);
  EXPECT_EQ(
      verify(kernel_for(diagrams::brain()), VerifyOptions(options).set_boundary(Boundary::torus))
          .mistake(),
      Mistake::dead_edges);
}

TEST(VerifyStates, ACaseThatNoSoupWouldMeetIsTried) {
  const auto rule_giving = [](unsigned rare) {
    const auto next = [rare](const Cell& cell) -> Rule::Next {
      return cell.state() == 9 && cell.at(1, 0) == 4 && cell.count(17) == 6 ? rare : 0;
    };
    return Rule(next, 30);
  };
  const Verdict verdict = verify(kernel_for(rule_giving(12)), briefly(rule_giving(11)));
  EXPECT_TRUE(reports(Fault::wrong_cell, "1 neighbour in state 4, 6 in state 17", verdict));
  EXPECT_EQ(verdict.board().population(), 8U);
}

TEST(VerifyStates, ASoupThatIsAddedGetsEveryState) {
  std::vector<Count> counts;
  const Rule rule = diagrams::lopsided(6);
  const auto spy = [&](ConstCellView in, CellView out, std::uint64_t generations) {
    counts = Pattern(in, rule).state_counts();
    kernel_for(rule)(in, out, generations);
  };
  EXPECT_TRUE(verify(spy, VerifyOptions().set_rule(rule).add_board(Pattern::soup(200, 100, 0.5))));
  ASSERT_EQ(counts.size(), 6U);
  for (std::size_t state = 1; state < 6; ++state) {  // The standard deviation is 42.
    EXPECT_GT(counts[state], 1800U);
    EXPECT_LT(counts[state], 2200U);
  }
}

TEST(VerifyStates, WhatCannotBeComparedIsRefused) {
  const auto once = [](ConstCellView, CellView) {};
  const BitKernel bits = [](auto&&...) {};
  EXPECT_TRUE(fails_with(ErrorKind::unsupported, "a rule with chance",
                         [&] { (void)verify(once, briefly(diagrams::forest())); }));
  EXPECT_TRUE(fails_with(ErrorKind::unsupported, "must take a number of generations",
                         [&] { (void)verify(once, briefly(diagrams::checkered())); }));
  EXPECT_TRUE(fails_with(ErrorKind::unsupported, "cannot hold the rule's 3 states",
                         [&] { (void)verify(bits, briefly(diagrams::brain())); }));
  EXPECT_TRUE(fails_with(ErrorKind::unsupported, "the hashlife engine runs only", [&] {
    (void)verify_engines(briefly(diagrams::brain()), Options().set_engine(Engine::hashlife));
  }));
}

TEST(VerifyStates, AProgramReadsAndPrintsStates) {
  const Rule next_state([](const Cell& cell) -> Rule::Next { return (cell.state() + 1) % 3; }, 3);
  const auto options = VerifyOptions().set_rule(next_state).add_board(Pattern::soup(9, 5, 0.7));
  EXPECT_TRUE(verify_program({"echo starting; tr 012 120"}, options));
  EXPECT_TRUE(reports(Fault::wrong_cell, "should be in state 2, but is in state 1",
                      verify_program({"tr 012 110"}, options)));
}

TEST(VerifyStates, TheEnginesAreCheckedUnderChanceAndFields) {
  const VerifyOptions options = briefly(diagrams::forest(true)).set_boundary(Boundary::torus);
  const Options fixed = Options().set_threads(1).set_isa(available_isas().back());
  EXPECT_TRUE(verify_engines(options, fixed));

  namespace verifier = detail::verifier;
  const auto broken = [](const verifier::Trial& trial, const Options& engine) {
    verifier::Grid cells = verifier::advance(trial, engine, nullptr);
    if (trial.world.rule.has_chance()) std::ranges::replace(cells.cells, 2, 1);
    return cells;
  };
  const auto small = VerifyOptions().add_size(6, 5).set_boundary(Boundary::dead);
  EXPECT_TRUE(reports(Fault::wrong_cell, "should be in state 2, but is in state 1",
                      verifier::check_engines(verifier::Settings::of(small), fixed, broken)));
}

TEST(VerifyStates, ARunIsComparedStateForState) {
  std::mt19937_64 random(3);
  const Rule rule = diagrams::forest(true);
  Universe universe(diagrams::random_board({Boundary::torus, 67, 21}, rule, random)
                        .set_perturbation(diagrams::random_perturbation({67, 21}, rule, random)));
  EXPECT_TRUE(verify_run(universe, 20));

  const Rule still([](const Cell& cell) -> Rule::Next { return cell.state(); }, 3);
  Universe spoilt(Pattern(std::vector<Point>{{4, 2}}).set_rule(still));
  const Verdict verdict = verify_run(spoilt, 5, nullptr, [&](std::uint64_t) {
    spoilt.set({4, 2}, 2);
  });
  EXPECT_EQ(verdict.cell(), (Point{4, 2}));
  EXPECT_EQ(verdict.actual(), 2U);
}

}  // namespace
}  // namespace tilelife::test
