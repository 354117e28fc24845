#pragma once

// Hearing Python's signals during long work without the GIL.

#include <atomic>
#include <chrono>
#include <functional>
#include <optional>

#include "cells/watched.hpp"
#include "platform/interrupt_flag.hpp"
#include "python/gil.hpp"

namespace tilelife::python {

/// Lets Python's signal handlers run during work without the GIL. Taking the GIL may mean waiting
/// for another thread, so it does that only after SIGINT, and otherwise a few times a second.
class SignalChecker {
 public:
  /// Errors: whatever a handler raises.
  void operator()() {
    const auto now = std::chrono::steady_clock::now();
    if (!interrupted_)
      interrupted_.emplace();  // It takes system calls, which brief work is spared.
    if (!interrupted_->get().exchange(false) && now < due_) return;
    due_ = now + kSlice;
    const GilHeld held;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  }

  static constexpr std::chrono::milliseconds kSlice{200};

 private:
  std::optional<detail::InterruptFlag> interrupted_;
  std::chrono::steady_clock::time_point due_;
};

/// Calls action(pattern) without the GIL, and lets signal handlers run while it visits the cells.
template <class Action>
auto with_cells(const Pattern& pattern, const Action& action) {
  SignalChecker check_signals;
  const GilReleased released;
  return action(detail::watched(pattern, std::ref(check_signals)));
}

/// Ends work that has no other way to stop.
struct Interrupted {};

inline std::function<void()> throw_on(const std::atomic<bool>* stop) {
  return [stop] {
    if (*stop) throw Interrupted();
  };
}

/// Calls work(stop flag) without the GIL until it returns true. SIGINT sets the flag, and handlers
/// run between the calls, so the work may hold a lock.
template <class Work>
void run_until_done(const Work& work) {
  for (bool is_done = false; !is_done;) {
    {
      const GilReleased released;
      detail::InterruptFlag interrupted;
      try {
        is_done = work(&interrupted.get());
      } catch (const Interrupted&) {
        is_done = false;
      }
    }
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  }
}

}  // namespace tilelife::python
