// The parallel loops between short steps, for ThreadSanitizer to watch.

#include <gtest/gtest.h>

#include <thread>

#include "support/boards.hpp"

namespace tilelife::test {
namespace {

TEST(Threads, ATimeLoopWhileOthersUseItsConstMembersAndItsCopies) {
  constexpr std::size_t kWidth = 2100;
  constexpr std::size_t kHeight = 2003;
  const Pattern start = soup_on({Boundary::torus, kWidth, kHeight}, 1);
  const Options alone = Options().set_engine(Engine::packed).set_threads(1);
  const Pattern expected = future(start, 5, without_shortcuts(alone));

  Universe life(start, Options(alone).set_threads(4));
  std::vector<std::uint8_t> cells(kWidth * kHeight);
  const CellView view(cells.data(), kWidth, kHeight);
  std::vector<std::uint64_t> population(5);
  life.record(4, 1, {population.size(), population.data()});
  EXPECT_GT(life.threads(), 1U);
  life.read({}, view);
  life.write({}, view);
  {
    Universe copy = life.copy();
    const std::jthread other([&] { copy.step(); });
    life.step();
  }
  std::vector<int> blocks(std::size_t{21} * 21);
  const std::jthread other([&] {
    life.count_blocks({}, 100, CellView(blocks.data(), 21, 21));
    EXPECT_EQ(life.population(), expected.population());
  });
  life.count_neighbours({}, CellView(cells.data(), kWidth, 200));
  Universe copy = life.copy();
  copy.combine(Operation::bit_xor, life);
  EXPECT_EQ(copy.distance(life), life.population());
  EXPECT_EQ(life.digest(), expected.digest());
}

TEST(Threads, AccumulateFlipsIntoAColumnMajorArray) {
  constexpr std::size_t kSide = 2050;
  const Pattern start = soup_on({Boundary::torus, kSide, kSide}, 1);
  Universe life(start, Options().set_engine(Engine::packed).set_threads(4));
  std::vector<std::uint8_t> flips(kSide * kSide);
  const CellView view(flips.data(), kSide, kSide, kSide, 1);
  life.accumulate(1, std::nullopt, view);
  Universe changes(start, Options().set_engine(Engine::packed).set_threads(1));
  changes.combine(Operation::bit_xor, life);
  EXPECT_GT(changes.population(), 0U);
  EXPECT_EQ(changes.distance(Pattern(view)), 0U);
}

TEST(Threads, TilesOfABitArrayThatShareBytes) {
  const Pattern start = soup_on(Topology(":P2100,40"), 1);
  std::vector<std::uint64_t> words(std::size_t{33} * 40);
  const CellView view = CellView::bits(words.data(), 2100, 40);
  start.read({}, view);
  Stepper({}, Boundary::dead, Options().set_threads(4).set_tile_size(512, 0))
      .step(view, view, 1, Ghosts(4));
  const Pattern expected = reference_future(start, 1);
  std::vector<std::uint8_t> own(std::size_t{2092} * 32);
  std::vector<std::uint8_t> right = own;
  Pattern(view).read({4, 4}, CellView(own.data(), 2092, 32));
  expected.read({4, 4}, CellView(right.data(), 2092, 32));
  EXPECT_EQ(own, right);
}

}  // namespace
}  // namespace tilelife::test
