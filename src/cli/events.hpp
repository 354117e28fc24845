#pragma once

// A run is a series of stretches, each of which advances to the next event: a checkpoint, say.

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <limits>
#include <vector>

#include "signals.hpp"
#include "tilelife/universe.hpp"
#include "values.hpp"

namespace tilelife::cli {

/// Something to do at intervals during a run. The start and the end are the caller's business.
struct Event {
  /// Generations count from `origin`, and time from the end of the last action.
  Interval every;
  std::uint64_t origin = 0;
  std::function<void(const Universe&)> action;
};

/// When each of some events is next due.
class Agenda {
 public:
  using Moment = std::chrono::steady_clock::time_point;

  /// Due once either is reached.
  struct Due {
    std::uint64_t generation = std::numeric_limits<std::uint64_t>::max();
    Moment moment = Moment::max();
  };

  Agenda(const std::vector<Event>& events, std::uint64_t generation);

  [[nodiscard]] Due earliest() const;

  /// Runs the actions that are due, in their order.
  void act(const Universe& universe);

 private:
  const std::vector<Event>& events_;
  std::vector<Due> dues_;
};

/// Advances the universe as Universe::step does, and returns false if the run should end there.
using Stretch = std::function<bool(std::uint64_t generations, const std::atomic<bool>* stop,
                                   const Universe::Progress& progress)>;

/// Advances to generation `last`, unless a stretch or a signal ends the run sooner. Events that
/// are due where it ends are left out. Returns the seconds spent in stretches.
double advance_to(std::uint64_t last, const Universe& universe, const Stretch& stretch,
                  const std::vector<Event>& events, StopRequest& stop,
                  const Universe::Progress& progress);

}  // namespace tilelife::cli
