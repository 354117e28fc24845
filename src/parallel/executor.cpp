#include "parallel/executor.hpp"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/partitioner.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <limits>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "parallel/arena_lease.hpp"
#include "parallel/placement.hpp"
#include "parallel/tbb_state.hpp"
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

using Indices = tbb::blocked_range<std::size_t>;

unsigned current_slot() {
  return static_cast<unsigned>(tbb::this_task_arena::current_thread_index());
}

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

/// How far a task of run_rounds has come. Each has a cache line of its own.
struct alignas(64) RoundProgress {
  static constexpr std::size_t kRunning = std::numeric_limits<std::size_t>::max();

  std::atomic<std::size_t> done = 0;
  std::atomic<std::size_t> left_at = kRunning;  ///< Whoever resets this carries the task on.
  Ordering results;
};

}  // namespace

class Executor::Scheduler {
 public:
  /// 0 stands for the caller's.
  explicit Scheduler(unsigned asked) {
    start_tbb();
    const unsigned wanted = asked != 0 ? asked : callers_concurrency();
    unsigned threads = std::min(wanted, affordable_threads());
    // oneTBB's own default takes no notice of the cgroup.
    if (asked == 0) threads = std::min(threads, processor_quota().value_or(threads));
    if (asked != 0 || threads < wanted) own_.emplace(within_process_limit(threads));
  }

  [[nodiscard]] unsigned slots() const { return own_ ? own_->threads() : callers_concurrency(); }

  /// Calls `work(context)` in the arena.
  template <class Work>
  void enter(const Work& work) {
    const auto isolated = [&] {
      // Under a caller's group that is cancelled, a bound context would silently skip the tasks.
      tbb::task_group_context context(tbb::task_group_context::isolated);
      // And without isolate, this thread could pick up the caller's other tasks while it waits.
      tbb::this_task_arena::isolate([&] { work(context); });
    };
    own_ ? own_->arena().execute(isolated) : isolated();
  }

  /// Pinned threads have fixed shares, so that it is known where each task will run.
  template <class Body, class Partitioner, class... GroupContext>
  static void share(std::size_t count, const Executor& executor, const Body& body,
                    Partitioner& partitioner, GroupContext&... context) {
    if (count == executor.processors().size()) {
      tbb::parallel_for(Indices(0, count), body, tbb::static_partitioner(), context...);
    } else {
      tbb::parallel_for(Indices(0, count), body, partitioner, context...);
    }
  }

  template <class Partitioner>
  void run(std::size_t count, const Executor& executor, Task task, Partitioner& partitioner) {
    Ordering fork;  // Two, because one would also order the tasks among themselves.
    Ordering join;
    const auto body = [&](const Indices& range) {
      fork.acquire();
      executor.run_here(range.begin(), range.end(), current_slot(), task);
      join.release();
    };
    fork.release();
    enter([&](tbb::task_group_context& context) {
      share(count, executor, body, partitioner, context);
    });
    join.acquire();
  }

  tbb::affinity_partitioner& affinity() { return affinity_; }

  /// Kept from call to call, so that a repeated call allocates nothing.
  RoundProgress* fresh_progress(std::size_t count) {
    if (progress_.size() < count) progress_ = std::vector<RoundProgress>(count);
    for (std::size_t i = 0; i < count; ++i) progress_[i].done.store(0, std::memory_order_relaxed);
    return progress_.data();
  }

 private:
  std::optional<ArenaLease> own_;  // Nothing to run in the caller's arena.
  tbb::affinity_partitioner affinity_;
  std::vector<RoundProgress> progress_;
};

class Executor::Rounds {
 public:
  Rounds(const Executor& executor, std::size_t count, std::size_t rounds, RoundTask task)
      : executor_(executor),
        count_(count),
        rounds_(rounds),
        task_(task),
        progress_(executor.scheduler().fresh_progress(count)) {}

  void run() {
    Scheduler& scheduler = executor_.scheduler();
    // The group is made within a task, so that it belongs to the isolated context too.
    const auto run_all = [&](const Indices& /*only*/) {
      tbb::task_group restarted;
      const auto start = [&](const Indices& range) {
        for (std::size_t i = range.begin(); i != range.end(); ++i) carry_on(i, restarted);
      };
      Scheduler::share(count_, executor_, start, scheduler.affinity());
      restarted.wait();
    };
    fork_.release();
    scheduler.enter([&](tbb::task_group_context& context) {
      tbb::parallel_for(Indices(0, 1), run_all, tbb::simple_partitioner(), context);
    });
    join_.acquire();
  }

