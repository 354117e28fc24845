#pragma once

// A Universe that Python's threads can share, and that Python's signal handlers can interrupt.

#include <pybind11/pybind11.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <mutex>

#include "gil.hpp"
#include "tilelife/universe.hpp"

namespace tilelife::python {

/// A flag that SIGINT sets on its way to Python's own handler, which would only take a note. One
/// pass of an engine can last minutes. As in Python, only the main thread hears of signals.
class InterruptFlag {
 public:
  InterruptFlag() noexcept {
    if (syscall(SYS_gettid) != getpid()) return;
    // A signal handler that runs under one flag may call the library, and so make another.
    if (is_relayed || sigaction(SIGINT, nullptr, &original) != 0) return;
    relaying_ = (original.sa_flags & SA_SIGINFO) == 0 && original.sa_handler != SIG_DFL &&
                original.sa_handler != SIG_IGN;
    if (!relaying_) return;
    is_relayed = true;
    main_flag = false;
    struct sigaction relay = original;
    relay.sa_handler = [](int signal) {
      original.sa_handler(signal);
      main_flag = true;
    };
    sigaction(SIGINT, &relay, nullptr);
  }

  InterruptFlag(const InterruptFlag&) = delete;
  InterruptFlag& operator=(const InterruptFlag&) = delete;

  ~InterruptFlag() {
    if (!relaying_) return;
    sigaction(SIGINT, &original, nullptr);
    is_relayed = false;
  }

  [[nodiscard]] std::atomic<bool>& get() noexcept { return relaying_ ? main_flag : own_flag_; }

 private:
  static inline struct sigaction original;
  static inline std::atomic<bool> main_flag;
  static inline bool is_relayed = false;
  std::atomic<bool> own_flag_ = false;
  bool relaying_ = false;
};

/// Lets Python's signal handlers run during work without the GIL. Taking the GIL may mean waiting
/// for another thread, so it does that only after SIGINT, and otherwise a few times a second.
class SignalChecker {
 public:
  /// Errors: whatever a handler raises.
  void operator()() {
    const auto now = std::chrono::steady_clock::now();
    if (!interrupted_.get().exchange(false) && now < due_) return;
    due_ = now + kSlice;
    const GilHeld held;
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
  }

  static constexpr std::chrono::milliseconds kSlice{200};

 private:
  InterruptFlag interrupted_;
  std::chrono::steady_clock::time_point due_ = std::chrono::steady_clock::now() + kSlice;
};

/// Its members are called with the GIL, and work without it.
class SharedUniverse {
 public:
  SharedUniverse(const Pattern& pattern, const Options& options)
      : life_((GilReleased(), Universe(pattern, options))) {}

  template <class Action>
  auto with_lock(const Action& action) {
    const GilReleased released;
    const std::lock_guard lock(mutex_);
    return action(life_);
  }

  /// Works in slices. Between them the lock is free, so a signal handler may use the universe.
  void step(std::uint64_t generations) {
    while (generations != 0) {
      generations -= with_lock([=](Universe& life) { return step_briefly(life, generations); });
      if (PyErr_CheckSignals() != 0) throw pybind11::error_already_set();
    }
  }

 private:
  static std::uint64_t step_briefly(Universe& life, std::uint64_t generations) {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point end = Clock::now() + SignalChecker::kSlice;
    InterruptFlag stop;
    return life.step(generations, &stop.get(), [&](std::uint64_t /*generation*/) {
      if (Clock::now() >= end) stop.get() = true;
    });
  }

  Universe life_;
  std::mutex mutex_;
};

}  // namespace tilelife::python
