#pragma once

#include <chrono>

namespace tilelife::detail {

/// Runs from its construction.
class Stopwatch {
 public:
  [[nodiscard]] double seconds() const noexcept {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

template <class Action>
double seconds_for(const Action& action) {
  const Stopwatch stopwatch;
  action();
  return stopwatch.seconds();
}

}  // namespace tilelife::detail
