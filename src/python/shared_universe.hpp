#pragma once

// A Universe that Python's threads can share, and that Python's signal handlers can interrupt.

#include <pybind11/pybind11.h>

#include <array>
#include <chrono>
#include <functional>
#include <limits>
#include <mutex>
#include <optional>

#include "cells/watched.hpp"
#include "platform/interrupt_flag.hpp"
#include "python/gil.hpp"
#include "tilelife/universe.hpp"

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
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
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

/// Call this without the GIL. Signal handlers run while a large soup is built.
inline Universe build_universe(const Pattern& pattern, const Options& options) {
  SignalChecker check_signals;
  return Universe(pattern, options, std::ref(check_signals));
}

/// Its members are called with the GIL, and work without it.
class SharedUniverse {
 public:
  SharedUniverse(const Pattern& pattern, const Options& options)
      : life_((GilReleased(), build_universe(pattern, options))),
        cells_(cells_on(pattern.topology())) {}

  template <class Action>
  auto with_lock(const Action& action) {
    const GilReleased released;
    const std::lock_guard lock(mutex_);
    return action(life_);
  }

  /// Works in slices. Between them the lock is free, so a signal handler may use the universe.
  void step(std::uint64_t generations) {
    // Listening for signals would take longer than a small step does.
    constexpr double kUpdatesUnheard = 0x1p24;
    if (cells_ * static_cast<double>(generations) <= kUpdatesUnheard) {
      return with_lock([=](Universe& life) { life.step(generations); });
    }
    while (generations != 0) {
      generations -= with_lock([=](Universe& life) { return step_briefly(life, generations); });
      if (PyErr_CheckSignals() != 0) throw pybind11::error_already_set();
    }
  }

  /// Fills every row, one at a time, so that a signal handler may use the universe here too.
  void record(std::uint64_t every, const Series& series) {
    with_lock([&](Universe& life) { life.record(0, every, series); });
    for (std::size_t row = 1; row < series.rows; ++row) {
      step(every - 1);
      with_lock([&](Universe& life) { record_step(life, series, row); });
      if (PyErr_CheckSignals() != 0) throw pybind11::error_already_set();
    }
  }

 private:
  /// A narrow row costs as much as a word of cells.
  static double cells_on(const Topology& topology) {
    if (!topology.is_bounded()) return std::numeric_limits<double>::max();
    return static_cast<double>(topology.width() + 64) * static_cast<double>(topology.height());
  }

  static void record_step(Universe& life, const Series& series, std::size_t row) {
    std::array<std::uint64_t, 2> births{};
    std::array<std::uint64_t, 2> deaths{};
    const bool counts_changes = series.births != nullptr || series.deaths != nullptr;
    life.record(1, 1,
                {2, nullptr, counts_changes ? births.data() : nullptr,
                 counts_changes ? deaths.data() : nullptr});
    const auto at_row = [row](auto* array) { return array != nullptr ? array + row : nullptr; };
    life.record(0, 1, {1, at_row(series.population), nullptr, nullptr, at_row(series.bounds)});
    if (series.births != nullptr) series.births[row] = births[1];
    if (series.deaths != nullptr) series.deaths[row] = deaths[1];
  }

  static std::uint64_t step_briefly(Universe& life, std::uint64_t generations) {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point end = Clock::now() + SignalChecker::kSlice;
    detail::InterruptFlag stop;
    return life.step(generations, &stop.get(), [&](std::uint64_t /*generation*/) {
      if (Clock::now() >= end) stop.get() = true;
    });
  }

  Universe life_;
  double cells_;
  std::mutex mutex_;
};

template <class Action>
auto with_cells(SharedUniverse& universe, const Action& action) {
  return universe.with_lock(action);
}

}  // namespace tilelife::python
