#pragma once

// How many threads really work at once, in the processes that descend from this one.

#include <cstdint>
#include <string>
#include <vector>

#include "base/function_ref.hpp"

namespace tilelife::detail {

/// One thread at one moment.
struct ThreadSample {
  int id = 0;
  bool is_runnable = false;       ///< On a processor, or waiting for one.
  std::uint64_t nanoseconds = 0;  ///< Its processor time so far.
  bool is_main = false;           ///< It is the first thread of its process.
};

/// The threads that are at work in most of the moments, or 0 if there are too few moments to tell.
/// A thread that waits for a processor counts, so the answer holds on a busy or small machine.
unsigned count_working_threads(std::vector<std::vector<ThreadSample>> moments);

struct ThreadActivity {
  unsigned threads = 0;
  std::string mpi_library;  ///< The file of one that a descendant had loaded, if any.
};

/// Calls `work`, and looks at the threads a hundred times a second. That takes processor time, so
/// `work` should not be a timing.
ThreadActivity watch_threads(bool includes_this_process, FunctionRef<void()> work);

}  // namespace tilelife::detail
