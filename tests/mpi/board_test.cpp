// Stepping and measuring a split board, against the reference engine on the whole one.

#include <gtest/gtest.h>

#include <random>
#include <stdexcept>

#include "mpi/teams.hpp"
#include "support/boards.hpp"
#include "support/errors.hpp"
#include "support/perturbations.hpp"

namespace tilelife::test {
namespace {

/// Compares the reductions, and this rank's block cell by cell.
void expect_state(const Pattern& expected, const mpi::Universe& universe) {
  EXPECT_EQ(universe.generation(), expected.generation());
  EXPECT_EQ(universe.digest(), expected.digest());
  EXPECT_EQ(universe.population(), expected.population());
  EXPECT_EQ(universe.bounds(), expected.bounds());
  const Box block = universe.block().value_or(Box{});
  std::vector<std::uint8_t> wanted(block.width * block.height);
  std::vector<std::uint8_t> found(wanted.size(), 2);
  expected.read({block.x, block.y}, CellView(wanted.data(), block.width, block.height));
  universe.read({block.x, block.y}, CellView(found.data(), block.width, block.height));
  EXPECT_TRUE(wanted == found);
}

void expect_reference_future(MPI_Comm team, const Pattern& start, std::uint64_t generations,
                             unsigned columns, unsigned depth, const Options& options = {}) {
  SCOPED_TRACE(describe(start, generations, options) +
               (testing::Message() << ", " << columns << " columns, depth " << depth).GetString());
  mpi::Universe universe(team, start, options,
                         mpi::SplitOptions().set_rank_columns(columns).set_halo_depth(depth));
  EXPECT_EQ(universe.step(generations), generations);
  expect_state(reference_future(start, generations), universe);
}

std::vector<unsigned> divisors_of(int count) {
  std::vector<unsigned> divisors;
  for (int divisor = 1; divisor <= count; ++divisor) {
    if (count % divisor == 0) divisors.push_back(divisor);
  }
  return divisors;
}

TEST(SplitBoard, NoiseAndFixedCellsMatchTheReference) {
  on_each_team([](MPI_Comm team) {
    std::mt19937_64 random(size_of(team));
    const std::vector<unsigned> columns = divisors_of(size_of(team));
    for (int trial = 0; trial < 6; ++trial) {
      const Size size{1 + random() % (trial == 0 ? 1200 : 130), 1 + random() % 30};
      Pattern expected =
          soup_on({trial % 2 == 0 ? Boundary::torus : Boundary::dead, size.width, size.height}, 1);
      mpi::SplitOptions split;
      split.set_rank_columns(columns[random() % columns.size()]);
      split.set_halo_depth(static_cast<unsigned>(random() % 4));
      mpi::Universe universe(team, expected, {}, split);
      for (const Perturbation& perturbation :
           {any_perturbation(random, size), any_perturbation(random, size), Perturbation()}) {
        universe.set_perturbation(perturbation);
        universe.step(4);
        expected = perturbed_future(expected, perturbation, 4);
        expect_state(expected, universe);
      }
    }
    if (size_of(team) == 1) return;
    mpi::Universe universe(team, Pattern::soup(9, 9, 0.5));
    EXPECT_TRUE(fails_with(ErrorKind::bad_input, "differ in their noise", [&] {
      universe.set_perturbation(Perturbation().set_flip_probability(0.1 * rank_in(team)));
    }));
  });
}

TEST(SplitBoard, SoupsOfAnySizeRuleAndSplitMatchTheReference) {
  on_each_team([](MPI_Comm team) {
    std::mt19937 random(size_of(team));
    const auto pick = [&](const auto& choices) { return choices[random() % choices.size()]; };
    const std::vector<std::uint64_t> sides{1, 2, 3, 5, 9, 17, 64, 65, 131};
    const std::vector<Rule> rules{Rule(),
                                  Rule("B34/S34"),
                                  Rule("B0123478/S01234678"),
                                  Rule("B013/S012"),
                                  Rule("B2-a3/S12k3"),
                                  Rule("B2/S34H")};
    for (int trial = 0; trial < 40; ++trial) {
      const Topology board{trial % 2 == 0 ? Boundary::dead : Boundary::torus, pick(sides),
                           pick(sides)};
      const Pattern start = soup_on(board, trial, pick(rules));
      const unsigned columns = pick(divisors_of(size_of(team)));
      const unsigned depth = pick(std::vector<unsigned>{0, 1, 2, 3, 8, 13, 500});
      expect_reference_future(team, start, 1 + random() % 30, columns, depth,
                              Options().set_in_place(trial % 3 == 0));
    }
  });
}

TEST(SplitBoard, WideBlocksMatchTheReferenceOnSeveralThreads) {
  // Wide enough for the sliced kernel, and for messages that MPI does not send at once.
  for (const bool torus : {false, true}) {
    const Topology board(torus ? Boundary::torus : Boundary::dead, 6211, 95);
    const Pattern start = soup_on(board, 1, Rule("B013/S012"));
    const Pattern expected = reference_future(start, 11);
    on_each_team([&](MPI_Comm team) {
      const unsigned columns = torus && size_of(team) % 2 == 0 ? 2 : 1;
      mpi::Universe universe(team, start,
                             Options().set_threads(3).set_tile_size(0, 12).set_in_place(torus),
                             mpi::SplitOptions().set_rank_columns(columns).set_halo_depth(6));
      universe.step(11);
      expect_state(expected, universe);
    });
  }
}

TEST(SplitBoard, HalosLongEnoughToBeCopiedByManyThreadsArriveWhole) {
  const Pattern soup = soup_on({Boundary::torus, 300'007, 150}, 0);
  mpi::Universe universe(MPI_COMM_WORLD, soup, Options().set_threads(2));
  universe.step(9);
  const std::uint64_t digest = universe.digest();
  on_rank_0([&] { EXPECT_EQ(digest, future(soup, 9, {}).digest()); });
}

TEST(SplitBoard, AHaloMayBeDeeperThanAPass) {
  expect_reference_future(MPI_COMM_WORLD, soup_on({Boundary::torus, 9, 2100}, 1, Rule("B34/S34")),
                          141, 1, 140, Options().set_pass_depth(32));
}

TEST(SplitBoard, GlidersCrossEverySeamAndCorner) {
  // One for each direction heads for the top-left corner of every block, from eight cells away.
  constexpr std::int64_t kWidth = 173;
  constexpr std::int64_t kHeight = 139;
  on_each_team([&](MPI_Comm team) {
    for (const unsigned columns : divisors_of(size_of(team))) {
      const Topology torus(Boundary::torus, kWidth, kHeight);
      const auto split = mpi::SplitOptions().set_rank_columns(columns).set_halo_depth(5);
      const Box own = *mpi::Universe(team, Pattern().set_topology(torus), {}, split).block();
      std::vector<Box> blocks(size_of(team));
      MPI_Allgather(&own, sizeof own, MPI_BYTE, blocks.data(), sizeof own, MPI_BYTE, team);
      for (const Point heading : {Point{1, 1}, Point{-1, 1}, Point{1, -1}, Point{-1, -1}}) {
        const auto fleet = [&](std::int64_t along) {
          std::vector<Point> cells;
          for (const Box& block : blocks) {
            for (const Point cell : glider({along, along})) {
              cells.push_back({(block.x + heading.x * cell.x + kWidth) % kWidth,
                               (block.y + heading.y * cell.y + kHeight) % kHeight});
            }
          }
          return Pattern(cells).set_topology(torus);
        };
        mpi::Universe universe(team, fleet(-8), {}, split);
        universe.step(56);  // A cell every four generations.
        EXPECT_EQ(universe.digest(), fleet(6).digest()) << columns << " columns";
      }
    }
  });
}

TEST(SplitBoard, RanksCanWriteTheirOwnCellsAndNoOthers) {
  const Pattern soup = soup_on({Boundary::torus, 203, 30}, 5);
  mpi::Universe universe(MPI_COMM_WORLD, Pattern().set_topology(soup.topology()));
  const Box block = *universe.block();
  std::vector<int> cells(block.width * block.height);
  const CellView view(cells.data(), block.width, block.height);
  soup.read({block.x, block.y}, view);
  universe.write({block.x, block.y}, view);
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "not within the block", [&] {
    universe.write({block.x, block.y + 1}, view);
  }));
  universe.step(3);
  universe.step(20);
  expect_state(reference_future(soup, 23), universe);
}

TEST(SplitBoard, OneRankStopsAllAtTheSameGeneration) {
  const Pattern start = soup_on({Boundary::torus, 50, 50}, 2, Rule("B34/S34"));
  mpi::Universe universe(MPI_COMM_WORLD, start, {}, mpi::SplitOptions().set_halo_depth(2));
  std::atomic<bool> stop = false;
  const auto ask = [&](std::uint64_t generation) { stop = rank_in() == 5 && generation >= 10; };
  EXPECT_EQ(universe.step(1000, &stop, ask), 12);
  EXPECT_EQ(universe.step(1000, &stop), 0);

  const auto give_up = [](std::uint64_t /*generation*/) {
    if (rank_in() == 2) throw std::logic_error("enough");
  };
  if (rank_in() == 2) {
    EXPECT_THROW(universe.step(1000, nullptr, give_up), std::logic_error);
  } else {
    EXPECT_TRUE(fails_with(ErrorKind::bad_input, "rank 2: enough",
                           [&] { universe.step(1000, nullptr, give_up); }));
  }
  expect_state(reference_future(start, 16), universe);
}

TEST(SplitBoard, WhatOneRankRefusesAllRefuse) {
  const Pattern soup = soup_on({Boundary::dead, 4000, 4000}, 0);
  const auto refuses = [](ErrorKind kind, std::string_view cause, const Pattern& pattern,
                          const Options& options = {}, const mpi::SplitOptions& split = {}) {
    return fails_with(kind, cause, [&] { mpi::Universe(MPI_COMM_WORLD, pattern, options, split); });
  };
  EXPECT_TRUE(refuses(ErrorKind::limit, "rank 3: a rank's 4000x571 block", soup,
                      Options().set_max_memory(rank_in() == 3 ? 100'000 : 0)));
  EXPECT_TRUE(refuses(ErrorKind::out_of_memory, "could not provide",
                      soup_on({Boundary::dead, 1'000'000'000, 1'000'000'000}, 0),
                      Options().set_max_memory(~std::uint64_t{0}),
                      mpi::SplitOptions().set_halo_depth(1'000'000'000)));
  EXPECT_TRUE(refuses(ErrorKind::bad_input, "ranks differ",
                      Pattern(soup).set_generation(rank_in() == 6 ? 1 : 0)));
  EXPECT_TRUE(refuses(ErrorKind::unsupported, "bounded", Pattern(glider())));
  EXPECT_TRUE(refuses(ErrorKind::unsupported, ":K", Pattern().set_topology(Topology(":K9*,9"))));
  EXPECT_TRUE(refuses(ErrorKind::unsupported, "bytes", soup, Options().set_engine(Engine::bytes)));
  EXPECT_TRUE(
      refuses(ErrorKind::bad_input, "divide", soup, {}, mpi::SplitOptions().set_rank_columns(2)));
  EXPECT_TRUE(
      fails_with(ErrorKind::bad_input, "NULL", [&] { mpi::Universe(MPI_COMM_NULL, soup); }));
  mpi::Universe universe(MPI_COMM_WORLD, soup_on({Boundary::dead, 9, 9}, 0));
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "ranks differ", [&] { universe.step(rank_in()); }));
}

TEST(SplitBoard, NoRankNeedsRoomForTheWholeBoard) {
  const Pattern soup = soup_on({Boundary::torus, 4096, 7168}, 0);  // 3.5 MiB
  const Options options = Options().set_in_place(true).set_max_memory(2 << 20).set_threads(1);
  EXPECT_TRUE(fails_with(ErrorKind::limit, "cap", [&] { Universe(soup, options); }));
  mpi::Universe universe(MPI_COMM_WORLD, soup, options);
  universe.step(50);
  const std::uint64_t digest = universe.digest();
  on_rank_0([&] { EXPECT_EQ(digest, future(soup, 50, {}).digest()); });
}

TEST(SplitBoard, TheCallersMessagesAreLeftAlone) {
  int received = 0;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
  expect_reference_future(MPI_COMM_WORLD, soup_on({Boundary::torus, 30, 30}, 0), 9, 1, 2);
  const int sent = 42;
  MPI_Send(&sent, 1, MPI_INT, rank_in(), 0, MPI_COMM_WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  EXPECT_EQ(received, sent);
}

TEST(SplitBoard, AWeakScalingStudyGrowsTheBoardWithTheRanks) {
  const auto study = BenchOptions()
                         .set_sizes({{70, 11}})
                         .set_weak(true)
                         .set_threads({1})
                         .set_generations(9)
                         .set_repeats(1)
                         .set_engine_options(Options().set_max_memory(2 << 20));
  const BenchReport report = mpi::bench(MPI_COMM_WORLD, study, {7, 2});
  EXPECT_EQ(report.row_count(), 2);
  for (std::size_t i = 0; i < report.row_count(); ++i) {
    const BenchRow& row = report.row(i);
    EXPECT_EQ(row.ranks, i == 0 ? 2 : 7);
    const Pattern soup = soup_on({Boundary::torus, 70, std::uint64_t{11} * row.ranks}, 0);
    EXPECT_EQ(row.digest, reference_future(soup, 9).digest());
    EXPECT_TRUE(row.halo_wait_share > 0 && row.halo_wait_share < 1) << row.halo_wait_share;
  }
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "only 7",
                         [&] { static_cast<void>(mpi::bench(MPI_COMM_WORLD, study, {8})); }));
}

}  // namespace
}  // namespace tilelife::test
