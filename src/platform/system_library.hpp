#pragma once

namespace tilelife::detail {

/// Loads for good a library that the system looks up, such as `libOpenCL.so.1`. Returns null if
/// there is no such library, or if it lacks the symbol.
void* system_symbol(const char* library, const char* name) noexcept;

}  // namespace tilelife::detail
