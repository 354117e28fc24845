#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include <mutex>
#include "base/function_ref.hpp"
#include "tilelife/options.hpp"

namespace tilelife::detail {

/// Runs tasks on oneTBB's threads. With one thread, or one task, it is a plain loop that never
/// enters oneTBB.
class Executor {
 public:
  /// `slot` is below slots(), and no other running task of the same call has it.
  using Task = FunctionRef<void(std::size_t index, unsigned slot)>;

  explicit Executor(const Options& options);
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  ~Executor();

  /// Binds the threads to these processors, in place of all that the process may use.
  void pin_to(const std::vector<unsigned>& processors) { processors_ = processors; }

  // By default these two depend on the arena that the calling thread is in.

  /// The most tasks that run at once.
  [[nodiscard]] unsigned threads() const;
  [[nodiscard]] unsigned slots() const;

  /// Runs the tasks 0 to count - 1 and waits for them. Safe to call from several threads.
  void run(std::size_t count, Task task) const;

  /// Like run, but gives each task to the thread that had it last time, where its memory is near.
  void run_with_affinity(std::size_t count, Task task);

 private:
  class Scheduler;
  void run_here(std::size_t first, std::size_t end, unsigned slot, Task task) const;

  /// Made when first needed: starting oneTBB takes longer than a small job does.
  Scheduler& scheduler() const;

  unsigned threads_asked_;
  mutable std::once_flag scheduler_made_;
  mutable std::unique_ptr<Scheduler> scheduler_;
  std::vector<unsigned> processors_;  // Empty unless pinned.
};

}  // namespace tilelife::detail
