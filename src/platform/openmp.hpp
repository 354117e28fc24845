#pragma once

// The OpenMP runtimes that the caller's program has loaded. The library links none.

#include <vector>

namespace tilelife::detail {

/// omp_get_max_threads and omp_set_num_threads, which concern the calling thread alone.
struct OpenMpRuntime {
  int (*get_threads)();
  void (*set_threads)(int threads);

  bool operator==(const OpenMpRuntime&) const = default;
};

/// Python's modules may each bring one.
std::vector<OpenMpRuntime> loaded_openmp_runtimes();

/// Under OMP_PROC_BIND or OMP_PLACES, OpenMP binds each of its threads to one of the places into
/// which it has divided the process's processors. GCC's does so to the main thread before main().
///
/// If `mask` is such a place, returns the processors of all places, and otherwise none. Both lists
/// are in ascending order.
std::vector<unsigned> processors_of_openmp_places(const std::vector<unsigned>& mask);

}  // namespace tilelife::detail
