#include "parallel/executor.hpp"

#include <gtest/gtest.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <mutex>
#include <set>
#include <thread>
#include <vector>

#include "platform/machine.hpp"

namespace tilelife::test {
namespace {

using detail::Executor;

TEST(Executor, EightThreadsReallyRunAtOnceEachInItsOwnSlot) {
  constexpr unsigned kThreads = 8;
  Executor executor(Options().set_threads(kThreads));
  ASSERT_EQ(executor.threads(), kThreads);

  std::mutex mutex;
  std::set<std::thread::id> threads;
  std::set<unsigned> slots;
  std::atomic<unsigned> arrived = 0;
  const auto give_up = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  executor.run_with_affinity(kThreads, [&](std::size_t /*index*/, unsigned slot) {
    ++arrived;
    while (arrived < kThreads && std::chrono::steady_clock::now() < give_up) {
      std::this_thread::yield();
    }
    const std::lock_guard lock(mutex);
    threads.insert(std::this_thread::get_id());
    slots.insert(slot);
  });
  EXPECT_EQ(threads.size(), kThreads);
  EXPECT_EQ(slots, (std::set<unsigned>{0, 1, 2, 3, 4, 5, 6, 7}));
}

TEST(Executor, OneThreadIsAPlainLoopOnTheCaller) {
  std::vector<std::size_t> order;
  Executor(Options().set_threads(1))
      .run(4, [&, caller = std::this_thread::get_id()](std::size_t i, unsigned slot) {
        EXPECT_EQ(std::this_thread::get_id(), caller);
        EXPECT_EQ(slot, 0U);
        order.push_back(i);
      });
  EXPECT_EQ(order, (std::vector<std::size_t>{0, 1, 2, 3}));
}

TEST(Executor, ByDefaultItTakesTheSizeOfTheCallersArena) {
  if (detail::processor_quota()) GTEST_SKIP() << "the cgroup's quota decides here";
  const Executor executor({});
  EXPECT_EQ(tbb::task_arena(5).execute([&] { return executor.threads(); }), 5U);
  EXPECT_EQ(tbb::task_arena(1).execute([&] { return executor.threads(); }), 1U);
}

TEST(Executor, ItStaysWithinTheProcessLimit) {
  EXPECT_EQ(Executor(Options().set_threads(1000)).threads(), 64U);  // Set by the tests' main().
}

TEST(Executor, EveryTaskRunsUnderACancelledCaller) {
  for (const unsigned threads : {0, 3}) {
    std::atomic<int> done = 0;
    tbb::task_group group;
    group.run_and_wait([&] {
      group.cancel();
      Executor(Options().set_threads(threads)).run(100, [&](std::size_t, unsigned) { ++done; });
      Executor(Options().set_threads(threads))
          .run_rounds(10, 5, [&](std::size_t, std::size_t, unsigned) { ++done; });
    });
    EXPECT_EQ(done, 150);
  }
}

TEST(Executor, ARoundWaitsForItsOwnAndItsNeighboursButForNoOthers) {
  constexpr std::size_t kTasks = 12;
  constexpr std::size_t kRounds = 40;
  for (const unsigned threads : {1, 2, 7}) {
    Executor executor(Options().set_threads(threads));
    for (int repeat = 0; repeat < 20; ++repeat) {
      std::vector<std::atomic<std::size_t>> done(kTasks);
      std::atomic<bool> has_overtaken = false;
      executor.run_rounds(kTasks, kRounds, [&](std::size_t i, std::size_t round, unsigned) {
        EXPECT_EQ(done[i], round);
        EXPECT_GE(done[(i + (round % 2 != 0 ? 1 : kTasks - 1)) % kTasks], round);
        if (std::ranges::any_of(done, [&](const auto& other) { return other < round; }))
          has_overtaken = true;
        ++done[i];
      });
      EXPECT_TRUE(std::ranges::all_of(done, [&](const auto& rounds) { return rounds == kRounds; }));
      EXPECT_EQ(has_overtaken, threads > 1);
    }
  }
}

TEST(Executor, PinningLastsForTheTaskOnly) {
  const std::vector<unsigned> allowed = detail::allowed_processors();
  for (const unsigned threads : {1, 3}) {
    const Executor executor(Options().set_threads(threads).set_pinned(true));
    ASSERT_EQ(executor.processors().size(), threads);
    executor.run(20, [&](std::size_t, unsigned slot) {
      EXPECT_EQ(detail::allowed_processors(), std::vector{executor.processors()[slot].number});
    });
  }
  Executor(Options().set_threads(3)).run(20, [&](std::size_t, unsigned) {
    EXPECT_EQ(detail::allowed_processors(), allowed);
  });
}

}  // namespace
}  // namespace tilelife::test
