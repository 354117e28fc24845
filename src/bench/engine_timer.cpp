#include "bench/engine_timer.hpp"

#include "base/in_steps.hpp"
#include "bench/probes.hpp"
#include "engine/backend.hpp"
#include "tilelife/universe.hpp"

namespace tilelife::detail {
namespace {

void advance(Universe& universe, std::uint64_t generations, const Study& study,
             const Universe::Progress& progress = {}) {
  in_steps(generations, study.settings().step,
           [&](std::uint64_t count) { universe.step(count, nullptr, progress); });
}

}  // namespace

void prepare_engine_row(const Study& study, MeasuredRow& row) {
  row.ceiling = measure_ceiling(kernels_for(row.isa));
  const Pattern start = study.cells_of(row);
  {
    Universe brief(start, study.options_for(row));
    advance(brief, kComparableGenerations, study);
    row.comparable_digest = brief.digest();
  }
  Universe universe(start, study.options_for(row));
  const double seconds = seconds_for([&] {
    advance(universe, row.generations, study, [&](std::uint64_t /*generation*/) { ++row.passes; });
  });
  // Progress is reported once for each trip over the board, unless the engine says otherwise.
  if (const std::uint64_t depth = UniverseAccess::backend(universe).pass_depth(); depth != 0) {
    row.passes = static_cast<double>(ceil_div(row.generations, depth));
  }
  row.digest = universe.digest();
  if (study.settings().generations == 0) row.runs = runs_to_fill(seconds);
}

void add_engine_timing(const Study& study, MeasuredRow& row) {
  Universe universe(study.cells_of(row), study.options_for(row));
  study.warm_up(row, [&](std::uint64_t generations) { advance(universe, generations, study); });
  double seconds = 0;
  for (unsigned done = 0; done < row.runs; ++done) {
    seconds += seconds_for([&] { advance(universe, row.generations, study); });
    if (done == 0) row.timed_digests += universe.digest();
  }
  row.timings.push_back(seconds / row.runs);
  row.threads_used = universe.threads();
  row.set_tile_used(UniverseAccess::backend(universe).largest_tile());
}

}  // namespace tilelife::detail
