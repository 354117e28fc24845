#pragma once

#include <pthread.h>

namespace tilelife::detail {

/// From now on, the thread that forks calls these just before, and just after in either process.
inline void add_fork_hooks(void (*before)(), void (*in_parent)(), void (*in_child)()) noexcept {
  pthread_atfork(before, in_parent, in_child);
}

}  // namespace tilelife::detail
