// Split boards under rules that are not tables, against the reference engine on the whole board.

#include <gtest/gtest.h>

#include <sstream>

#include "mpi/teams.hpp"
#include "support/boards.hpp"
#include "support/diagram_rules.hpp"
#include "support/errors.hpp"
#include "support/temp_dir.hpp"

namespace tilelife::test {
namespace {

void expect_states(const Pattern& expected, const mpi::Universe& universe) {
  EXPECT_EQ(universe.generation(), expected.generation());
  EXPECT_EQ(universe.digest(), expected.digest());
  EXPECT_EQ(universe.population(), expected.population());
  EXPECT_EQ(universe.state_counts(), expected.state_counts());
  EXPECT_EQ(universe.bounds(), expected.bounds());
  const Box block = universe.block().value_or(Box{});
  std::vector<std::uint8_t> wanted(block.width * block.height);
  std::vector<std::uint8_t> found(wanted.size(), 255);
  expected.read({block.x, block.y}, CellView(wanted.data(), block.width, block.height));
  universe.read({block.x, block.y}, CellView(found.data(), block.width, block.height));
  EXPECT_TRUE(wanted == found);
}

mpi::SplitOptions any_split(MPI_Comm team, std::mt19937_64& random) {
  const auto ranks = static_cast<unsigned>(size_of(team));
  const auto columns = static_cast<unsigned>(1 + random() % ranks);
  return mpi::SplitOptions()
      .set_rank_columns(ranks % columns == 0 ? columns : ranks)
      .set_halo_depth(static_cast<unsigned>(random() % 4));
}

/// At an odd generation, with a seed, any fields, and perhaps fixed cells.
Pattern any_start(const Topology& board, const Rule& rule, std::mt19937_64& random) {
  const Perturbation perturbation =
      diagrams::random_perturbation({board.width(), board.height()}, rule, random);
  return diagrams::random_board(board, rule, random)
      .set_generation(3)
      .set_perturbation(perturbation);
}

TEST(SplitStates, EveryKindOfRuleMatchesTheReference) {
  on_each_team([](MPI_Comm team) {
    std::mt19937_64 random(size_of(team));
    for (const Rule& rule : diagrams::all()) {
      // Odd sides make the parity of a cell beyond the edge differ from that of its coordinate.
      const Topology board(random() % 3 == 0 ? Boundary::dead : Boundary::torus,
                           1 + 2 * (random() % 50), 1 + 2 * (random() % 25));
      const Pattern start = any_start(board, rule, random);
      SCOPED_TRACE(rule.name() + to_string(board));
      mpi::Universe universe(team, start, {}, any_split(team, random));
      universe.step(7);
      expect_states(reference_future(start, 7), universe);
    }
  });
}

TEST(SplitStates, TheSeedAndAFieldCanChangeBetweenSteps) {
  on_each_team([](MPI_Comm team) {
    std::mt19937_64 random(size_of(team));
    const Topology board(Boundary::torus, 37, 23);
    const Pattern plain = diagrams::random_board(board, diagrams::forest(), random);
    mpi::Universe seeded(team, plain);
    seeded.set_perturbation(Perturbation().set_noise_seed(9));
    seeded.step(3);
    expect_states(reference_future(Pattern(plain).set_perturbation(seeded.perturbation()), 3),
                  seeded);
    EXPECT_EQ(seeded.perturbation().noise_seed(), 9U);

    const Pattern start = Pattern(plain).set_rule(diagrams::forest(true));
    mpi::Universe universe(team, start, {}, any_split(team, random));
    EXPECT_TRUE(fails_with(ErrorKind::bad_input, "is missing", [&] { universe.step(); }));
    Universe whole(start, Options().set_engine(Engine::reference));
    std::vector<float> soil(std::size_t{37} * 23);
    for (int round = 0; round < 2; ++round) {
      for (float& probability : soil) probability = static_cast<float>(random() % 9) / 8;
      universe.set_field("soil", ConstCellView(soil.data(), 37, 23));
      whole.set_field("soil", ConstCellView(soil.data(), 37, 23));
      universe.step(2);
      whole.step(2);
      expect_states(whole.snapshot(), universe);
    }
    if (size_of(team) == 1) return;
    soil[5] = static_cast<float>(rank_in(team)) / 8;
    EXPECT_TRUE(fails_with(ErrorKind::bad_input, "the ranks differ", [&] {
      universe.set_field("soil", ConstCellView(soil.data(), 37, 23));
    }));
  });
}

TEST(SplitStates, FilesAreThoseOfOneProcess) {
  on_each_team([](MPI_Comm team) {
    std::mt19937_64 random(size_of(team));
    for (const Rule& rule : {diagrams::lopsided(6), diagrams::voter()}) {
      const Pattern start = diagrams::random_board({Boundary::torus, 83, 9}, rule, random)
                                .set_perturbation(Perturbation().set_noise_seed(5));
      const mpi::Universe universe(team, start, {}, any_split(team, random));
      for (const Format format : {rule.states() == 2 ? Format::pbm : Format::pgm, Format::rle}) {
        const std::string path = shared_path("states" + std::to_string(size_of(team)));
        universe.save(path, FileOptions().set_format(format));
        std::ostringstream alone;
        save(start, alone, FileOptions().set_format(format));
        EXPECT_EQ(read_file(path), alone.str());
        mpi::Universe loaded = mpi::Universe::load(team, path, {}, {}, any_split(team, random));
        loaded.step(2);
        expect_states(reference_future(start, 2), loaded);
      }
    }
  });
}

TEST(SplitStates, CheckpointsResumeInOneProcessAndOnRanks) {
  std::mt19937_64 random(1);
  for (const Rule& rule : {diagrams::forest(true), diagrams::voter(), diagrams::tangled()}) {
    const Pattern start = any_start({Boundary::torus, 45, 31}, rule, random);
    const std::string path = shared_path(std::to_string(rule.states()) + " states.ckpt");
    mpi::Universe universe(MPI_COMM_WORLD, start);
    const mpi::Checkpoint checkpoint(path, universe);
    universe.step(4);
    checkpoint.save(universe);
    on_rank_0([&] {
      const Checkpoint alone(path, start);
      EXPECT_TRUE(same_cells(reference_future(start, 4), alone.load()));
      alone.save(reference_future(start, 6));
    });
    universe = checkpoint.load(std::move(universe));
    universe.step(1);
    expect_states(reference_future(start, 7), universe);
  }
}

TEST(SplitStates, AStudyHasTheDigestsOfOneProcess) {
  BenchOptions options = BenchOptions().set_sizes({{67, 45}}).set_threads({1}).set_generations(5);
  options.set_repeats(1).set_rules({diagrams::forest(true)});
  options.set_engine_options(Options().set_max_memory(16 << 20));
  const BenchReport split = mpi::bench(MPI_COMM_WORLD, options, {3});
  on_rank_0([&] {
    EXPECT_EQ(split.row(0).digest, bench(options.set_engines({Engine::reference})).row(0).digest);
  });
}

TEST(SplitStates, WhatWouldLoseStatesIsRefused) {
  const Pattern start = Pattern::soup(16, 14, 0.5).set_rule(diagrams::brain());
  mpi::Universe universe(MPI_COMM_WORLD, start);
  EXPECT_TRUE(
      fails_with(ErrorKind::bad_input, "states", [&] { universe.save(shared_path("lossy.pbm")); }));
  const int no_state = 3;
  const Box block = universe.block().value_or(Box{});
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "has the value 3", [&] {
    universe.write({block.x, block.y}, ConstCellView(&no_state, 1, 1));
  }));
  EXPECT_TRUE(fails_with(ErrorKind::unsupported, "the gpu engine runs only", [&] {
    mpi::Universe(MPI_COMM_WORLD, start, Options().set_engine(Engine::gpu));
  }));
}

}  // namespace
}  // namespace tilelife::test
