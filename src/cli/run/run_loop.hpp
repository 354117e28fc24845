#pragma once

// The loop of `run`, in both programs. It advances from one event, such as a checkpoint, to the
// next.

#include <chrono>
#include <cstdint>
#include <functional>
#include <limits>
#include <vector>

#include "cli/options/values.hpp"
#include "cli/run/simulation.hpp"
#include "platform/program/signals.hpp"

namespace tilelife::cli {

/// Something to do at intervals during a run. The start and the end are the caller's business.
struct Event {
  /// Generations count from `origin`, and time from the end of the last action.
  Interval every;
  std::uint64_t origin = 0;
  std::function<void()> action;
};

/// When each of some events is next due.
class Schedule {
 public:
  using Moment = std::chrono::steady_clock::time_point;

  /// Due once either is reached.
  struct Due {
    std::uint64_t generation = std::numeric_limits<std::uint64_t>::max();
    Moment moment = Moment::max();
  };

  Schedule(const std::vector<Event>& events, std::uint64_t generation);

  [[nodiscard]] Due earliest() const;

  /// Runs the actions that are due, in their order.
  void act(const Simulation& simulation);

 private:
  const std::vector<Event>& events_;
  std::vector<Due> dues_;
};

/// Advances to generation `last`, unless the simulation or a signal ends the run sooner. Events
/// that are due where it ends are left out. Returns the seconds spent stepping.
double advance_to(std::uint64_t last, Simulation& simulation, const std::vector<Event>& events,
                  StopRequest& stop);

}  // namespace tilelife::cli
