// Living among the caller's threads. tests/capi has the cases that need a process of their own.

#include <gtest/gtest.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <thread>

#include "platform/machine.hpp"
#include "support/boards.hpp"
#include "tilelife/tilelife.h"

namespace tilelife::test {
namespace {

class Embedding : public testing::Test {
 protected:
  static Options many_tasks(unsigned threads) {
    return without_shortcuts().set_threads(threads).set_tile_size(512, 8).set_pass_depth(2);
  }

  /// Whether both an array and a universe reach the reference's cells.
  [[nodiscard]] bool steps_right(const Options& options) const {
    std::vector<std::uint8_t> cells = matrix_of(start_);
    step_in_place(CellView(cells.data(), 600, 96), 6, {}, Boundary::torus, options);
    return cells == expected_ && matrix_of(future(start_, 6, options)) == expected_;
  }

  [[nodiscard]] unsigned threads_used(unsigned threads) const {
    Universe life(start_, many_tasks(threads).set_engine(Engine::packed));
    life.step(6);
    return life.threads();
  }

 private:
  Pattern start_ = soup_on({Boundary::torus, 600, 96}, 1);
  std::vector<std::uint8_t> expected_ = matrix_of(reference_future(start_, 6));
};

TEST_F(Embedding, ByDefaultItKeepsToTheCallersArena) {
  if (detail::processor_quota()) GTEST_SKIP() << "the cgroup's quota decides here";
  for (const int size : {1, 3}) {
    tbb::task_arena(size).execute([&] {
      EXPECT_EQ(threads_used(0), static_cast<unsigned>(size));
      EXPECT_TRUE(steps_right(many_tasks(0)));
    });
  }
}

TEST_F(Embedding, OneStepperServesInArenasOfDifferentSizes) {
  const Pattern start = soup_on({Boundary::dead, 600, 96}, 2);
  std::vector<std::uint8_t> cells = matrix_of(start);
  Stepper stepper({}, Boundary::dead, many_tasks(0));
  for (const int size : {1, 7, 2}) {
    tbb::task_arena(size).execute([&] { stepper.step_in_place({cells.data(), 600, 96}, 3); });
  }
  EXPECT_EQ(cells, matrix_of(reference_future(start, 9)));
}

TEST_F(Embedding, AskedForTooManyThreadsItStaysSilentAndLeavesTheLimitAlone) {
  constexpr auto kLimit = tbb::global_control::max_allowed_parallelism;
  const tbb::global_control two(kLimit, 2);
  testing::internal::CaptureStderr();
  EXPECT_EQ(threads_used(8), 2U);
  EXPECT_TRUE(steps_right(many_tasks(8)));
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  EXPECT_EQ(tbb::global_control::active_value(kLimit), 2U);
}

TEST_F(Embedding, ACancelledCallerStillGetsWholeGenerations) {
  tbb::task_group group;
  group.run_and_wait([&] {
    group.cancel();
    EXPECT_TRUE(steps_right(many_tasks(0)));
    EXPECT_TRUE(steps_right(many_tasks(3)));
  });
}

TEST_F(Embedding, InMidStepAThreadPicksUpNoneOfTheCallersOtherTasks) {
  static thread_local bool stepping = false;
  tbb::task_arena(6).execute([&] {
    tbb::parallel_for(0, 24, [&](int /*task*/) {
      EXPECT_FALSE(stepping);
      stepping = true;
      EXPECT_TRUE(steps_right(many_tasks(0)));
      stepping = false;
    });
  });
}

TEST_F(Embedding, AUniverseStepsOnAfterItsCallbackThrew) {
  const Pattern start = soup_on({Boundary::dead, 600, 96}, 3);
  Universe life(start, many_tasks(3));
  EXPECT_THROW(life.step(8, nullptr, [](std::uint64_t) { throw std::range_error("mine"); }),
               std::range_error);
  life.step(10 - life.generation());
  EXPECT_TRUE(same_cells(reference_future(start, 10), life.snapshot()));
}

TEST_F(Embedding, ACallbacksExceptionDoesNotCrossTheCInterface) {
  const tilelife_kernel kernel = [](auto... /*arguments*/) { throw 1; };
  EXPECT_EQ(tilelife_verify(nullptr, kernel, nullptr, nullptr), TILELIFE_UNEXPECTED);
}

TEST_F(Embedding, SeparateObjectsWorkAtOnceFromDifferentThreads) {
  std::vector<std::jthread> threads;
  for (const unsigned count : {0, 0, 1, 1, 2, 2, 3}) {
    threads.emplace_back([this, count] {
      for (int round = 0; round < 3; ++round) EXPECT_TRUE(steps_right(many_tasks(count)));
    });
  }
}

}  // namespace
}  // namespace tilelife::test
