#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace tilelife::detail {

/// Loads the library for good, and returns null if it lacks the symbol. For a child
/// process. Errors: bad_input.
void* load_symbol(const std::filesystem::path& library, const std::string& name);

/// omp_get_max_threads and omp_set_num_threads, which concern the calling thread alone.
struct OpenMpRuntime {
  int (*get_threads)();
  void (*set_threads)(int threads);

  bool operator==(const OpenMpRuntime&) const = default;
};

/// Those that this process has loaded. Python's modules may each bring one.
std::vector<OpenMpRuntime> loaded_openmp_runtimes();

}  // namespace tilelife::detail
