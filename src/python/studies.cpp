// Periods, and surveys of soups.

#include <optional>
#include <tuple>
#include <vector>

#include "python/bindings.hpp"
#include "python/signals.hpp"
#include "tilelife/periods.hpp"

namespace tilelife::python {
namespace {

using CycleFields =
    std::optional<std::tuple<std::uint64_t, std::uint64_t, std::int64_t, std::int64_t>>;

using SoupFields =
    std::tuple<std::uint64_t, CycleFields, Count, std::optional<std::uint64_t>, Census>;

CycleFields fields_of(const std::optional<Cycle>& cycle) {
  if (!cycle) return std::nullopt;
  return std::tuple(cycle->from, cycle->period, cycle->displacement.x, cycle->displacement.y);
}

CycleFields find_cycle(const Pattern& start, std::uint64_t max_generations,
                       const Options& options) {
  std::optional<Cycle> cycle;
  run_until_done([&](const std::atomic<bool>* stop) {
    Universe life(start, options, throw_on(stop));
    cycle = step_until_periodic(life, max_generations, stop);
    return !*stop;
  });
  return fields_of(cycle);
}

/// The soups take their rule and topology from `model`.
std::vector<SoupFields> run_soups(const Pattern& model, Sides size, double density,
                                  std::uint64_t first, std::uint64_t last,
                                  std::uint64_t max_generations, bool with_census,
                                  const Options& options) {
  const auto make = [&](std::uint64_t seed) {
    return Pattern::soup(size[0], size[1], density, seed)
        .set_rule(model.rule())
        .centre_on(model.topology());
  };
  std::vector<SoupFields> ends;
  const auto keep = [&](const SoupEnd& end) {
    ends.emplace_back(end.seed, fields_of(end.cycle), end.population, end.settled_from, end.census);
  };
  run_until_done([&](const std::atomic<bool>* stop) {
    if (ends.size() > last - first) return true;
    settle_soups(make, first + ends.size(), last, max_generations, with_census, keep, options,
                 stop);
    return !*stop;
  });
  return ends;
}

}  // namespace

void bind_studies(nb::module_& module) {
  module.def("find_cycle", find_cycle);
  module.def("soups", run_soups);
}

}  // namespace tilelife::python
