// Callers' arrays and blocks under noise and fixed cells, against the reference on the whole board.

#include <gtest/gtest.h>

#include <cstdint>
#include <random>
#include <vector>

#include "base/integers.hpp"
#include "support/boards.hpp"
#include "support/errors.hpp"
#include "support/perturbations.hpp"

namespace tilelife::test {
namespace {

TEST(PerturbedArray, AStepperCountsTheGenerations) {
  std::mt19937_64 random(1);
  const std::vector engines{Engine::automatic, Engine::automatic, Engine::bytes, Engine::reference};
  for (std::size_t trial = 0; trial < 24; ++trial) {
    const Size size{1 + random() % (trial % 3 == 0 ? 700 : 70), 1 + random() % 20};
    const Boundary boundary = random() % 2 == 0 ? Boundary::dead : Boundary::torus;
    const Rule rule = random() % 2 == 0 ? Rule() : random_map(trial);
    Pattern expected = soup_on({boundary, size.width, size.height}, trial, rule).set_generation(3);
    std::vector<int> cells(size.width * size.height);
    const auto column = static_cast<std::ptrdiff_t>(size.height * sizeof(int));
    const CellView view =
        random() % 2 == 0 ? CellView(cells.data(), size.width, size.height)
                          : CellView(cells.data(), size.width, size.height, column, sizeof(int));
    expected.read({}, view);
    Stepper stepper(rule, boundary, Options().set_engine(engines[trial % engines.size()]));
    stepper.set_generation(3);
    for (const std::uint64_t generations : {0, 2, 1}) {
      const Perturbation perturbation = any_perturbation(random, size);
      stepper.set_perturbation(perturbation);
      stepper.step_in_place(view, generations);
      expected = perturbed_future(expected, perturbation, generations);
      ASSERT_EQ(matrix_of(Pattern(view)), matrix_of(expected)) << trial;
    }
    EXPECT_EQ(stepper.generation(), 6U);
  }
}

TEST(PerturbedArray, ABlockAnywhereOnATorusMatchesTheWholeBoard) {
  std::mt19937_64 random(2);
  for (std::size_t trial = 0; trial < 40; ++trial) {
    // The widest passes the buffer in which cells are brought into line with the random words.
    const Size board{trial == 0 ? 33'000 : 1 + random() % 150,
                     1 + random() % (trial == 0 ? 2 : 20)};
    const Size own{trial == 0 ? board.width : 1 + random() % board.width,
                   1 + random() % board.height};
    const Point origin{static_cast<std::int64_t>(random() % (board.width - own.width + 1)),
                       static_cast<std::int64_t>(random() % (board.height - own.height + 1))};
    const std::size_t depth = 1 + random() % 3;
    const Pattern start = soup_on({Boundary::torus, board.width, board.height}, trial);
    const Perturbation perturbation =
        trial == 0 ? Perturbation().set_flip_probability(0.3) : any_perturbation(random, board);

    const std::size_t width = own.width + 2 * depth;
    const std::size_t height = own.height + 2 * depth;
    const auto block_of = [&](const Pattern& whole) {
      const std::vector<std::uint8_t> all = matrix_of(whole);
      const auto wrapped = [&](std::int64_t first, std::size_t i, std::uint64_t side) {
        return static_cast<std::size_t>(detail::floor_mod(
            first + static_cast<std::int64_t>(i - depth), static_cast<std::int64_t>(side)));
      };
      std::vector<std::uint8_t> block(width * height);
      for (std::size_t i = 0; i < block.size(); ++i) {
        block[i] = all[wrapped(origin.y, i / width, board.height) * board.width +
                       wrapped(origin.x, i % width, board.width)];
      }
      return block;
    };
    const std::vector<std::uint8_t> in = block_of(start);
    const std::vector<std::uint8_t> expected =
        block_of(perturbed_future(start, perturbation, depth));
    std::vector<std::uint8_t> out = expected;
    Pattern::soup(own.width, own.height, 0.5)
        .read({}, CellView(&out[depth * width + depth], own.width, own.height, 1,
                           static_cast<std::ptrdiff_t>(width)));

    Stepper stepper;
    stepper.set_perturbation(perturbation);
    stepper.set_position(origin, board);
    for (const Region region :
         trial % 2 == 0 ? std::vector{Region::all} : std::vector{Region::interior, Region::rim}) {
      stepper.step(ConstCellView(in.data(), width, height), CellView(out.data(), width, height),
                   depth, Ghosts(depth), region);
    }
    ASSERT_EQ(out, expected) << trial;
    EXPECT_EQ(stepper.generation(), depth);
  }
}

TEST(PerturbedArray, ABlockNeedsAPositionOnTheBoard) {
  std::vector<std::uint8_t> cells(36);
  const CellView block(cells.data(), 6, 6);
  Stepper stepper;
  stepper.set_perturbation(Perturbation().set_flip_probability(1));
  const auto step_block = [&] { stepper.step(block, block, 1, Ghosts(1)); };
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "give its position", step_block));
  stepper.set_position({7, 0}, {10, 10});
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "4x4 cells at (7, 0) are not within", step_block));
  EXPECT_EQ(cells, std::vector<std::uint8_t>(36));
}

}  // namespace
}  // namespace tilelife::test
