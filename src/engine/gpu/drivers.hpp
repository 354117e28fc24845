#pragma once

// Finding and loading OpenCL's drivers.

#include <vector>

namespace tilelife::detail::gpu {

/// The `cl_platform_id` of each driver.
std::vector<void*> load_platforms();

/// Whether the system has the library that reads the list of drivers.
bool has_opencl_library() noexcept;

/// Whether this process is a fork of one that had loaded the drivers. Their threads are then gone,
/// and any call may wait for those for ever.
bool has_inherited_drivers() noexcept;

}  // namespace tilelife::detail::gpu
