// The gpu engine beside the reference, on device 0. A driver takes a second or more to build the
// kernel for each rule and size of work-group, so these tests use few of those.

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "engine/gpu/opencl.hpp"
#include "gpu/fixture.hpp"
#include "support/boards.hpp"
#include "support/errors.hpp"
#include "tilelife/tilelife.h"

namespace tilelife::test {
namespace {

TEST_F(Gpu, StepsBoardsAroundTheSizesOfWordsHalosAndTiles) {
  const std::vector<Size> sizes{{1, 1},   {2, 3},    {15, 17},  {16, 16},  {31, 2},   {32, 33},
                                {33, 15}, {207, 63}, {208, 64}, {209, 65}, {224, 80}, {225, 81}};
  for (const Boundary boundary : {Boundary::dead, Boundary::torus}) {
    for (const auto [width, height] : sizes) {
      expect_agreement(soup_on(Topology(boundary, width, height), width), 35, tiled());
    }
  }
}

TEST_F(Gpu, StepsWithEveryShapeOfWorkGroupAndDepthOfPass) {
  for (const Boundary boundary : {Boundary::dead, Boundary::torus}) {
    const Pattern start = soup_on(Topology(boundary, 1001, 70), 1);
    const Pattern expected = reference_future(start, 19);
    for (const Options& options :
         {usual(), tiled(1), tiled(3), tiled(4).set_pass_depth(5), tiled(2).set_pass_depth(1000)}) {
      EXPECT_TRUE(same_cells(expected, future(start, 19, options))) << describe(start, 19, options);
    }
  }
}

// The second rule brings empty space to life, which must not happen beyond a dead edge.
TEST_F(Gpu, StepsOtherRules) {
  for (const Rule& rule : {random_map(3), Rule("B0134/S2-a45")}) {
    for (const Boundary boundary : {Boundary::dead, Boundary::torus}) {
      expect_agreement(soup_on(Topology(boundary, 470, 150), 2, rule), 18, tiled());
    }
  }
}

TEST_F(Gpu, MeasuresAndEditsOnTheDevice) {
  const Pattern start = soup_on(Topology(":T203,77"), 3);
  const Pattern patch = Pattern::soup(71, 9, 0.5, 4);
  const std::vector<std::uint8_t> cells = matrix_of(patch);
  Universe expected(start, Options().set_engine(Engine::reference));
  Universe actual(start, tiled());
  for (const Operation operation :
       {Operation::bit_or, Operation::bit_xor, Operation::and_not, Operation::bit_and}) {
    for (Universe* const life : {&expected, &actual}) {
      life->write({132, 68}, ConstCellView(cells.data(), 71, 9));
      life->combine(operation, patch, Point{45, 30});
    }
    EXPECT_EQ(recorded(actual, 7, 2), recorded(expected, 7, 2));
    EXPECT_EQ(actual.digest(), expected.digest());
    EXPECT_EQ(actual.distance(start), expected.distance(start));
    const Pattern astride(glider({-1, -1}));
    EXPECT_EQ(actual.distance(astride), expected.distance(astride));

    std::vector<std::uint8_t> want(std::size_t{150} * 50);
    std::vector<std::uint8_t> got(want.size(), 1);
    expected.read({70, 31}, CellView(want.data(), 150, 50));
    actual.read({70, 31}, CellView(got.data(), 150, 50));
    EXPECT_EQ(got, want);
  }
  actual.combine(Operation::bit_xor, actual);
  EXPECT_EQ(actual.population(), 0U);
  EXPECT_FALSE(actual.bounds());
}

TEST_F(Gpu, NoiseAndFixedCellsAreThoseOfTheReference) {
  const Pattern dead(glider({3, 4}));
  const Pattern alive(glider({66, 17}));
  for (const Perturbation& perturbation :
       {Perturbation().set_flip_probability(0.01).set_noise_seed(5),
        Perturbation().set_flip_probability(1).set_keep_dead(dead),
        Perturbation().set_keep_dead(dead).set_keep_alive(alive),
        Perturbation()
            .set_birth_probability(0.9)
            .set_survival_probability(0.8)
            .set_update_probability(0.7)
            .set_keep_alive(alive)}) {
    for (const char* const grid : {":P69,20", ":T70,21"}) {
      const Pattern start = soup_on(Topology(grid), 12).set_generation(1000);
      Universe expected(start, Options().set_engine(Engine::reference));
      Universe actual(start, tiled());
      for (Universe* const life : {&expected, &actual}) {
        life->set_perturbation(perturbation);
        life->step(4);
      }
      EXPECT_TRUE(same_cells(expected.snapshot(), actual.snapshot())) << grid;
    }
  }
}

// A torus leaves live ghost cells round its board.
TEST_F(Gpu, ASnapshotCanStartAUniverseWithOtherEdges) {
  Universe torus(soup_on(Topology(":T100,40"), 13), tiled());
  torus.step(2);
  expect_agreement(torus.snapshot(), 5, tiled());
  expect_agreement(torus.snapshot().set_topology(Topology(":P100,40")), 5, tiled());
}

TEST_F(Gpu, ASnapshotOutlivesEditsStepsAndItsUniverse) {
  const Pattern start = soup_on(Topology(":T100,40"), 5);
  Pattern first;
  Pattern second;
  {
    Universe life(start, tiled());
    life.step(3);
    first = life.snapshot();
    life.step(40);
    second = life.snapshot();
    life.set({5, 5}, !life.get({5, 5}));
    EXPECT_EQ(life.distance(second), 1U);
  }
  EXPECT_TRUE(same_cells(reference_future(start, 3), first));
  EXPECT_TRUE(same_cells(reference_future(start, 43), second));
  EXPECT_TRUE(same_cells(reference_future(start, 43), future(first, 40, Options())));
}

TEST_F(Gpu, AStopLeavesAWholeGeneration) {
  const Pattern start = soup_on(Topology(":T100,40"), 6);
  Universe life(start, tiled());
  std::atomic<bool> stop = false;
  const std::uint64_t done = life.step(1000, &stop, [&](std::uint64_t now) { stop = now > 20; });
  EXPECT_LT(done, 1000U);
  EXPECT_TRUE(same_cells(reference_future(start, done), life.snapshot()));
}

TEST_F(Gpu, ThreadsShareADevice) {
  std::vector<std::jthread> threads;
  for (const std::uint64_t seed : {7, 8, 9}) {
    threads.emplace_back(
        [=] { expect_agreement(soup_on(Topology(":T90,30"), seed), 50, tiled()); });
  }
}

// Too large for the reference, but it takes several launches a pass and several bands to copy.
TEST_F(Gpu, LargeBoardsAgreeWithThePackedEngine) {
  const Pattern start = soup_on(Topology(":P8001,4500"), 10);
  Universe expected(start, Options().set_engine(Engine::packed));
  Universe actual(start, tiled(4).set_threads(3));
  for (Universe* const life : {&expected, &actual}) {
    life->step(3);
    life->set_perturbation(Perturbation().set_flip_probability(0.25));
    life->step(1);
  }
  EXPECT_EQ(actual.digest(), expected.digest());
  EXPECT_EQ(actual.population(), expected.population());
}

TEST_F(Gpu, NamesItsDeviceAndIsNeverChosenByAuto) {
  const Pattern start = soup_on(Topology(":T64,64"), 11);
  EXPECT_EQ(Universe(start, usual()).device(), available_devices().front());
  EXPECT_EQ(Universe(start).device(), "");
}

TEST_F(Gpu, TheCInterfaceChoosesAndNamesADevice) {
  tilelife_options* options = nullptr;
  tilelife_universe* life = nullptr;
  std::array<std::uint8_t, 9> cells{};
  const tilelife_view view = tilelife_rows(cells.data(), TILELIFE_INT8, 3, 3);
  ASSERT_EQ(tilelife_options_create(&options), TILELIFE_OK);
  EXPECT_EQ(tilelife_options_set(options, "engine", "gpu"), TILELIFE_OK);
  EXPECT_EQ(tilelife_options_set_int(options, "device", 99), TILELIFE_OK);
  EXPECT_EQ(tilelife_universe_from_array(&life, view, options), TILELIFE_BAD_INPUT);
  EXPECT_EQ(tilelife_options_set_int(options, "device", 0), TILELIFE_OK);
  ASSERT_EQ(tilelife_universe_from_array(&life, view, options), TILELIFE_OK);
  std::array<char, 128> name{};
  EXPECT_EQ(tilelife_universe_describe(life, "device", name.data(), name.size()), TILELIFE_OK);
  EXPECT_EQ(name.data(), available_devices().front());
  tilelife_universe_free(life);
  tilelife_options_free(options);
}

TEST_F(Gpu, RefusesWhatItCannotDo) {
  const auto refuses = [](ErrorKind kind, const char* cause, const char* grid,
                          const Options& options) {
    return fails_with(kind, cause,
                      [&] { Universe(Pattern().set_topology(Topology(grid)), options); });
  };
  EXPECT_TRUE(refuses(ErrorKind::unsupported, "bounded board", "", usual()));
  EXPECT_TRUE(refuses(ErrorKind::unsupported, "plain torus", ":K40*,30", usual()));
  EXPECT_TRUE(refuses(ErrorKind::unsupported, "plain torus", ":T40+1,30", usual()));
  EXPECT_TRUE(refuses(ErrorKind::unsupported, "in place", ":T40,30", usual().set_in_place(true)));
  EXPECT_TRUE(refuses(ErrorKind::bad_input, "no device 99", ":T40,30", usual().set_device(99)));
  EXPECT_TRUE(
      refuses(ErrorKind::limit, "9000x9000", ":T9000,9000", usual().set_max_memory(1 << 20)));
  EXPECT_TRUE(refuses(ErrorKind::limit, "in one buffer", ":T9000000,9000000",
                      usual().set_max_memory(std::uint64_t{1} << 60)));
  EXPECT_TRUE(refuses(ErrorKind::limit, "2^31", ":T3,2147483649", usual()));
}

TEST_F(Gpu, AFailedBuildShowsTheCompilersLog) {
  EXPECT_TRUE(fails_with(ErrorKind::unsupported, "no_such_name", [] {
    (void)detail::gpu::Device::open(0).build(
        "faulty", [] { return "kernel void k() { no_such_name = 1; }"; });
  }));
}

TEST_F(Gpu, TheSourceOfAProgramIsMadeOnce) {
  int made = 0;
  const auto make = [&] { return "kernel void k" + std::to_string(++made) + "() {}"; };
  const detail::gpu::Device& device = detail::gpu::Device::open(0);
  const auto first = device.build("empty", make);
  EXPECT_EQ(device.build("empty", make), first);
  EXPECT_EQ(made, 1);
}

TEST_F(Gpu, AForkedChildIsRefusedAtOnce) {
  const Pattern start = soup_on(Topology(":T100,40"), 14);
  auto inherited = std::make_unique<Universe>(start, tiled());
  const pid_t child = fork();
  if (child == 0) {
    alarm(20);
    const bool is_refused =
        available_devices().empty() &&
        fails_with(ErrorKind::unsupported, "fork", [&] { Universe(start, tiled()); }) &&
        fails_with(ErrorKind::unsupported, "fork", [&] { inherited->step(1); }) &&
        fails_with(ErrorKind::unsupported, "fork", [&] { (void)inherited->population(); });
    inherited.reset();
    _exit(is_refused ? 0 : 1);
  }
  int status = -1;
  EXPECT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(status, 0);
}

}  // namespace
}  // namespace tilelife::test
