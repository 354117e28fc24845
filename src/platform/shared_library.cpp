#include "platform/shared_library.hpp"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <exception>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace tilelife::detail {

void* load_symbol(const std::filesystem::path& library, const std::string& name) {
  // Where the C++ runtime is linked statically, its unwinder is set up by its first throw. Until
  // then it aborts when it meets an exception from the library's own runtime.
  try {
    throw std::exception();
  } catch (const std::exception&) {
  }
  // With a folder in front, the name is never looked up among the system's libraries.
  void* const handle = dlopen(("." / library).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread of the worker loads anything.
    fail(ErrorKind::bad_input, "cannot load the library: {}", escape_name(dlerror()));
  }
  return dlsym(handle, name.c_str());
}

std::vector<OpenMpRuntime> loaded_openmp_runtimes() {
  std::vector<std::string> objects;  // Listed first, because the listing holds the loader's lock.
  dl_iterate_phdr(
      [](dl_phdr_info* info, std::size_t /*size*/, void* list) {
        static_cast<std::vector<std::string>*>(list)->emplace_back(info->dlpi_name);
        return 0;
      },
      &objects);

  std::vector<OpenMpRuntime> runtimes;
  for (const std::string& object : objects) {
    void* const handle = dlopen(object.empty() ? nullptr : object.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (handle == nullptr) continue;
    const OpenMpRuntime runtime{
        reinterpret_cast<int (*)()>(dlsym(handle, "omp_get_max_threads")),
        reinterpret_cast<void (*)(int)>(dlsym(handle, "omp_set_num_threads"))};
    if (runtime.get_threads != nullptr && runtime.set_threads != nullptr &&
        std::ranges::count(runtimes, runtime) == 0) {
      runtimes.push_back(runtime);
    }
    dlclose(handle);
  }
  return runtimes;
}

}  // namespace tilelife::detail
