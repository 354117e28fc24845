#pragma once

#include <oneapi/tbb/task_arena.h>

#include <list>

namespace tilelife::detail {

/// Sole use of an arena of a given size, which goes back to a pool afterwards.
///
/// oneTBB frees an arena only once a worker has visited it, and slows down with every one that is
/// waiting for that. Without the pool, a loop of short calls would get slower and slower.
class ArenaLease {
 public:
  explicit ArenaLease(unsigned threads);
  ArenaLease(const ArenaLease&) = delete;
  ArenaLease& operator=(const ArenaLease&) = delete;
  ~ArenaLease();

  [[nodiscard]] tbb::task_arena& arena() noexcept { return held_.front(); }
  [[nodiscard]] unsigned threads() const noexcept { return threads_; }

 private:
  unsigned threads_;
  std::list<tbb::task_arena> held_;  // One node, so that giving it back cannot fail.
};

}  // namespace tilelife::detail
