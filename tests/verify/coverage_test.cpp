// Faults that need a grid of threads, a quiet board or a long run, and what a pass claims.

#include <gtest/gtest.h>

#include <set>

#include "support/boards.hpp"
#include "verify/buggy_kernels.hpp"

namespace tilelife::test {
namespace {

void exact(ConstCellView in, CellView out, std::uint64_t generations) {
  step(in, out, generations, {}, Boundary::dead, Options().set_threads(1));
}

/// Each thread has a block of the squarest grid, and its halo lacks the top left corner.
bool without_corner(const Site& site) {
  const std::int64_t threads = kernel_threads();
  std::int64_t across = 1;
  for (std::int64_t side = 2; side * side <= threads; ++side) {
    if (threads % side == 0) across = side;
  }
  const auto starts_block = [](std::int64_t at, std::int64_t length, std::int64_t blocks) {
    return at * blocks / length != (at - 1) * blocks / length;
  };
  const bool is_corner = starts_block(site.x, site.width, across) &&
                         starts_block(site.y, site.height, threads / across);
  return site.life(site.count() - (is_corner ? site.at(site.x - 1, site.y - 1) : 0));
}

TEST(VerifyThreads, FormGridsAndOverflowSmallTables) {
  for (const bool isolated : {false, true}) {
    const auto options = VerifyOptions()
                             .set_max_size(40, 40)
                             .set_max_generations(2)
                             .set_shrinking(false)
                             .set_isolated(isolated);
    const Verdict verdict = verify(kernel_of(without_corner), options);
    EXPECT_TRUE((std::set{4U, 6U, 9U, 36U}.contains(verdict.threads()))) << verdict;
    const auto table_of_16 = [](ConstCellView in, CellView out) {
      exact(in, out, kernel_threads() <= 16 ? 1 : 0);
    };
    EXPECT_EQ(verify(table_of_16, options).threads(), 36U);
  }
}

using Tiles = std::set<std::pair<std::int64_t, std::int64_t>>;

Tiles woken_by(const Tiles& changed, Point forgotten) {
  Tiles awake;
  for (const auto& [x, y] : changed) {
    for (std::int64_t i = 0; i < 9; ++i) {
      const Point way{i % 3 - 1, i / 3 - 1};
      if (way != forgotten) awake.emplace(x + way.x, y + way.y);
    }
  }
  return awake;
}

/// Skips a tile unless it or a neighbour has just changed, but forgets the neighbour at
/// `forgotten`.
Kernel skipping_tiles(std::int64_t side, Point forgotten) {
  return [=](ConstCellView in, CellView out, std::uint64_t generations) {
    const auto width = static_cast<std::int64_t>(in.width());
    const auto* const first = static_cast<const std::uint8_t*>(in.data());
    std::vector<std::uint8_t> cells(first, first + in.width() * in.height());
    std::vector<std::uint8_t> next(cells.size());
    Tiles awake;
    for (std::uint64_t done = 0; done < generations; ++done) {
      exact({cells.data(), in.width(), in.height()}, {next.data(), in.width(), in.height()}, 1);
      Tiles changed;
      for (std::int64_t i = 0; i < std::ssize(cells); ++i) {
        if (cells.data()[i] == next.data()[i]) continue;
        const std::pair tile{i % width / side, i / width / side};
        if (done != 0 && !awake.contains(tile)) continue;
        cells.data()[i] = next.data()[i];
        changed.insert(tile);
      }
      awake = woken_by(changed, forgotten);
    }
    std::ranges::copy(cells, static_cast<std::uint8_t*>(out.data()));
  };
}

TEST(VerifySkipping, FindsATileThatIsNotWokenDiagonally) {
  const auto options =
      VerifyOptions().set_max_generations(2).set_shrinking(false).set_max_size(520, 264);
  const std::vector<std::pair<std::int64_t, Point>> mistakes{
      {32, {1, 1}}, {64, {-1, 1}}, {48, {1, -1}}, {50, {-1, -1}}, {30, {1, 1}}};
  for (const auto& [side, forgotten] : mistakes) {
    const Verdict verdict = verify(skipping_tiles(side, forgotten), options);
    EXPECT_EQ(verdict.fault(), Fault::wrong_cell) << side;
    EXPECT_EQ(verdict.generations(), 2U);
  }
  EXPECT_FALSE(verify(skipping_tiles(32, {1, 1}), VerifyOptions(options).add_size(64, 64)));
  EXPECT_TRUE(verify(skipping_tiles(32, {2, 2}), options));
}

TEST(VerifyCoverage, TheCallersGenerationsAreRunInFullOnCellsThatShowAWrongCount) {
  const auto options =
      VerifyOptions().set_max_size(24, 24).set_max_generations(1100).set_threads({1}).set_shrinking(
          false);
  const Coverage covered = verify(exact, options).coverage().value_or(Coverage{});
  EXPECT_EQ(covered.max_generations, 1100U);
  EXPECT_EQ(covered.largest_board, (Size{24, 24}));
  EXPECT_EQ(covered.thread_counts, std::vector{1U});
  EXPECT_EQ(covered.boards_left_out, 0U);
  // Each of these losses is invisible to two of the three oscillators.
  for (const std::uint64_t lost : {30, 70, 105}) {
    const auto cut_short = [&](ConstCellView in, CellView out, std::uint64_t generations) {
      exact(in, out, generations - (generations == 1100 ? lost : 0));
    };
    EXPECT_EQ(verify(cut_short, options).generations(), 1100U) << lost;
  }
}

TEST(VerifyCoverage, AFunctionThatIgnoresItsCountIsToldWhatItRan) {
  const Verdict verdict =
      verify([](ConstCellView in, CellView out, std::uint64_t) { exact(in, out, 40); });
  EXPECT_EQ(verdict.mistake(), Mistake::extra_generation);
  EXPECT_NE(verdict.report().find("the kernel ran 40."), std::string::npos) << verdict;
}

}  // namespace
}  // namespace tilelife::test
