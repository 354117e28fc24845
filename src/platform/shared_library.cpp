#include "platform/shared_library.hpp"

#include <dlfcn.h>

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

}  // namespace tilelife::detail
