#pragma once

// Telling a user's kernel how many threads to run, through OpenMP, oneTBB and kernel_threads().
// Throughout, a count of 0 leaves those as they are.

#include <vector>

#include "base/function_ref.hpp"
#include "platform/openmp.hpp"

namespace tilelife::detail {

/// For the caller's own process, whose global state it leaves alone.
class KernelThreads {
 public:
  /// Calls `work` on this thread. oneTBB stays within the process's limit.
  void run(unsigned threads, FunctionRef<void()> work) const;

  /// For a forked child, which may change anything: calls `work` with the count also in the
  /// environment and in oneTBB's limit.
  void run_in_child(unsigned threads, FunctionRef<void()> work) const;

 private:
  std::vector<OpenMpRuntime> runtimes_ = loaded_openmp_runtimes();
};

/// For a forked child: sets OMP_NUM_THREADS for the libraries and programs that it starts.
void export_thread_count(unsigned threads);

}  // namespace tilelife::detail