 private:
  // Each of the two exchanges must be seen before the load that follows it, or a task is lost.
  // Stores would do on a real Arm, but QEMU 7.2 lets a load overtake them.
  void carry_on(std::size_t index, tbb::task_group& restarted) {
    fork_.acquire();
    RoundProgress& own = progress_[index];
    executor_.run_here(index, index + 1, current_slot(), [&](std::size_t /*index*/, unsigned slot) {
      for (std::size_t round = own.done; round < rounds_; ++round) {
        const std::size_t other = (index + (round % 2 != 0 ? 1 : count_ - 1)) % count_;
        RoundProgress& neighbour = progress_[other];
        if (neighbour.done < round) {
          // The neighbour may finish just now, so look again after saying where the task was left.
          own.left_at.exchange(round);
          if (neighbour.done < round || !claim(own, round)) return;
        }
        own.results.acquire();
        neighbour.results.acquire();
        task_(index, round, slot);
        own.results.release();
        own.done.exchange(round + 1);
        // In the next round, it is this neighbour that depends on the task.
        if (claim(neighbour, round + 1)) {
          restarted.run([this, other, &restarted] { carry_on(other, restarted); });
        }
      }
    });
    join_.release();
  }

  static bool claim(RoundProgress& task, std::size_t round) noexcept {
    return task.left_at == round &&
           task.left_at.compare_exchange_strong(round, RoundProgress::kRunning);
  }

  const Executor& executor_;
  std::size_t count_;
  std::size_t rounds_;
  RoundTask task_;
  RoundProgress* progress_;
  Ordering fork_;
  Ordering join_;
};

Executor::Executor(const Options& options)
    : threads_asked_(options.threads()),
      allowed_(options.pinned() ? allowed_processors() : std::vector<unsigned>()),
      placement_(options.placement()) {}

Executor::~Executor() {
  if (has_inherited_tbb()) std::ignore = scheduler_.release();  // Even freeing it may take a lock.
}

Executor::Scheduler& Executor::scheduler() const {
  std::call_once(scheduler_made_,
                 [&] { scheduler_ = std::make_unique<Scheduler>(threads_asked_); });
  return *scheduler_;
}

unsigned Executor::threads() const {
  const unsigned count = slots();
  return count == 1 ? 1 : within_process_limit(count);
}

unsigned Executor::slots() const {
  return threads_asked_ == 1 || has_inherited_tbb() ? 1 : scheduler().slots();
}

const std::vector<Processor>& Executor::processors() const {
  if (allowed_.empty()) return processors_;
  std::call_once(threads_placed_, [&] {
    processors_ = place_threads(Hardware::here(), allowed_, slots(), placement_);
  });
  return processors_;
}

void Executor::run(std::size_t count, Task task) const {
  if (count <= 1 || slots() == 1) return run_here(0, count, 0, task);
  const tbb::auto_partitioner partitioner;
  scheduler().run(count, *this, task, partitioner);
}

void Executor::run_with_affinity(std::size_t count, Task task) {
  if (count <= 1 || slots() == 1) return run_here(0, count, 0, task);
  scheduler().run(count, *this, task, scheduler().affinity());
}

void Executor::run_rounds(std::size_t count, std::size_t rounds, RoundTask task) {
  if (replay) return replay(count, rounds, task);
  if (rounds > 1 && count > 1 && slots() > 1) return Rounds(*this, count, rounds, task).run();
  for (std::size_t round = 0; round < rounds; ++round) {
    run_with_affinity(count, [&](std::size_t index, unsigned slot) { task(index, round, slot); });
  }
}

void Executor::run_here(std::size_t first, std::size_t end, unsigned slot, Task task) const {
  // Only for these tasks, because the threads are the process's and must not stay bound.
  std::optional<Pin> pin;
  if (!allowed_.empty())
    pin.emplace(std::span(&processors()[slot % processors().size()].number, 1));
  for (std::size_t index = first; index != end; ++index) task(index, slot);
}

}  // namespace tilelife::detail
