#include "engine/gpu/drivers.hpp"

#include <algorithm>
#include <atomic>
#include <cstdint>

#include "platform/fork_hooks.hpp"
#include "platform/system_library.hpp"

namespace tilelife::detail::gpu {
namespace {

std::atomic<bool> are_drivers_loaded = false;
bool are_drivers_inherited = false;  // Changes only while the process has one thread.

[[maybe_unused]] const bool kNotesForks =
    add_fork_hooks(nullptr, nullptr, [] { are_drivers_inherited = are_drivers_loaded; });

void* platform_lister_of_library() noexcept {
  return system_symbol("libOpenCL.so.1", "clGetPlatformIDs");
}

/// NVIDIA's container runtime brings the driver, but neither that library nor an entry in its list.
void* platform_lister_of_nvidia() noexcept {
  auto* const look_up = reinterpret_cast<void* (*)(const char*)>(
      system_symbol("libnvidia-opencl.so.1", "clGetExtensionFunctionAddress"));
  return look_up != nullptr ? look_up("clIcdGetPlatformIDsKHR") : nullptr;
}

}  // namespace

std::vector<void*> load_platforms() {
  are_drivers_loaded = true;
  using Lister = std::int32_t(std::uint32_t room, void** platforms, std::uint32_t* count);
  std::vector<void*> platforms;
  for (void* const symbol : {platform_lister_of_library(), platform_lister_of_nvidia()}) {
    auto* const list = reinterpret_cast<Lister*>(symbol);
    std::uint32_t count = 0;
    if (list == nullptr || list(0, nullptr, &count) != 0) continue;
    std::vector<void*> found(count);
    if (list(count, found.data(), nullptr) != 0) continue;
    for (void* const platform : found) {
      if (std::ranges::count(platforms, platform) == 0) platforms.push_back(platform);
    }
  }
  return platforms;
}

bool has_opencl_library() noexcept { return platform_lister_of_library() != nullptr; }

bool has_inherited_drivers() noexcept { return are_drivers_inherited; }

}  // namespace tilelife::detail::gpu
