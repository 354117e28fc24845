#pragma once

// A Universe that Python's threads can share, and that Python's signal handlers can interrupt.

#include <array>
#include <chrono>
#include <functional>

#include "python/shared.hpp"
#include "python/signals.hpp"
#include "tilelife/error.hpp"
#include "tilelife/universe.hpp"

namespace tilelife::python {

/// Listening for signals would take longer than a small step does.
inline constexpr double kUpdatesUnheard = 0x1p24;

class SharedUniverse : public Shared<Universe> {
 public:
  SharedUniverse(const Pattern& pattern, const Options& options)
      : Shared(build(pattern, options), cells_on(pattern.topology())) {}

  /// Works in slices. Between them the lock is free, so a signal handler may use the universe.
  void step(std::uint64_t generations) {
    if (const double updates = cells() * static_cast<double>(generations);
        updates <= kUpdatesUnheard) {
      return with_lock(updates, [=](Universe& life) { life.step(generations); });
    }
    while (generations != 0) {
      generations -=
          with_lock(kLongWork, [=](Universe& life) { return step_briefly(life, generations); });
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
    }
  }

  /// Fills every row, one at a time, so that a signal handler may use the universe here too.
  /// The series has room for this many states.
  void record(std::uint64_t every, const Series& series, unsigned states) {
    with_lock([&](Universe& life) { measure_row(life, series, states, 0); });
    if (series.births != nullptr) series.births[0] = 0;
    if (series.deaths != nullptr) series.deaths[0] = 0;
    for (std::size_t row = 1; row < series.rows; ++row) {
      step(every - 1);
      with_lock([&](Universe& life) {
        record_step(life, series, row);
        measure_row(life, series, states, row);
      });
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
    }
  }

 private:
  /// Signal handlers run while a large soup is built.
  static Universe build(const Pattern& pattern, const Options& options) {
    SignalChecker check_signals;
    const GilReleased released;
    return Universe(pattern, options, std::ref(check_signals));
  }

  static double cells_on(const Topology& topology) {
    return topology.is_bounded() ? padded_cells(topology.width(), topology.height()) : kLongWork;
  }

  static void measure_row(Universe& life, const Series& series, unsigned states, std::size_t row) {
    if (series.state_counts != nullptr && life.rule().states() != states) {
      throw Error(ErrorKind::bad_input, "the number of states changed while they were recorded");
    }
    const auto at = [](auto* array, std::size_t i) {
      return array != nullptr ? array + i : nullptr;
    };
    life.record(0, 1,
                {1, at(series.population, row), nullptr, nullptr, at(series.bounds, row),
                 at(series.state_counts, row * states)});
  }

  static void record_step(Universe& life, const Series& series, std::size_t row) {
    std::array<std::uint64_t, 2> births{};
    std::array<std::uint64_t, 2> deaths{};
    const bool counts_changes = series.births != nullptr || series.deaths != nullptr;
    life.record(1, 1,
                {2, nullptr, counts_changes ? births.data() : nullptr,
                 counts_changes ? deaths.data() : nullptr});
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
};

}  // namespace tilelife::python
