#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>

#include "parallel/executor.hpp"

namespace tilelife::detail {

/// The caller's request to stop, if there can be one.
class StopToken {
 public:
  StopToken() noexcept = default;
  explicit StopToken(const std::atomic<bool>* flag) noexcept : flag_(flag) {}

  /// The same, but also requested once this time is up.
  [[nodiscard]] StopToken within(double seconds) const noexcept {
    const std::chrono::duration<double> time(std::min(seconds, 1e9));
    StopToken token = *this;
    token.deadline_ = Clock::now() + std::chrono::duration_cast<Clock::duration>(time);
    return token;
  }

  [[nodiscard]] bool requested() const noexcept {
    return (flag_ != nullptr && flag_->load(std::memory_order_relaxed)) ||
           (deadline_ != Clock::time_point::max() && Clock::now() >= deadline_);
  }

 private:
  using Clock = std::chrono::steady_clock;

  const std::atomic<bool>* flag_ = nullptr;
  Clock::time_point deadline_ = Clock::time_point::max();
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
