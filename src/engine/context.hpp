#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>

#include "core/edges.hpp"
#include "core/memory.hpp"
#include "kernel/kernels.hpp"
#include "parallel/executor.hpp"
#include "tilelife/options.hpp"
#include "tilelife/rule.hpp"
#include "tilelife/topology.hpp"

namespace tilelife::detail {

/// What an engine runs with: the caller's choices, checked and resolved.
struct Context {
  /// For arrays, whose size changes from call to call. Errors: those of kernels_for.
  Context(const Rule& chosen_rule, Boundary boundary, const Options& chosen_options)
      : rule(chosen_rule),
        kernel_rule(chosen_rule),
        torus(boundary == Boundary::torus),
        options(chosen_options),
        kernels(kernels_for(options.isa())),
        cap(options.max_memory()),
        executor(options) {}

  Context(const Rule& chosen_rule, const Topology& space, const Options& chosen_options)
      : Context(chosen_rule, is_twisted(space) ? Boundary::dead : space.boundary(),
                chosen_options) {
    topology = space;
  }

  void set_rule(const Rule& next) noexcept {
    if (next == rule) return;
    rule = next;
    kernel_rule = KernelRule(next);
  }

  Rule rule;
  KernelRule kernel_rule;
  Topology topology;  ///< Not set for arrays.

  /// Whether the kernels wrap round. They take twisted edges for dead ones, which engines mend.
  bool torus;

  Options options;
  const Kernels& kernels;
  MemoryCap cap;
  Executor executor;
};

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
inline bool run_unless_stopped(Context& context, std::size_t count, StopToken stop,
                               FunctionRef<void(std::size_t task)> task) {
  std::atomic<bool> whole = true;
  context.executor.run_with_affinity(count, [&](std::size_t index, unsigned /*slot*/) {
    if (stop.requested()) return whole.store(false, std::memory_order_relaxed);
    task(index);
  });
  return whole;
}

}  // namespace tilelife::detail
