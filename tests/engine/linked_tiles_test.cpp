// Tiles that take their neighbours' rows, and halos that cross twisted edges.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

#include "engine/packed/planner.hpp"
#include "engine/packed/twisted_source.hpp"
#include "support/boards.hpp"

namespace tilelife::test {
namespace {

/// `bytes` has no tiles of this kind, and is itself held to the reference. It is much quicker.
Pattern future_by_bytes(const Pattern& start, std::uint64_t generations) {
  return future(start, generations, Options().set_engine(Engine::bytes).set_threads(1));
}

TEST(LinkedTiles, AgreeAtEveryDepthFoldAndKindOfEdge) {
  std::mt19937 random(1);
  const auto between = [&](std::int64_t least, std::int64_t most) {
    return least + static_cast<std::int64_t>(random() % (most - least + 1));
  };
  int linked = 0;
  for (int round = 0; round < 150; ++round) {
    const std::int64_t width = round % 2 == 0 ? 512 << between(0, 3) : between(513, 5000);
    const std::int64_t height = round % 3 == 0 ? 16 * between(4, 20) : between(60, 330);
    const Topology board(
        fmt::format(":{}{}{},{}", "TPTPK"[round % 5], width, round % 5 == 4 ? "*" : "", height));
    const Pattern start = soup_on(board, round, round % 7 == 0 ? Rule("B0137/S25") : Rule());
    const std::int64_t depth = between(12, 128);
    const std::int64_t generations = between(depth, 2 * depth);
    const Options options = Options()
                                .set_engine(Engine::packed)
                                .set_threads(static_cast<unsigned>(between(2, 8)))
                                .set_tile_size(round % 4 == 0 ? 1024 : 0, between(20, height / 2))
                                .set_pass_depth(static_cast<unsigned>(depth));
    const detail::Edges edges =
        detail::unfolded_edges(board, start.rule())
            .value_or(detail::Edges::of_torus_if(board.boundary() == Boundary::torus));
    const detail::PlanRequest request{
        {0, 0, width, height}, edges, false, options.threads(), generations};
    linked += detail::plan_tiling(request, options).shape().is_linked ? 1 : 0;
    ASSERT_TRUE(
        same_cells(future_by_bytes(start, generations), future(start, generations, options)))
        << describe(start, generations, options);
  }
  EXPECT_GT(linked, 100);
}

TEST(LinkedTiles, ThePlanFor64ThreadsComputesNoCellTwice) {
  const detail::Rect board{0, 0, 4096, 4096};
  const detail::Tiling tiling = detail::plan_tiling(
      {board, detail::Edges::of_torus_if(true), false, 64, detail::kLongRun}, {});
  EXPECT_EQ(tiling.task_count() % 64, 0U);
  EXPECT_EQ(tiling.cells_updated(), 4096.0 * 4096 * static_cast<double>(tiling.shape().depth));
}

TEST(TwistedEdges, HalosCrossThemIfTheRuleLooksTheSameInTheirMirrors) {
  const Rule lopsided = random_map(1);
  EXPECT_TRUE(detail::unfolded_edges(Topology(":T600+5,40"), lopsided));
  EXPECT_FALSE(detail::unfolded_edges(Topology(":K600*,40"), lopsided));
  EXPECT_FALSE(detail::unfolded_edges(Topology(":K600,40*"), Rule("B2/S34H")));
  for (const char* const grid :
       {":K1024*,48", ":K601*+1,7", ":K70*,33", ":K4200*,9", ":K1024,32*", ":K600,30*+1",
        ":C530,21", ":T1024+700,16", ":T3-1,5", ":T600,40-13"}) {
    const Pattern start = soup_on(Topology(grid), 2, Rule("B2-a3/S12i3"));
    ASSERT_TRUE(detail::unfolded_edges(start.topology(), start.rule())) << grid;
    const Pattern expected = reference_future(start, 45);
    for (const bool in_place : {false, true}) {
      for (const unsigned rows : {0, 11}) {
        const Options options = Options()
                                    .set_engine(Engine::packed)
                                    .set_threads(3)
                                    .set_in_place(in_place)
                                    .set_pass_depth(23)
                                    .set_tile_size(0, rows);
        EXPECT_TRUE(same_cells(expected, future(start, 45, options)))
            << describe(start, 45, options);
      }
    }
  }
}

TEST(TwistedEdges, OtherwiseTheThreadsShareTheBorder) {
  for (const char* const grid :
       {":S1537", ":K1600*+1,1541", ":K1030,2000*", ":C1024,1025", ":T1100+3,1030"}) {
    const Pattern start = soup_on(Topology(grid), 3, random_map(2));
    const Pattern expected = future_by_bytes(start, 17);
    Universe life(start, Options().set_engine(Engine::packed).set_threads(3));
    life.step(16);
    life.step();
    EXPECT_EQ(life.digest(), expected.digest()) << grid;
  }
}

}  // namespace
}  // namespace tilelife::test
