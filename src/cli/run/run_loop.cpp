#include "cli/run/run_loop.hpp"

#include <algorithm>

#include "cli/terminal/progress.hpp"

namespace tilelife::cli {
namespace {

using Moment = Schedule::Moment;
using Due = Schedule::Due;

Moment present() { return std::chrono::steady_clock::now(); }

Due next_due(const Event& event, std::uint64_t generation) {
  const std::uint64_t period = event.every.generations;
  if (period == 0) return {.moment = present() + event.every.time};
  return {.generation = generation + (period - (generation - event.origin) % period)};
}

}  // namespace

Schedule::Schedule(const std::vector<Event>& events, std::uint64_t generation) : events_(events) {
  dues_.reserve(events.size());
  for (const Event& event : events) dues_.push_back(next_due(event, generation));
}

Due Schedule::earliest() const {
  Due first;
  for (const Due& due : dues_) {
    first = {std::min(first.generation, due.generation), std::min(first.moment, due.moment)};
  }
  return first;
}

void Schedule::act(const Simulation& simulation) {
  for (std::size_t i = 0; i < events_.size(); ++i) {
    const bool is_timed = dues_[i].moment != Moment::max();
    if (is_timed ? !simulation.on_any_rank(present() >= dues_[i].moment)
                 : simulation.generation() < dues_[i].generation) {
      continue;
    }
    events_[i].action();
    dues_[i] = next_due(events_[i], simulation.generation());
  }
}

double advance_to(std::uint64_t last, Simulation& simulation, const std::vector<Event>& events,
                  StopRequest& stop) {
  ProgressLine line("generations", last, simulation.generation());
  Schedule schedule(events, simulation.generation());
  std::chrono::duration<double> stepping{};
  for (;;) {
    const Due first = schedule.earliest();
    // Between passes and not by a timer, which would throw away a pass longer than the interval.
    const auto watch = [&](std::uint64_t generation) {
      line.show(generation);
      if (first.moment != Moment::max() && present() >= first.moment) stop.pause();
    };
    const Moment start = present();
    const bool goes_on = simulation.advance(
        std::min(last, first.generation) - simulation.generation(), stop.flag(), watch);
    stepping += present() - start;
    if (!goes_on || simulation.generation() == last || simulation.on_any_rank(!stop.resume())) {
      return stepping.count();
    }
    schedule.act(simulation);
    // A signal may have cut an action short, which a resumed run then does again.
    if (simulation.on_any_rank(stop_signal() != 0)) return stepping.count();
  }
}

}  // namespace tilelife::cli
