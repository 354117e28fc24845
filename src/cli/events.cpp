#include "events.hpp"

#include <algorithm>
#include <chrono>
#include <limits>

namespace tilelife::cli {
namespace {

using Moment = std::chrono::steady_clock::time_point;

Moment present() { return std::chrono::steady_clock::now(); }

/// An event is due once either is reached.
struct Due {
  std::uint64_t generation = std::numeric_limits<std::uint64_t>::max();
  Moment moment = Moment::max();
};

Due next_due(const Event& event, std::uint64_t generation) {
  const std::uint64_t period = event.every.generations;
  if (period == 0) return {.moment = present() + event.every.time};
  return {.generation = generation + (period - (generation - event.origin) % period)};
}

Due earliest(const std::vector<Due>& dues) {
  Due first;
  for (const Due& due : dues) {
    first = {std::min(first.generation, due.generation), std::min(first.moment, due.moment)};
  }
  return first;
}

}  // namespace

double advance_to(std::uint64_t last, const Universe& universe, const Stretch& stretch,
                  const std::vector<Event>& events, StopRequest& stop,
                  const Universe::Progress& progress) {
  std::vector<Due> dues;
  dues.reserve(events.size());
  for (const Event& event : events) dues.push_back(next_due(event, universe.generation()));

  std::chrono::duration<double> stepping{};
  for (;;) {
    const Due first = earliest(dues);
    // Between passes and not by a timer, which would throw away a pass longer than the interval.
    const auto watch = [&](std::uint64_t generation) {
      if (progress) progress(generation);
      if (first.moment != Moment::max() && present() >= first.moment) stop.pause();
    };
    const Moment start = present();
    const bool goes_on =
        stretch(std::min(last, first.generation) - universe.generation(), stop.flag(), watch);
    stepping += present() - start;
    if (!goes_on || universe.generation() == last || !stop.resume()) return stepping.count();

    for (std::size_t i = 0; i < events.size(); ++i) {
      if (universe.generation() < dues[i].generation && present() < dues[i].moment) continue;
      events[i].action(universe);
      dues[i] = next_due(events[i], universe.generation());
    }
  }
}

}  // namespace tilelife::cli
