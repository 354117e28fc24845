#include "cli/run/until_periodic.hpp"

#include "cli/terminal/console.hpp"
#include "cli/terminal/progress.hpp"

namespace tilelife::cli {

std::optional<Cycle> advance_until_periodic(Universe& universe, const Simulation& simulation,
                                            const Pattern& start, std::uint64_t last,
                                            const std::vector<Event>& events,
                                            const StopRequest& stop) {
  const auto search = [&](const std::vector<Event>& on_the_way) {
    const std::uint64_t first = universe.generation();
    ProgressLine line("generations", last, first, /*may_end_early=*/true);
    Schedule schedule(on_the_way, first);
    return step_until_periodic(universe, last - first, stop.flag(), [&](std::uint64_t now) {
      line.show(now);
      schedule.act(simulation);
    });
  };
  const std::uint64_t resumed_at = universe.generation();
  const std::optional<Cycle> cycle = search(events);
  if (resumed_at == start.generation() || (cycle && cycle->from > resumed_at) || *stop.flag()) {
    return cycle;
  }
  remark("tilelife: a cycle may have begun before the checkpoint, so looking from the start\n");
  return restart(universe, start) ? search({}) : std::nullopt;
}

bool restart(Universe& universe, const Pattern& start) {
  struct Stopped {};
  try {
    universe = Universe(start, universe.options(), [] {
      if (stop_signal() != 0) throw Stopped();
    });
    return true;
  } catch (const Stopped&) {
    return false;
  }
}

void add_cycle(JsonObject& summary, const std::optional<Cycle>& cycle) {
  const Cycle found = cycle.value_or(Cycle{});
  summary.add_if(cycle.has_value(), "period", found.period)
      .add_if(cycle.has_value(), "displacement",
              std::vector{found.displacement.x, found.displacement.y})
      .add_if(cycle.has_value(), "periodic_from", found.from);
}

std::string describe_cycle(const std::optional<Cycle>& cycle, const Universe& universe) {
  if (!cycle) return fmt::format("no repeat up to generation {}", universe.generation());
  const auto [dx, dy] = cycle->displacement;
  std::string kind = fmt::format("period {}", cycle->period);
  if (dx != 0 || dy != 0) {
    kind += fmt::format(", moving by ({}, {}),", dx, dy);
  } else if (cycle->period == 1) {
    kind = universe.population() == 0 ? "empty" : "still";
  }
  return fmt::format("{} from generation {}", kind, cycle->from);
}

}  // namespace tilelife::cli
