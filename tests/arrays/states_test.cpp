// Callers' arrays and batches under rules that are not tables, against the reference engine.

#include <gtest/gtest.h>

#include <algorithm>

#include "base/integers.hpp"
#include "support/boards.hpp"
#include "support/diagram_rules.hpp"
#include "support/errors.hpp"
#include "support/perturbations.hpp"

namespace tilelife::test {
namespace {

using States = std::vector<std::uint8_t>;

Topology any_board(std::mt19937_64& random, std::uint64_t widest = 140,
                   std::uint64_t tallest = 25) {
  return {random() % 2 == 0 ? Boundary::dead : Boundary::torus, 1 + random() % widest,
          1 + random() % tallest};
}

Size size_of_board(const Topology& board) { return {board.width(), board.height()}; }

template <class T>
CellView rows_in(std::vector<T>& cells, const Topology& board) {
  return {cells.data(), board.width(), board.height()};
}

BatchView boards_in(States& cells, const Topology& board) {
  const std::size_t area = board.width() * board.height();
  return {rows_in(cells, board), cells.size() / area, static_cast<std::ptrdiff_t>(area)};
}

/// The future of each of the boards, under `perturbation(i)`.
template <class PerturbationOf>
States futures_of(States cells, const Topology& board, const Rule& rule, std::uint64_t generations,
                  const PerturbationOf& perturbation, std::uint64_t first_generation = 0) {
  const std::size_t area = board.width() * board.height();
  for (std::size_t i = 0; i < cells.size() / area; ++i) {
    const CellView own(&cells[i * area], board.width(), board.height());
    const Pattern start = Pattern(own, rule).set_topology(board).set_generation(first_generation);
    perturbed_future(start, perturbation(i), generations).read({}, own);
  }
  return cells;
}

Perturbation with_default_seed(std::size_t board) {
  return Perturbation().set_noise_seed(seed_of_board(0, board));
}

States contents_of(const Batch& batch, const Topology& board) {
  States cells(batch.count() * board.width() * board.height(), 255);
  batch.read(0, boards_in(cells, board));
  return cells;
}

TEST(ArraysOfStates, EveryFormMatchesTheReference) {
  std::mt19937_64 random(1);
  for (const Rule& rule : diagrams::all()) {
    for (int trial = 0; trial < 3 && !rule.has_chance(); ++trial) {
      const Topology board = any_board(random, trial == 0 ? 9 : 140);
      const Pattern start = diagrams::random_board(board, rule, random);
      const std::uint64_t generations = rule == diagrams::checkered() ? 2
                                        : trial == 0                  ? 1
                                                                      : random() % 5;
      SCOPED_TRACE(rule.name() + to_string(board));
      const States expected = matrix_of(reference_future(start, generations));

      States bytes = matrix_of(start);
      std::vector<double> doubles(bytes.size(), 99);
      step(rows_in(bytes, board), rows_in(doubles, board), generations, rule, board.boundary());
      EXPECT_TRUE(std::ranges::equal(doubles, expected));
      step_in_place(rows_in(bytes, board), generations, rule, board.boundary());
      EXPECT_EQ(bytes, expected);

      std::vector<std::int16_t> shorts(bytes.size());
      const CellView columns(shorts.data(), board.width(), board.height(),
                             static_cast<std::ptrdiff_t>(2 * board.height()), 2);
      start.read({}, columns);
      step_in_place(columns, generations, rule, board.boundary());
      EXPECT_EQ(matrix_of(Pattern(columns, rule)), expected);

      std::vector rows(board.height(), std::vector<int>(board.width()));
      for (std::int64_t y = 0; std::vector<int> & row : rows) {
        start.read({0, y++}, CellView(row.data(), row.size(), 1));
      }
      step_in_place(rows, generations, rule, board.boundary());
      States joined;
      for (const std::vector<int>& row : rows) joined.insert(joined.end(), row.begin(), row.end());
      EXPECT_EQ(joined, expected);
    }
  }
}

TEST(ArraysOfStates, AStepperCountsGenerationsAndTakesSeedsFieldsAndMasks) {
  std::mt19937_64 random(2);
  for (const Rule& rule : diagrams::all()) {
    for (const Engine engine : {Engine::automatic, Engine::bytes}) {
      const Topology board = any_board(random);
      const Perturbation perturbation =
          diagrams::random_perturbation(size_of_board(board), rule, random);
      const Pattern start = diagrams::random_board(board, rule, random).set_generation(5);
      Stepper stepper(rule, board.boundary(), Options().set_engine(engine));
      stepper.set_perturbation(perturbation);
      stepper.set_generation(5);
      States cells = matrix_of(start);
      for (const std::uint64_t generations : {1, 1, 3}) {
        stepper.step_in_place(rows_in(cells, board), generations);
      }
      EXPECT_EQ(cells, matrix_of(perturbed_future(start, perturbation, 5))) << rule.name();
    }
  }
}

/// The cells of a torus in `box`, which may pass its edges.
States cut_from(const Pattern& torus, const Box& box) {
  const States all = matrix_of(torus);
  const auto width = static_cast<std::int64_t>(torus.topology().width());
  States block;
  for (std::int64_t y = box.y; std::cmp_less(y - box.y, box.height); ++y) {
    for (std::int64_t x = box.x; std::cmp_less(x - box.x, box.width); ++x) {
      block.push_back(
          all[detail::floor_mod(y, std::ssize(all) / width) * width + detail::floor_mod(x, width)]);
    }
  }
  return block;
}

TEST(ArraysOfStates, ABlockAnywhereOnATorusMatchesTheWholeBoard) {
  std::mt19937_64 random(3);
  for (std::size_t trial = 0; trial < 6 * diagrams::all().size(); ++trial) {
    const Rule& rule = diagrams::all()[trial / 6];
    const Topology board(Boundary::torus, 1 + random() % 90, 1 + random() % 30);
    const Size own{1 + random() % board.width(), 1 + random() % board.height()};
    // Every other block touches the corner where both edges wrap.
    const Point origin{
        static_cast<std::int64_t>(trial % 2 * random() % (board.width() - own.width + 1)),
        static_cast<std::int64_t>(trial % 2 * random() % (board.height() - own.height + 1))};
    const std::uint64_t generations = 1 + random() % 3;
    const std::size_t depth = generations * rule.radius();
    const auto margin = static_cast<std::int64_t>(depth);
    const Box box{origin.x - margin, origin.y - margin, own.width + 2 * depth,
                  own.height + 2 * depth};
    const Pattern start = diagrams::random_board(board, rule, random);
    const Perturbation perturbation =
        diagrams::random_perturbation(size_of_board(board), rule, random);

    const States in = cut_from(start, box);
    const States expected = cut_from(perturbed_future(start, perturbation, generations), box);
    States out = expected;
    for (std::size_t y = depth; y < depth + own.height; ++y) {
      std::fill_n(&out[y * box.width + depth], own.width, 255);
    }
    Stepper stepper(rule);
    stepper.set_perturbation(perturbation);
    stepper.set_position(origin, size_of_board(board));
    for (const Region region :
         trial % 3 == 0 ? std::vector{Region::all} : std::vector{Region::interior, Region::rim}) {
      stepper.step(ConstCellView(in.data(), box.width, box.height),
                   CellView(out.data(), box.width, box.height), generations, Ghosts(depth), region);
    }
    EXPECT_EQ(out, expected) << trial;
  }
}

TEST(ArraysOfStates, GhostCellsThatAreNotReadNeedNoStatesAndNoPosition) {
  std::mt19937_64 random(4);
  const Topology board(Boundary::dead, 11, 7);
  const Pattern start = diagrams::random_board(board, diagrams::wide(), random);
  const Ghosts walls = Ghosts(2)
                           .set_wall(Side::left)
                           .set_wall(Side::right)
                           .set_wall(Side::top)
                           .set_wall(Side::bottom);
  for (const Engine engine : {Engine::automatic, Engine::bytes}) {
    States cells(std::size_t{15} * 11, 77);
    const CellView block(cells.data(), 15, 11);
    const CellView own(&cells[2 * 15 + 2], 11, 7, 1, 15);
    start.read({}, own);
    Stepper stepper(start.rule(), Boundary::dead, Options().set_engine(engine));
    EXPECT_TRUE(fails_with(ErrorKind::bad_input, "a step of 2 needs 2 times as many",
                           [&] { stepper.step(block, block, 2, walls); }));
    stepper.step(block, block, 1, walls);
    EXPECT_TRUE(same_cells(reference_future(start, 1), Pattern(own, start.rule())));
  }
}

TEST(ArraysOfStates, RefusedArraysAreUntouched) {
  const States before{1, 1, 0, 0, 2, 0, 0, 3, 0};
  States cells = before;
  const CellView view(cells.data(), 3, 3);
  std::vector<std::vector<int>> rows{{0, 1}, {-1, 0}};
  std::uint64_t words[3]{};
  const auto refuses = [&](std::string_view cause, const std::function<void()>& action) {
    EXPECT_TRUE(fails_with(ErrorKind::bad_input, cause, action));
    EXPECT_EQ(cells, before);
  };
  refuses("(1, 2) has the value 3", [&] { step_in_place(view, 1, diagrams::brain()); });
  refuses("(0, 1) has the value -1", [&] { step_in_place(rows, 1, diagrams::brain()); });
  refuses("on board 2, the cell (1, 0)", [&] {
    const BatchView boards{{cells.data(), 3, 1}, 3, 3};
    step_batch(boards, boards, 1, diagrams::brain());
  });
  refuses("bits cannot hold",
          [&] { step(view, CellView::bits(words, 3, 3), 2, diagrams::checkered()); });
  refuses("the same random numbers", [&] { step_in_place(view, 2, diagrams::tangled()); });
  refuses("the same random numbers", [&] { step_in_place(rows, 2, diagrams::tangled()); });
  refuses("from an even generation", [&] { step(view, view, 1, diagrams::checkered()); });
  refuses("from an even generation", [&] {
    step_batch({view, 1, 0}, {view, 1, 0}, 3, diagrams::checkered());
  });
  refuses("is missing",
          [&] { Stepper(diagrams::forest(true)).step_in_place(CellView(cells.data(), 3, 2)); });
  refuses("give its position",
          [&] { Stepper(diagrams::checkered()).step(view, view, 1, Ghosts(1)); });
}

TEST(BatchesOfStates, StepBatchAndBatchMatchTheReference) {
  std::mt19937_64 random(5);
  for (const Rule& rule : diagrams::all()) {
    for (const std::size_t count : {1, 7, 70}) {
      if (!rule.fields().empty()) continue;
      const Topology board = any_board(random, count == 70 ? 9 : 70, 12);
      SCOPED_TRACE(rule.name() + to_string(board));
      States cells = diagrams::random_states(count * board.width() * board.height(), rule, random);
      const std::uint64_t generations = rule == diagrams::checkered() ? 2 : count == 7 ? 1 : 3;
      const States expected = futures_of(cells, board, rule, generations, with_default_seed);

      Batch batch(count, size_of_board(board), rule, board.boundary());
      batch.write(0, boards_in(cells, board));
      batch.step(generations);
      EXPECT_EQ(contents_of(batch.copy(), board), expected);
      if (rule.has_chance()) continue;

      States singly(cells.size());
      step_batch(boards_in(cells, board), boards_in(singly, board), generations, rule,
                 board.boundary(), Options().set_engine(Engine::reference));
      EXPECT_EQ(singly, expected);
      step_batch(boards_in(cells, board), boards_in(cells, board), generations, rule,
                 board.boundary());
      EXPECT_EQ(cells, expected);
    }
  }
}

TEST(BatchesOfStates, EachBoardHasItsOwnFieldsSeedAndMeasures) {
  constexpr std::size_t kCount = 11;
  std::mt19937_64 random(6);
  for (const Rule& rule : diagrams::all()) {
    const Topology board = any_board(random, 40, 12);
    const std::size_t area = board.width() * board.height();
    States cells = diagrams::random_states(kCount * area, rule, random);
    std::vector<Perturbation> each;
    std::vector<std::uint64_t> seeds;
    while (each.size() < kCount) {
      each.push_back(diagrams::random_perturbation(size_of_board(board), rule, random));
      seeds.push_back(each.back().noise_seed());
    }
    Batch batch(kCount, size_of_board(board), rule, board.boundary());
    batch.write(0, boards_in(cells, board));
    batch.set_perturbations(each, seeds);
    batch.set_generation(7);
    batch.step(4);
    const States expected = futures_of(
        cells, board, rule, 4, [&](std::size_t i) { return each[i]; }, 7);
    EXPECT_EQ(contents_of(batch, board), expected) << rule.name();

    std::vector<std::uint64_t> counts(kCount * rule.states());
    std::vector<std::uint64_t> live(kCount);
    std::vector<std::uint64_t> changed(kCount);
    for (std::size_t i = 0; i < expected.size(); ++i) {
      ++counts[i / area * rule.states() + expected[i]];
      live[i / area] += expected[i] != 0 ? 1 : 0;
      changed[i / area] += expected[i] != cells[i] ? 1 : 0;
    }
    EXPECT_EQ(batch.state_counts(), counts);
    EXPECT_EQ(batch.populations(), live);
    EXPECT_EQ(batch.distance(boards_in(cells, board)), changed);
  }
}

TEST(BatchesOfStates, TheRuleCanChangeTheNumberOfStates) {
  std::mt19937_64 random(7);
  const Topology board(Boundary::torus, 13, 9);
  States cells = diagrams::random_states(std::size_t{5} * 13 * 9, Rule(), random);
  Batch batch(5, {13, 9}, {}, Boundary::torus);
  batch.write(0, boards_in(cells, board));
  for (const Rule& rule : {diagrams::voter(), diagrams::brain(), diagrams::forest(),
                           diagrams::lopsided(17), Rule("B1357/S1357"), diagrams::checkered()}) {
    batch.set_rules(std::vector(5, rule));
    if (rule.is_table()) std::ranges::replace_if(cells, std::identity(), 1);
    cells = futures_of(cells, board, rule, 3, with_default_seed, batch.generation());
    batch.step(3);
    EXPECT_EQ(contents_of(batch, board), cells) << rule.name();
    EXPECT_GE(std::ranges::max(cells), std::min(rule.states() - 1, 2U));
  }

  const std::int64_t zero = 0;
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "board 0 has cells in state 3",
                         [&] { batch.set_rules(std::vector(5, diagrams::brain())); }));
  EXPECT_TRUE(fails_with(ErrorKind::unsupported, "board 1 has /2/3", [&] {
    batch.set_rules({Rule(), diagrams::brain(), Rule(), Rule(), Rule()});
  }));
  EXPECT_TRUE(fails_with(ErrorKind::unsupported, "flipping needs",
                         [&] { batch.flip(&zero, &zero, &zero, 1); }));
  States junk(cells.size(), 5);
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "has the value 5",
                         [&] { batch.write(0, boards_in(junk, board)); }));
  EXPECT_EQ(batch.rule(0), diagrams::checkered());
  EXPECT_EQ(contents_of(batch, board), cells);
}

}  // namespace
}  // namespace tilelife::test
