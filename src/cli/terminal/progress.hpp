#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <thread>

namespace tilelife::cli {

/// A line that appears on a terminal once work has taken a second, and is erased at the end:
///
///     41,200 of 100,000 generations (41%), 13.7k/s, 4 s left
///
/// A thread of its own draws it, so the work pays for one store, and the line is there even while
/// a single step takes long.
class ProgressLine {
 public:
  /// Counts `unit`s from `first` up to `last`. With `may_end_early`, that is only a limit.
  ProgressLine(std::string unit, std::uint64_t last, std::uint64_t first = 0,
               bool may_end_early = false);

  /// From any thread.
  void show(std::uint64_t reached) noexcept { reached_.store(reached, std::memory_order_relaxed); }

 private:
  void draw_until(const std::stop_token& stop);
  [[nodiscard]] std::string text(std::uint64_t reached, double rate) const;

  std::string unit_;
  std::uint64_t first_;
  std::uint64_t last_;
  bool may_end_early_;
  std::atomic<std::uint64_t> reached_;
  std::jthread drawer_;  // Last, so that it ends first.
};

}  // namespace tilelife::cli
