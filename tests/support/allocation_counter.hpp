#pragma once

#include <cstddef>

namespace tilelife::test {

/// The calls of operator new that this thread has made.
std::size_t allocations() noexcept;

/// Makes the call fail that would bring allocations() to this number.
void fail_allocation(std::size_t number) noexcept;

}  // namespace tilelife::test
