#include "parallel/kernel_threads.hpp"

#include <gtest/gtest.h>
#include <oneapi/tbb/task_group.h>

#include <atomic>

namespace tilelife::test {
namespace {

// Numba does this in its first parallel call, and waits when Python exits.
TEST(KernelThreads, ATaskThatAKernelLeavesBehindCanBeWaitedForLater) {
  for (const unsigned threads : {1, 2}) {
    tbb::task_group group;
    std::atomic<bool> has_run = false;
    detail::KernelThreads().run(threads, [&] { group.run([&] { has_run = true; }); });
    group.wait();
    EXPECT_TRUE(has_run);
  }
}

}  // namespace
}  // namespace tilelife::test
