// Children that are forked while other threads are inside oneTBB and the library.

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <thread>

#include "kernel/compiled/rule_cache.hpp"
#include "parallel/executor.hpp"

namespace tilelife::test {
namespace {

/// Whether `check` holds in each of many children, while another thread repeats `work`.
template <class Work, class Check>
bool holds_in_children(const Work& work, const Check& check) {
  work();
  const std::jthread busy([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) work();
  });
  int status = 0;
  for (int i = 0; i < 50 && status == 0; ++i) {
    const pid_t child = fork();
    if (child == 0) {
      alarm(20);
      _exit(check() ? 0 : 1);
    }
    if (waitpid(child, &status, 0) != child) return false;
  }
  return status == 0;
}

bool runs_all_tasks(const detail::Executor& executor) {
  std::atomic<int> done = 0;
  executor.run(10, [&](std::size_t, unsigned) { ++done; });
  return done == 10;
}

TEST(Fork, AChildRunsTasksOnItsOneThread) {
  const detail::Executor inherited(Options().set_threads(3));
  const auto work = [&] { runs_all_tasks(inherited); };
  EXPECT_TRUE(holds_in_children(work, [&] {
    const detail::Executor fresh({});
    return fresh.threads() == 1 && inherited.threads() == 1 && runs_all_tasks(fresh) &&
           runs_all_tasks(inherited);
  }));
}

TEST(Fork, AChildCanUseTheCacheOfRules) {
  const Rule rule("B36/S23");
  const auto finds_no_code = [&] { return !detail::RuleCache::shared().code_for({rule, 4, 42}); };
  EXPECT_TRUE(holds_in_children(finds_no_code, finds_no_code));
}

}  // namespace
}  // namespace tilelife::test
