#pragma once

#include <atomic>

#include "parallel/executor.hpp"

namespace tilelife::detail {

/// The caller's request to stop, if there can be one.
class StopToken {
 public:
  StopToken() noexcept = default;
  explicit StopToken(const std::atomic<bool>* flag) noexcept : flag_(flag) {}

  [[nodiscard]] bool requested() const noexcept {
    return flag_ != nullptr && flag_->load(std::memory_order_relaxed);
  }

 private:
  const std::atomic<bool>* flag_ = nullptr;
};

/// Runs each task with affinity, but skips those that start after a stop request.
/// Returns whether they all ran.
inline bool run_unless_stopped(Executor& executor, std::size_t count, StopToken stop,
                               FunctionRef<void(std::size_t task)> task) {
  std::atomic<bool> whole = true;
  executor.run_with_affinity(count, [&](std::size_t index, unsigned /*slot*/) {
    if (stop.requested()) return whole.store(false, std::memory_order_relaxed);
    task(index);
  });
  return whole;
}

}  // namespace tilelife::detail
