// A scaling study in which this process does the timing.

#include "tilelife/bench.hpp"

#include <map>

#include "bench/kernel_rows.hpp"
#include "bench/probes.hpp"
#include "bench/study.hpp"
#include "engine/backend.hpp"
#include "tilelife/universe.hpp"

namespace tilelife {
namespace detail {
namespace {

/// After a few short calls an engine may change its layout, which should not happen in a timing.
int count_warm_ups(const BenchSettings& settings) noexcept {
  const bool has_short_calls =
      settings.step != 0 || (settings.generations != 0 && settings.generations < 64);
  return has_short_calls ? 4 : 1;
}

void measure_engine_row(const Study& study, MeasuredRow& row) {
  row.ceiling = measure_ceiling(kernels_for(row.isa));
  const Pattern soup = study.soup_of(row.size, row.rule);
  const auto advance = [&](Universe& universe, std::uint64_t generations,
                           const Universe::Progress& progress = {}) {
    in_steps(generations, study.settings().step,
             [&](std::uint64_t count) { universe.step(count, nullptr, progress); });
  };
  {
    Universe brief(soup, study.options_for(row));
    advance(brief, kComparableGenerations);
    row.comparable_digest = brief.digest();
  }
  Universe universe(soup, study.options_for(row));
  for (int run = 0; run < count_warm_ups(study.settings()); ++run) {
    row.passes = 0;  // Progress is reported once for each trip over the board.
    advance(universe, row.generations, [&](std::uint64_t /*generation*/) { ++row.passes; });
    if (run == 0) row.digest = universe.digest();
  }
  row.timings.resize(study.settings().repeats);
  for (double& seconds : row.timings) {
    seconds = seconds_for([&] { advance(universe, row.generations); });
  }
  row.final_digest = universe.digest();
  row.threads_used = universe.threads();
  row.set_tile_used(UniverseAccess::backend(universe).largest_tile());
}

}  // namespace
}  // namespace detail

BenchReport bench(const BenchOptions& options) {
  detail::Study study(detail::BenchSettings::resolve(options));
  // These come first, because oneTBB can start no threads in a fork of a process that has some.
  detail::measure_kernel_rows(study);

  std::vector<detail::MeasuredRow>& rows = study.results().rows;
  std::map<unsigned, double> bandwidths;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (!rows[i].is_users()) detail::measure_engine_row(study, study.begin_row(i));
    double& bandwidth = bandwidths[rows[i].threads];
    if (bandwidth == 0) bandwidth = detail::measure_bandwidth(rows[i].threads, study.cap());
    rows[i].bandwidth = bandwidth;
  }
  return study.finish();
}

}  // namespace tilelife
