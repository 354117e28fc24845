#include "parallel/arena_lease.hpp"

#include <algorithm>
#include <mutex>

#include "platform/fork_hooks.hpp"

namespace tilelife::detail {
namespace {

struct Pool {
  std::mutex mutex;
  std::list<tbb::task_arena> idle;
};

/// Never destroyed, because a caller's static object may hold a lease until the very end.
Pool& pool() {
  static Pool& instance = *new Pool;
  return instance;
}

std::mutex& pool_mutex() { return pool().mutex; }
[[maybe_unused]] const bool kPoolSurvivesForks = hold_during_forks<pool_mutex>();

}  // namespace

ArenaLease::ArenaLease(unsigned threads) : threads_(threads) {
  const auto size = static_cast<int>(threads);
  const std::lock_guard lock(pool().mutex);
  std::list<tbb::task_arena>& idle = pool().idle;
  const auto found = std::ranges::find(idle, size, &tbb::task_arena::max_concurrency);
  if (found == idle.end()) {
    held_.emplace_back(size);
  } else {
    held_.splice(held_.end(), idle, found);
  }
}

ArenaLease::~ArenaLease() {
  const std::lock_guard lock(pool().mutex);
  pool().idle.splice(pool().idle.begin(), held_);
}

}  // namespace tilelife::detail
