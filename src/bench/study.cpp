// Runs the combinations of a scaling study.

#include "bench/study.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "base/fail.hpp"
#include "bench/probes.hpp"
#include "cells/bitmap.hpp"
#include "engine/engine_table.hpp"
#include "tilelife/machine.hpp"
#include "tilelife/universe.hpp"

namespace tilelife {
namespace detail {
namespace {

constexpr double kDensity = 0.37;

/// One copy of the row's board.
Uint128 board_bytes(const BenchRow& row) {
  if (engine_info(row.engine).bits_per_cell != 1) return Uint128{row.size.width} * row.size.height;
  return Bitmap::bytes_needed(static_cast<std::int64_t>(row.size.width),
                              static_cast<std::int64_t>(row.size.height));
}

/// Every combination of ranks and threads, the fewest threads in all first.
std::vector<BenchRow> teams_for(const BenchSettings& settings) {
  std::vector<BenchRow> teams;
  for (const unsigned ranks : settings.ranks.empty() ? std::vector{1U} : settings.ranks) {
    for (const unsigned threads : settings.threads) {
      teams.push_back({.threads = threads, .ranks = ranks});
    }
  }
  std::ranges::stable_sort(teams, {}, total_threads);
  return teams;
}

void measure_here(const Study& study, MeasuredRow& row, unsigned repeats) {
  row.ceiling = measure_ceiling(kernels_for(row.isa));
  Universe universe(study.soup_of(row.size), study.options_for(row));
  double passes = 0;  // Progress is reported once for each trip over the board.
  universe.step(row.generations, nullptr, [&](std::uint64_t /*generation*/) { ++passes; });
  row.digest = universe.digest();
  std::vector<double> timings(repeats);
  for (double& seconds : timings) seconds = seconds_for([&] { universe.step(row.generations); });
  row.final_digest = universe.digest();
  row.threads_used = universe.threads();
  Study::record(row, std::move(timings), passes);
}

}  // namespace

Study::Study(BenchSettings settings)
    : results_{.settings = std::move(settings)}, cap_(settings_.engine_options.max_memory()) {
  for (const Size size : settings_.sizes) add_rows(size, teams_for(settings_));
  results_.version = version();
  results_.compiler = compiler();
  results_.processor = processor_name();
  results_.processors = available_threads();
  results_.other_load = measure_other_load();
  results_.bandwidth_is_cached = cap_.bytes() < bandwidth_probe_bytes(settings_.threads.back());
}

void Study::add_rows(Size size, const std::vector<BenchRow>& teams) {
  for (const Engine engine : settings_.engines) {
    for (const std::string& isa : settings_.isas) {
      for (const Size tile_size : settings_.tile_sizes) {
        for (const BenchRow& team : teams) {
          add_row({{.engine = engine,
                    .isa = isa,
                    .tile_size = tile_size,
                    .threads = team.threads,
                    .ranks = team.ranks},
                   size});
        }
      }
    }
  }
}

// Refuses now what would otherwise fail in the middle of the study.
void Study::add_row(MeasuredRow row) {
  const Size size = row.base_size;
  row.size = {size.width, board_of(size).height()};
  if (settings_.weak && __builtin_mul_overflow(size.height, total_threads(row), &row.size.height)) {
    fail(ErrorKind::limit, "{} for each of {} threads is too tall", describe(size),
         total_threads(row));
  }
  static_cast<void>(board_of(row.size));
  const Universe smallest(soup_of({1, 1}), options_for(row));
  row.engine = smallest.engine();
  row.isa = smallest.isa();
  if (!engine_info(row.engine).uses_kernels) row.tile_size = {};
  cap_.require(
      board_bytes(row) * (settings_.engine_options.in_place() ? 1 : 2) / row.ranks,
      fmt::format("a {} board on the {} engine", describe(row.size), to_string(row.engine)));

  // The reference, for one, is the same whatever the instruction set and the tiles.
  const auto repeats_row = [&](const MeasuredRow& other) {
    return on_same_curve(other, row) && other.threads == row.threads && other.ranks == row.ranks;
  };
  if (std::ranges::none_of(rows_, repeats_row)) rows_.push_back(row);
}

Topology Study::board_of(Size size) const { return {settings_.boundary, size.width, size.height}; }

Pattern Study::soup_of(Size size) const {
  return Pattern::soup(size.width, size.height, kDensity, 0)
      .set_rule(settings_.rule)
      .set_topology(board_of(size));
}

Options Study::options_for(const BenchRow& row) const {
  return Options(settings_.engine_options)
      .set_engine(row.engine)
      .set_isa(row.isa)
      .set_threads(row.threads)
      .set_tile_size(row.tile_size.width, row.tile_size.height);
}

// The row's cell updates a second on one thread, roughly, from a small board.
double Study::estimate_rate(const MeasuredRow& row) const {
  const std::uint64_t widest = settings_.boundary == Boundary::sphere ? 512 : 4096;
  const Size size{std::min(row.size.width, widest), std::min<std::uint64_t>(row.size.height, 512)};
  Universe universe(soup_of(size), options_for(row).set_threads(1));
  for (std::uint64_t generations = 1;; generations *= 4) {
    const double seconds = seconds_for([&] { universe.step(generations); });
    if (seconds > 0.003) return cells_in(size) * static_cast<double>(generations) / seconds;
  }
}

// One count serves all the rows of a size, so that their digests can be compared.
std::uint64_t Study::choose_generations(Size size) const {
  if (settings_.generations != 0) return settings_.generations;
  std::vector<double> rates;
  for (const MeasuredRow& row : rows_) {
    if (row.base_size == size && row.threads == settings_.threads.front()) {
      rates.push_back(estimate_rate(row) / cells_in(size));
    }
  }
  const auto [slowest, fastest] = std::ranges::minmax(rates);
  // A large board is shared among many threads, which shortens its timings.
  const double most_threads = settings_.weak ? 1 : settings_.thread_totals().back();
  const double seconds =
      0.1 * std::max(1.0, std::min(most_threads / 8, cells_in(size) / (1 << 24)));
  // Enough for a deep pass, unless that would keep a slow engine for seconds.
  const double wanted = std::min(std::max(seconds * fastest, 128.0), 3 * slowest);
  return std::bit_floor(static_cast<std::uint64_t>(std::max(wanted, 1.0)));
}

MeasuredRow& Study::begin_row(std::size_t index) {
  if (settings_.progress) settings_.progress(index, rows_.size());
  MeasuredRow& row = rows_[index];
  const bool is_new_size = index == 0 || row.base_size != rows_[index - 1].base_size;
  row.generations = is_new_size ? choose_generations(row.base_size) : rows_[index - 1].generations;
  return row;
}

void Study::record(MeasuredRow& row, std::vector<double> timings, double passes) {
  std::ranges::sort(timings);
  row.seconds = (timings[(timings.size() - 1) / 2] + timings[timings.size() / 2]) / 2;
  row.min_seconds = timings.front();
  row.max_seconds = timings.back();
  row.cell_updates_per_second =
      cells_in(row.size) * static_cast<double>(row.generations) / row.seconds;
  row.bandwidth_share =
      2 * passes * static_cast<double>(board_bytes(row)) / row.seconds / row.bandwidth;
}

BenchReport Study::finish() {
  // It is measured beside every row, since a busy moment would make it too low.
  std::map<std::string, double> ceilings;
  for (const MeasuredRow& row : rows_) ceilings[row.isa] = std::max(ceilings[row.isa], row.ceiling);
  for (MeasuredRow& row : rows_) {
    row.ceiling = ceilings[row.isa];
    row.ceiling_share = row.cell_updates_per_second / (row.ceiling * total_threads(row));
  }
  compute_scaling(rows_);
  return results_.report();
}

}  // namespace detail

BenchReport bench(const BenchOptions& options) {
  detail::Study study(detail::BenchSettings::resolve(options));
  const detail::BenchResults& results = study.results();
  std::map<unsigned, double> bandwidths;
  for (std::size_t i = 0; i < results.rows.size(); ++i) {
    detail::MeasuredRow& row = study.begin_row(i);
    double& bandwidth = bandwidths[row.threads];
    if (bandwidth == 0) bandwidth = detail::measure_bandwidth(row.threads, study.cap());
    row.bandwidth = bandwidth;
    detail::measure_here(study, row, results.settings.repeats);
  }
  return study.finish();
}

}  // namespace tilelife
