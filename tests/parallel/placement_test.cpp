// Where threads and their rows go, on machines that hwloc makes up.

#include "parallel/placement.hpp"

#include <gtest/gtest.h>

#include <numeric>

#include "engine/packed/stepping/node_rows.hpp"

namespace tilelife::test {
namespace {

using detail::Hardware;
using Numbers = std::vector<unsigned>;

Numbers first_numbers(unsigned count) {
  Numbers numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

Numbers placed(const Hardware& machine, const Numbers& allowed, unsigned threads, Placement order) {
  Numbers numbers;
  for (const auto& processor : detail::place_threads(machine, allowed, threads, order)) {
    numbers.push_back(processor.number);
  }
  return numbers;
}

TEST(Placement, CoresComeBeforeTheirSiblingsHoweverTheyAreNumbered) {
  const Hardware adjacent("pack:2 [numa] core:3 pu:2");
  if (adjacent.cores() == 0) GTEST_SKIP() << "the library was built without hwloc";
  EXPECT_EQ((Numbers{adjacent.sockets(), adjacent.nodes(), adjacent.cores()}), (Numbers{2, 2, 6}));
  const Numbers all = first_numbers(12);
  EXPECT_EQ(placed(adjacent, all, 4, Placement::compact), (Numbers{0, 2, 4, 6}));
  EXPECT_EQ(placed(adjacent, all, 4, Placement::spread), (Numbers{0, 2, 6, 8}));
  EXPECT_EQ(placed(adjacent, all, 8, Placement::compact), (Numbers{0, 1, 2, 3, 4, 6, 8, 10}));
  EXPECT_EQ(placed(adjacent, all, 8, Placement::spread), (Numbers{0, 1, 2, 4, 6, 7, 8, 10}));
  EXPECT_EQ(placed(adjacent, {1, 8, 9}, 2, Placement::compact), (Numbers{1, 8}));
  EXPECT_EQ(placed(adjacent, {1, 8}, 3, Placement::spread), (Numbers{1, 1, 8}));

  const Hardware interleaved("pack:2 [numa] core:2 pu:2(indexes=0,4,2,6,1,5,3,7)");
  EXPECT_EQ(placed(interleaved, all, 2, Placement::compact), (Numbers{0, 2}));
  EXPECT_EQ(placed(interleaved, all, 4, Placement::spread), (Numbers{0, 2, 1, 3}));
}

TEST(Placement, AnUnknownMachineIsFilledInTheOrderOfItsNumbers) {
  EXPECT_EQ(placed(Hardware("nonsense"), {3, 5, 9}, 2, Placement::spread), (Numbers{3, 5}));
}

TEST(Placement, EachNodeHasWholeRowsAndEveryTaskLiesInThoseOfItsThread) {
  const Hardware machine("pack:2 group:2 [numa] core:12 pu:2");
  if (machine.cores() == 0) GTEST_SKIP() << "the library was built without hwloc";
  for (const Placement order : {Placement::compact, Placement::spread}) {
    for (const unsigned count : {16, 30, 48, 96}) {
      const auto threads = detail::place_threads(machine, first_numbers(96), count, order);
      const detail::Band all{0, 65535};
      std::int64_t covered = 0;
      detail::for_each_node(all, count, threads, [&](detail::Band rows, unsigned node) {
        EXPECT_EQ(rows.top, covered);
        covered = rows.bottom;
        for (unsigned task = 0; task < count; ++task) {
          const detail::Band tile = all.part(task, count);
          EXPECT_EQ(rows.top <= tile.top && tile.bottom <= rows.bottom, threads[task].node == node);
        }
      });
      const bool spans_nodes = threads.front().node != threads.back().node;
      EXPECT_EQ(covered, spans_nodes ? all.bottom : 0) << count << " threads, " << to_string(order);
    }
  }
}

}  // namespace
}  // namespace tilelife::test
