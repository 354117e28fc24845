#include "events.hpp"

#include <algorithm>

namespace tilelife::cli {
namespace {

using Moment = Agenda::Moment;
using Due = Agenda::Due;

Moment present() { return std::chrono::steady_clock::now(); }

Due next_due(const Event& event, std::uint64_t generation) {
  const std::uint64_t period = event.every.generations;
  if (period == 0) return {.moment = present() + event.every.time};
  return {.generation = generation + (period - (generation - event.origin) % period)};
}

}  // namespace

Agenda::Agenda(const std::vector<Event>& events, std::uint64_t generation) : events_(events) {
  dues_.reserve(events.size());
  for (const Event& event : events) dues_.push_back(next_due(event, generation));
}

Due Agenda::earliest() const {
  Due first;
  for (const Due& due : dues_) {
    first = {std::min(first.generation, due.generation), std::min(first.moment, due.moment)};
  }
  return first;
}

void Agenda::act(const Universe& universe) {
  for (std::size_t i = 0; i < events_.size(); ++i) {
    if (universe.generation() < dues_[i].generation && present() < dues_[i].moment) continue;
    events_[i].action(universe);
    dues_[i] = next_due(events_[i], universe.generation());
  }
}

double advance_to(std::uint64_t last, const Universe& universe, const Stretch& stretch,
                  const std::vector<Event>& events, StopRequest& stop,
                  const Universe::Progress& progress) {
  Agenda agenda(events, universe.generation());
  std::chrono::duration<double> stepping{};
  for (;;) {
    const Due first = agenda.earliest();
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
    agenda.act(universe);
  }
}

}  // namespace tilelife::cli
