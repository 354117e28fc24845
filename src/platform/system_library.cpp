#include "platform/system_library.hpp"

#include <dlfcn.h>

namespace tilelife::detail {

void* system_symbol(const char* library, const char* name) noexcept {
  void* const handle = dlopen(library, RTLD_NOW | RTLD_LOCAL);
  return handle != nullptr ? dlsym(handle, name) : nullptr;
}

}  // namespace tilelife::detail
