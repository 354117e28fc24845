#include "parallel/executor.hpp"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/partitioner.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <limits>
#include <optional>
#include <vector>

#include "parallel/arena_lease.hpp"
#include "platform/machine.hpp"
#include "platform/pin.hpp"

#ifdef TILELIFE_THREAD_SANITIZER
#include <sanitizer/tsan_interface.h>
#endif

namespace tilelife::detail {
namespace {

/// Tells ThreadSanitizer of an order that oneTBB guarantees: what a thread did before release()
/// happens before what another does after acquire(). In other builds it does nothing.
class Ordering {
 public:
#ifdef TILELIFE_THREAD_SANITIZER
  void release() noexcept { __tsan_release(this); }
  void acquire() noexcept { __tsan_acquire(this); }
#else
  void release() noexcept {}
  void acquire() noexcept {}
#endif
};

unsigned callers_concurrency() {
  return static_cast<unsigned>(tbb::this_task_arena::max_concurrency());
}

/// An arena larger than this makes oneTBB print a warning.
unsigned within_process_limit(unsigned threads) {
  return static_cast<unsigned>(std::min<std::size_t>(
      threads, tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism)));
}

/// oneTBB ends the process if it cannot start a thread. Each takes address space for its stack and
/// for a heap of its own, which must come out of the fifth that the default memory cap leaves free.
unsigned affordable_threads() {
  constexpr std::uint64_t kBytesPerThread = std::uint64_t{72} << 20;
  constexpr std::uint64_t kAny = std::numeric_limits<unsigned>::max();
  const std::optional<std::uint64_t> limit = address_space_limit();
  return static_cast<unsigned>(limit ? std::min(kAny, 1 + *limit / 5 / kBytesPerThread) : kAny);
}

}  // namespace

class Executor::Scheduler {
 public:
  /// 0 stands for the caller's.
  explicit Scheduler(unsigned asked) {
    const unsigned wanted = asked != 0 ? asked : callers_concurrency();
    unsigned threads = std::min(wanted, affordable_threads());
    // oneTBB's own default takes no notice of the cgroup.
    if (asked == 0) threads = std::min(threads, processor_quota().value_or(threads));
    if (asked != 0 || threads < wanted) own_.emplace(within_process_limit(threads));
  }

  [[nodiscard]] unsigned slots() const { return own_ ? own_->threads() : callers_concurrency(); }

  template <class Partitioner>
  void run(std::size_t count, const Executor& executor, Task task, Partitioner& partitioner) {
    Ordering fork;  // Two, because one would also order the tasks among themselves.
    Ordering join;
    const auto body = [&](const tbb::blocked_range<std::size_t>& range) {
      const auto slot = static_cast<unsigned>(tbb::this_task_arena::current_thread_index());
      fork.acquire();
      executor.run_here(range.begin(), range.end(), slot, task);
      join.release();
    };
    const auto loop = [&] {
      // Under a caller's group that is cancelled, a bound context would silently skip the tasks.
      tbb::task_group_context context(tbb::task_group_context::isolated);
      // And without isolate, this thread could pick up the caller's other tasks while it waits.
      tbb::this_task_arena::isolate([&] {
        tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count), body, partitioner, context);
      });
    };
    fork.release();
    own_ ? own_->arena().execute(loop) : loop();
    join.acquire();
  }

  tbb::affinity_partitioner& affinity() { return affinity_; }

 private:
  std::optional<ArenaLease> own_;  // Nothing to run in the caller's arena.
  tbb::affinity_partitioner affinity_;
};

Executor::Executor(const Options& options)
    : threads_asked_(options.threads()),
      processors_(options.pinned() ? allowed_processors() : std::vector<unsigned>()) {}

Executor::~Executor() = default;

Executor::Scheduler& Executor::scheduler() const {
  std::call_once(scheduler_made_,
                 [&] { scheduler_ = std::make_unique<Scheduler>(threads_asked_); });
  return *scheduler_;
}

unsigned Executor::threads() const {
  return threads_asked_ == 1 ? 1 : within_process_limit(slots());
}

unsigned Executor::slots() const { return threads_asked_ == 1 ? 1 : scheduler().slots(); }

void Executor::run(std::size_t count, Task task) const {
  if (count <= 1 || slots() == 1) return run_here(0, count, 0, task);
  const tbb::auto_partitioner partitioner;
  scheduler().run(count, *this, task, partitioner);
}

void Executor::run_with_affinity(std::size_t count, Task task) {
  if (count <= 1 || slots() == 1) return run_here(0, count, 0, task);
  scheduler().run(count, *this, task, scheduler().affinity());
}

void Executor::run_here(std::size_t first, std::size_t end, unsigned slot, Task task) const {
  // Only for these tasks, because the threads are the process's and must not stay bound.
  std::optional<Pin> pin;
  if (!processors_.empty()) pin.emplace(processors_[slot % processors_.size()]);
  for (std::size_t index = first; index != end; ++index) task(index, slot);
}

}  // namespace tilelife::detail
