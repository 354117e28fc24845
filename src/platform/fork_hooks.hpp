#pragma once

#include <pthread.h>

#include <mutex>

namespace tilelife::detail {

/// From now on, the thread that forks calls these just before, and just after in either process.
/// Any may be null. Returns whether the system had room for them.
inline bool add_fork_hooks(void (*before)(), void (*in_parent)(), void (*in_child)()) noexcept {
  return pthread_atfork(before, in_parent, in_child) == 0;
}

/// From now on, the thread that forks holds this mutex meanwhile. Otherwise a child could find it
/// held by a thread that the fork left behind.
template <std::mutex& (*kMutex)()>
bool hold_during_forks() noexcept {
  const auto unlock = [] { kMutex().unlock(); };
  return add_fork_hooks([] { kMutex().lock(); }, unlock, unlock);
}

}  // namespace tilelife::detail
