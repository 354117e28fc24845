// How the packed engine divides boards, including those too large to step in a test.

#include "engine/packed/planner.hpp"

#include <gtest/gtest.h>

#include <random>

namespace tilelife::test {
namespace {

using detail::Rect;
using detail::Tile;
using detail::Tiling;

Tiling plan(std::int64_t width, std::int64_t height, unsigned threads, bool in_place = false,
            bool torus = true) {
  return detail::plan_tiling({.board = {0, 0, width, height},
                              .edges = detail::Edges::of_torus_if(torus),
                              .in_place = in_place,
                              .threads = threads,
                              .generations = detail::kLongRun},
                             {});
}

TEST(Planner, TinyBoardsStayOffTheScheduler) {
  for (const std::int64_t side : {1, 64, 256}) {
    EXPECT_TRUE(plan(side, side, 64).is_single_tile()) << side;
  }
}

TEST(Planner, NarrowWideAndMidSizedBoardsGiveEachOf64ThreadsATask) {
  for (const auto [width, height] : {Point{100, 1'000'000}, Point{10'000'000, 12},
                                     Point{4096, 4096}, Point{5000, 3001}, Point{65536, 65536}}) {
    for (const bool in_place : {false, true}) {
      EXPECT_GE(plan(width, height, 64, in_place).task_count(), 64U) << width << 'x' << height;
    }
  }
}

TEST(Planner, StripsCoverEveryWidthOnceAndReachFarEnough) {
  std::mt19937 random(1);
  for (std::int64_t width = 513; width < 20'000; ++width) {
    const bool torus = random() % 2 == 0;
    const auto halo = static_cast<std::int64_t>(8 * (1 + random() % 16));
    const detail::Strips strips(width, detail::Edges::of_torus_if(torus), halo, 1 << random() % 4);
    std::int64_t covered = 0;
    for (std::int64_t i = 0; i < strips.count(); ++i) {
      const Tile strip = strips[i];
      ASSERT_EQ(strip.cells.left, covered) << width;
      ASSERT_GE(strip.cells.width(), i + 1 < strips.count() ? halo : 1) << width;
      ASSERT_LE(strip.with_halo.width(), std::int64_t{512} * strip.segments_across) << width;
      const bool is_ring =
          torus && strip.cells.width() == std::int64_t{512} * strip.segments_across;
      Rect needed = strip.cells.grown(is_ring ? 0 : halo, 0);
      if (!torus) needed = needed.intersection({0, 0, width, 0});
      ASSERT_EQ(strip.with_halo, needed) << width;
      covered = strip.cells.right;
    }
    ASSERT_EQ(covered, width);
  }
}

TEST(Planner, NoTaskIsLargerThanTheScratchMadeForIt) {
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    const auto width = static_cast<std::int64_t>(1 + random() % (1 << (8 + random() % 13)));
    const auto height = static_cast<std::int64_t>(1 + random() % (1 << random() % 18));
    const Tiling tiling = plan(width, height, static_cast<unsigned>(1 + random() % 70),
                               random() % 2 == 0, random() % 2 == 0);
    std::int64_t cells = 0;
    for (std::size_t task = 0; task < tiling.task_count(); ++task) {
      const Rect region = tiling.region(task).cells;
      ASSERT_LE(region.width(), tiling.largest_region().width()) << width << 'x' << height;
      ASSERT_LE(region.height(), tiling.largest_region().height()) << width << 'x' << height;
      cells += region.width() * region.height();
    }
    ASSERT_EQ(cells, width * height);
  }
}

}  // namespace
}  // namespace tilelife::test
