#include "parallel/kernel_threads.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <optional>
#include <string>
#include <thread>
#include <utility>

#include "parallel/arena_lease.hpp"
#include "parallel/tbb_state.hpp"
#include "platform/child_process.hpp"
#include "tilelife/machine.hpp"
#include "tilelife/verify.hpp"

namespace tilelife {
namespace detail {
namespace {

constexpr auto kThreadLimit = tbb::global_control::max_allowed_parallelism;

thread_local unsigned announced_threads = 0;

/// Sets the calling thread's count for as long as it lives.
class Announcement {
 public:
  Announcement(const std::vector<OpenMpRuntime>& runtimes, unsigned threads) : runtimes_(runtimes) {
    for (const OpenMpRuntime& runtime : runtimes) earlier_openmp_.push_back(runtime.get_threads());
    for (const OpenMpRuntime& runtime : runtimes) runtime.set_threads(static_cast<int>(threads));
    announced_threads = threads;
  }
  Announcement(const Announcement&) = delete;
  Announcement& operator=(const Announcement&) = delete;

  ~Announcement() {
    for (std::size_t i = 0; i < runtimes_.size(); ++i) runtimes_[i].set_threads(earlier_openmp_[i]);
    announced_threads = earlier_;
  }

 private:
  const std::vector<OpenMpRuntime>& runtimes_;
  std::vector<int> earlier_openmp_;
  unsigned earlier_ = announced_threads;
};

/// No worker ever comes to an arena of one thread, so a task that is left there would never run,
/// and whoever waits for it later would hang. Numba leaves one as it starts, and waits at exit.
void run_with_what_it_spawns(FunctionRef<void()> work) {
  tbb::task_group earlier;
  earlier.run([] {});  // A thread runs the tasks that it has spawned from the last to the first.
  try {
    work();
  } catch (...) {
    earlier.wait();
    throw;
  }
  earlier.wait();
}

}  // namespace

void KernelThreads::run(unsigned threads, FunctionRef<void()> work) const {
  if (threads == 0) return work();
  start_tbb();
  ArenaLease lease(static_cast<unsigned>(
      std::min<std::size_t>(threads, tbb::global_control::active_value(kThreadLimit))));
  lease.arena().execute([&] {
    const Announcement announcement(runtimes_, threads);
    lease.threads() == 1 ? run_with_what_it_spawns(work) : work();
  });
}

void KernelThreads::run_in_child(unsigned threads, FunctionRef<void()> work) const {
  export_thread_count(threads);
  start_tbb();
  const auto limited = [&] {
    std::optional<tbb::global_control> limit;
    if (threads != 0) limit.emplace(kThreadLimit, threads);
    run(threads, work);
  };
  if (runtimes_.empty()) return limited();
  // GNU OpenMP keeps a pool for each thread that has started a parallel region. The forking thread
  // would wait for ever for its pool, which the fork left behind. A new thread gets a new pool.
  std::thread(limited).join();
}

void export_thread_count(unsigned threads) {
  if (threads != 0) set_variable("OMP_NUM_THREADS", std::to_string(threads), /*replace=*/true);
}

}  // namespace detail

unsigned kernel_threads() {
  return detail::announced_threads != 0 ? detail::announced_threads : available_threads();
}

}  // namespace tilelife
