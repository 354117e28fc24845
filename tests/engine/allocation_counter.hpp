#pragma once

#include <cstddef>

namespace tilelife::test {

/// The calls of operator new that this thread has made.
std::size_t allocations() noexcept;

}  // namespace tilelife::test
