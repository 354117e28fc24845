#include "platform/openmp.hpp"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <set>
#include <string>

#include "base/function_ref.hpp"

namespace tilelife::detail {
namespace {

/// Passes on a handle of the program and of each library that it has loaded.
void for_each_loaded_object(FunctionRef<void(void* handle)> take) {
  std::vector<std::string> objects;  // Listed first, because the listing holds the loader's lock.
  dl_iterate_phdr(
      [](dl_phdr_info* info, std::size_t /*size*/, void* list) {
        static_cast<std::vector<std::string>*>(list)->emplace_back(info->dlpi_name);
        return 0;
      },
      &objects);
  for (const std::string& object : objects) {
    void* const handle = dlopen(object.empty() ? nullptr : object.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (handle == nullptr) continue;
    take(handle);
    dlclose(handle);
  }
}

template <class Function>
Function* function_in(void* handle, const char* name) {
  return reinterpret_cast<Function*>(dlsym(handle, name));
}

/// None unless the object has a runtime of OpenMP 4.5 or later.
std::vector<std::vector<unsigned>> places_of(void* handle) {
  auto* const count = function_in<int()>(handle, "omp_get_num_places");
  auto* const size_of = function_in<int(int)>(handle, "omp_get_place_num_procs");
  auto* const list = function_in<void(int, unsigned*)>(handle, "omp_get_place_proc_ids");
  std::vector<std::vector<unsigned>> places;
  if (count == nullptr || size_of == nullptr || list == nullptr) return places;
  for (int place = 0; place < count(); ++place) {
    list(place, places.emplace_back(size_of(place)).data());
    std::ranges::sort(places.back());
  }
  return places;
}

}  // namespace

std::vector<OpenMpRuntime> loaded_openmp_runtimes() {
  std::vector<OpenMpRuntime> runtimes;
  for_each_loaded_object([&](void* handle) {
    const OpenMpRuntime runtime{function_in<int()>(handle, "omp_get_max_threads"),
                                function_in<void(int)>(handle, "omp_set_num_threads")};
    if (runtime.get_threads != nullptr && runtime.set_threads != nullptr &&
        std::ranges::count(runtimes, runtime) == 0) {
      runtimes.push_back(runtime);
    }
  });
  return runtimes;
}

std::vector<unsigned> processors_of_openmp_places(const std::vector<unsigned>& mask) {
  // Asking would start LLVM's runtime, and searching the libraries takes longer than a small job.
  constexpr std::array kRequests{"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY"};
  // NOLINTNEXTLINE(concurrency-mt-unsafe): the library never sets these.
  if (std::ranges::none_of(kRequests, [](const char* name) { return std::getenv(name); }))
    return {};

  std::set<unsigned> all;
  for_each_loaded_object([&](void* handle) {
    const std::vector<std::vector<unsigned>> places = places_of(handle);
    if (std::ranges::count(places, mask) == 0) return;
    for (const std::vector<unsigned>& place : places) all.insert(place.begin(), place.end());
  });
  return {all.begin(), all.end()};
}

}  // namespace tilelife::detail
