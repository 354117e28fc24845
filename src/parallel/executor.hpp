#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "base/function_ref.hpp"
#include "platform/hardware.hpp"
#include "tilelife/options.hpp"

namespace tilelife::detail {

/// Runs tasks on oneTBB's threads. With one thread or one task, or in a fork of a process that had
/// used oneTBB, it is a plain loop that never enters oneTBB.
class Executor {
 public:
  /// `slot` is below slots(), and no other running task of the same call has it.
  using Task = FunctionRef<void(std::size_t index, unsigned slot)>;

  explicit Executor(const Options& options);
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  ~Executor();

  /// Binds the threads to these processors, in place of all that the process may use.
  void pin_to(const std::vector<unsigned>& processors) { allowed_ = processors; }

  // By default these two depend on the arena that the calling thread is in.

  /// The most tasks that run at once.
  [[nodiscard]] unsigned threads() const;
  [[nodiscard]] unsigned slots() const;

  /// The processor of each slot, or none unless the threads are pinned. If there is a task for each
  /// slot, then task i goes to slot i.
  [[nodiscard]] const std::vector<Processor>& processors() const;

  /// Runs the tasks 0 to count - 1 and waits for them. Safe to call from several threads.
  void run(std::size_t count, Task task) const;

  /// Like run, but gives each task to the thread that had it last time, where its memory is near.
  void run_with_affinity(std::size_t count, Task task);

  /// Runs each task for the rounds 0 to rounds - 1, with no barrier between them. A round starts
  /// once the round before it has ended, both in the task itself and in a neighbour: for an odd
  /// round the next task, and for an even one the previous, counted round a ring. No thread waits
  /// for a task: one that is not ready is left, and its neighbour starts it again.
  using RoundTask = FunctionRef<void(std::size_t index, std::size_t round, unsigned slot)>;
  void run_rounds(std::size_t count, std::size_t rounds, RoundTask task);

  /// Takes the place of run_rounds, for the benchmark that predicts larger machines.
  std::function<void(std::size_t count, std::size_t rounds, RoundTask)> replay;

 private:
  class Scheduler;
  class Rounds;
  void run_here(std::size_t first, std::size_t end, unsigned slot, Task task) const;

  /// Made when first needed: starting oneTBB takes longer than a small job does.
  Scheduler& scheduler() const;

  unsigned threads_asked_;
  mutable std::once_flag scheduler_made_;
  mutable std::unique_ptr<Scheduler> scheduler_;
  std::vector<unsigned> allowed_;  // Empty unless pinned.
  Placement placement_;
  mutable std::once_flag threads_placed_;
  mutable std::vector<Processor> processors_;
};

}  // namespace tilelife::detail
