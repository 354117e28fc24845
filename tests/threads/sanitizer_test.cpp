// What ThreadSanitizer is told about oneTBB must hide no race between tasks.

#include <gtest/gtest.h>
#include <unistd.h>

#include <atomic>
#include <thread>

#include "parallel/executor.hpp"

namespace tilelife::test {
namespace {

/// One task writes only after the other has, but nothing that orders memory says so.
void race_between_tasks() {
  std::atomic<std::size_t> started = 0;
  std::atomic<std::size_t> turn = 0;
  alignas(64) volatile std::size_t shared = 0;
  detail::Executor(Options().set_threads(2)).run(2, [&](std::size_t task, unsigned /*slot*/) {
    started.fetch_add(1, std::memory_order_relaxed);
    while (started.load(std::memory_order_relaxed) != 2 ||
           turn.load(std::memory_order_relaxed) != task) {
      std::this_thread::yield();
    }
    shared = shared + 1;
    turn.store(1, std::memory_order_relaxed);
  });
}

TEST(ThreadSanitizerDeathTest, ReportsARaceBetweenTasks) {
#ifndef __SANITIZE_THREAD__
  GTEST_SKIP() << "needs the preset thread-sanitize";
#endif
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT((race_between_tasks(), _exit(0)), testing::ExitedWithCode(66), "data race");
}

}  // namespace
}  // namespace tilelife::test
