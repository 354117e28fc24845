// A program whose main thread GCC's OpenMP has bound, as under an ordinary job script.

#include <dlfcn.h>
#include <gtest/gtest.h>

#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <thread>

#include "parallel/executor.hpp"
#include "platform/machine.hpp"
#include "support/process.hpp"

namespace tilelife::test {
namespace {

void check_in_fresh_process() {
  const std::vector<unsigned> given = detail::thread_processors();
  ASSERT_NE(dlopen("libgomp.so.1", RTLD_NOW), nullptr);
  const std::vector<unsigned> place = detail::thread_processors();
  ASSERT_EQ(place.size(), 1U);

  EXPECT_EQ(detail::allowed_processors(), given);
  const detail::Executor executor({});
  ASSERT_EQ(executor.threads(), given.size());
  std::atomic<std::size_t> arrived = 0;
  executor.run(given.size(), [&, caller = std::this_thread::get_id()](std::size_t, unsigned) {
    for (++arrived; arrived < given.size();) std::this_thread::yield();
    EXPECT_EQ(detail::thread_processors(), std::this_thread::get_id() == caller ? place : given);
  });
  EXPECT_EQ(detail::thread_processors(), place);
}

TEST(BoundByOpenMp, WorkGetsAllTheProcessorsThatTheLauncherGaveAndNoOthers) {
  // NOLINTNEXTLINE(concurrency-mt-unsafe)
  if (std::getenv("TILELIFE_IS_FRESH") != nullptr) return check_in_fresh_process();
  const std::vector<unsigned> all = detail::allowed_processors();
  if (all.size() < 2 || detail::processor_quota().value_or(2) < 2) GTEST_SKIP() << "one processor";
  TILELIFE_NEED_PROGRAM("taskset");
  const std::string last = std::to_string(all.back());
  for (const std::string& given : {std::to_string(all[0]) + "," + last, last}) {
    for (const char* request : {"OMP_PROC_BIND=true", "OMP_PLACES=threads"}) {
      const ProcessResult result = run_process(
          {"env", "TILELIFE_IS_FRESH=1", request, "taskset", "-c", given,
           std::filesystem::read_symlink("/proc/self/exe"), "--gtest_filter=BoundByOpenMp.*"});
      EXPECT_EQ(result.status, 0) << request << " on " << given << '\n' << result.out;
    }
  }
}

}  // namespace
}  // namespace tilelife::test
