// The parallel loops of noise, fixed cells and batches, for ThreadSanitizer to watch.

#include <gtest/gtest.h>

#include <cstdint>
#include <thread>
#include <vector>

#include "support/boards.hpp"
#include "support/perturbations.hpp"

namespace tilelife::test {
namespace {

TEST(Threads, NoiseAndFixedCellsOnBoardsAndArrays) {
  for (const char* const grid : {":T2100,1100", ":K400*,2000"}) {
    const Pattern start = soup_on(Topology(grid), 1);
    const std::uint64_t width = start.topology().width();
    const std::uint64_t height = start.topology().height();
    const Perturbation fixed = Perturbation().set_keep_dead(Pattern::soup(width, height, 0.1, 2));
    for (const Perturbation& given : {fixed, Perturbation(fixed).set_update_probability(0.9)}) {
      const Pattern expected = perturbed_future(start, given, 2, Options().set_threads(1));
      EXPECT_EQ(perturbed_future(start, given, 2, Options().set_threads(4)), expected);
      if (start.topology().boundary() != Boundary::torus) continue;
      std::vector<std::uint8_t> cells = matrix_of(start);
      Stepper stepper({}, Boundary::torus, Options().set_threads(4));
      stepper.set_perturbation(given);
      stepper.step_in_place(CellView(cells.data(), width, height), 2);
      EXPECT_TRUE(cells == matrix_of(expected));
    }
  }
}

TEST(Threads, SeveralGenerationsAPassWithFixedCells) {
  const Pattern start = soup_on(Topology(":T4200,4000"), 1);
  const Perturbation fixed = Perturbation().set_keep_dead(Pattern::soup(4200, 4000, 0.25, 2));
  EXPECT_EQ(perturbed_future(start, fixed, 3, Options().set_threads(4)).digest(),
            perturbed_future(start, fixed, 3, Options().set_threads(1)).digest());
}

TEST(Threads, DivideTheBoardsOfABatch) {
  constexpr std::size_t kBoards = 600;
  const auto future_on = [](unsigned threads) {
    std::vector<std::uint8_t> cells = matrix_of(Pattern::soup(32, 32 * kBoards, 0.4));
    const BatchView view{CellView(cells.data(), 32, 32), kBoards, 1024};
    const Options options = Options().set_threads(threads);
    for (const std::uint64_t generations : {1, 9}) {
      step_batch(view, view, generations, {}, Boundary::torus, options);
    }
    Batch batch(kBoards, {32, 32}, {}, Boundary::torus, options);
    batch.write(0, view);
    batch.set_perturbation(Perturbation().set_flip_probability(0.01));
    const std::vector<std::uint64_t> last = batch.record(2, 2);
    const std::jthread other([&] { EXPECT_EQ(batch.populations().back(), last.back()); });
    batch.read(0, view);
    return cells;
  };
  EXPECT_TRUE(future_on(4) == future_on(1));
}

}  // namespace
}  // namespace tilelife::test
