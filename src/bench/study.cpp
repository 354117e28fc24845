// The combinations of a scaling study, and what follows from their timings.

#include "bench/study.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <thread>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "bench/baseline.hpp"
#include "bench/probes.hpp"
#include "cells/bitmap.hpp"
#include "engine/engine_table.hpp"
#include "platform/host.hpp"
#include "tilelife/machine.hpp"
#include "tilelife/universe.hpp"
#include "verify/runners/kernel_board.hpp"

namespace tilelife::detail {
namespace {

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

}  // namespace

Study::Study(BenchSettings settings)
    : results_{.settings = std::move(settings)}, cap_(settings_.engine_options.max_memory()) {
  for (const Size size : settings_.sizes) {
    MeasuredRow row;
    row.base_size = size;
    for (const Rule& rule : settings_.rules) {
      row.rule = rule;
      add_engine_rows(row);
    }
    add_kernel_rows(size);
  }
  if (settings_.baseline) results_.baseline = read_baseline(*settings_.baseline, results_);
  results_.version = version();
  results_.compiler = compiler();
  results_.processor = processor_name();
  results_.processors = available_threads();
  results_.date = utc_date_and_time();
  results_.host = host_name();
  results_.topology = {socket_count(),
                       numa_node_count(),
                       core_count(),
                       std::thread::hardware_concurrency(),
                       {cache_size(1), cache_size(2), cache_size(3)}};
  results_.other_load = measure_other_load();
  results_.bandwidth_is_cached = cap_.bytes() < bandwidth_probe_bytes(settings_.threads.back());
}

void Study::add_engine_rows(MeasuredRow row) {
  for (const Engine engine : settings_.engines) {
    for (const std::string& isa : settings_.isas) {
      for (const Size tile_size : settings_.tile_sizes) {
        for (const unsigned pass_depth : settings_.pass_depths) {
          row.engine = engine;
          row.isa = isa;
          row.tile_size = tile_size;
          row.pass_depth = pass_depth;
          add_teams(row);
        }
      }
    }
  }
}

void Study::add_kernel_rows(Size size) {
  for (const verifier::UserKernel& kernel : settings_.kernels) {
    MeasuredRow row;
    row.engine = Engine::automatic;
    row.base_size = size;
    row.kernel = kernel.name;
    row.rule = settings_.rules.front();
    add_teams(row);
  }
}

// Refuses now what would otherwise fail in the middle of the study.
void Study::add_teams(MeasuredRow row) {
  const Size size = row.base_size;
  for (const BenchRow& team : teams_for(settings_)) {
    row.threads = team.threads;
    row.ranks = team.ranks;
    row.size = {size.width, board_of(size).height()};
    if (settings_.weak &&
        __builtin_mul_overflow(size.height, total_threads(row), &row.size.height)) {
      fail(ErrorKind::limit, "{} for each of {} threads is too tall", describe(size),
           total_threads(row));
    }
    static_cast<void>(board_of(row.size));
    if (row.is_users()) {  // The soup, and the two buffers that the kernel goes between.
      cap_.require(3 * board_bytes(row),
                   fmt::format("a {} board for {}", describe(row.size), quote(row.kernel)));
    } else {
      settle_engine(row);
    }
    // The reference, for one, is the same whatever the instruction set and the tiles.
    const auto repeats_row = [&](const MeasuredRow& other) {
      return on_same_curve(other, row) && other.threads == row.threads && other.ranks == row.ranks;
    };
    if (std::ranges::none_of(rows_, repeats_row)) rows_.push_back(row);
  }
}

void Study::settle_engine(MeasuredRow& row) {
  const Universe smallest(soup_of({1, 1}, row.rule), options_for(row).set_threads(1));
  row.engine = smallest.engine();
  row.isa = smallest.isa();
  if (engine_info(row.engine).uses_device) {
    results_.device = smallest.device();
    return;  // The device's memory is checked when the board is made.
  }
  if (!engine_info(row.engine).uses_kernels) row.tile_size = {};
  if (!engine_info(row.engine).has_packed_core) row.pass_depth = 0;
  cap_.require(
      board_bytes(row) * (settings_.engine_options.in_place() ? 1 : 2) / row.ranks,
      fmt::format("a {} board on the {} engine", describe(row.size), to_string(row.engine)));
}

// One copy of the row's board.
Uint128 Study::board_bytes(const MeasuredRow& row) const {
  if (const verifier::UserKernel* const kernel = results_.kernel_of(row)) {
    return verifier::KernelBoard::bytes_needed(row.size, kernel->layout);
  }
  if (engine_info(row.engine).bits_per_cell != 1) return Uint128{row.size.width} * row.size.height;
  return Bitmap::bytes_needed(static_cast<std::int64_t>(row.size.width),
                              static_cast<std::int64_t>(row.size.height));
}

Topology Study::board_of(Size size) const {
  return {settings_.boundary(), size.width, size.height};
}

Pattern Study::soup_of(Size size, const Rule& rule) const {
  return Pattern::soup(size.width, size.height, kSoupDensity, 0)
      .set_rule(rule)
      .set_topology(board_of(size));
}

Options Study::options_for(const MeasuredRow& row) const {
  return Options(settings_.engine_options)
      .set_engine(row.engine)
      .set_isa(row.isa)
      .set_threads(row.threads)
      .set_tile_size(row.tile_size.width, row.tile_size.height)
      .set_pass_depth(row.pass_depth);
}

// The row's cell updates a second on one thread, roughly, from a small board.
double Study::estimate_rate(const MeasuredRow& row) const {
  const std::uint64_t widest = settings_.boundary() == Boundary::sphere ? 512 : 4096;
  const Size size{std::min(row.size.width, widest), std::min<std::uint64_t>(row.size.height, 512)};
  Universe universe(soup_of(size, row.rule), options_for(row).set_threads(1));
  if (!universe.device().empty()) universe.step();  // This builds the kernel.
  for (std::uint64_t generations = 1;; generations *= 4) {
    const double seconds = seconds_for([&] {
      in_steps(generations, settings_.step, [&](std::uint64_t count) { universe.step(count); });
    });
    if (seconds > 0.003) return cells_in(size) * static_cast<double>(generations) / seconds;
  }
}

// A large board is shared among many threads, which shortens its timings.
double Study::seconds_wanted(Size size) const {
  const double most_threads = settings_.weak ? 1 : settings_.thread_totals().back();
  return 0.1 * std::max(1.0, std::min(most_threads / 8, cells_in(size) / (1 << 24)));
}

// One count serves all the engines on a board, so that their digests can be compared.
std::uint64_t Study::choose_generations(Size size, const Rule& rule) const {
  if (settings_.generations != 0) return settings_.generations;
  std::vector<double> rates;
  for (const MeasuredRow& row : rows_) {
    if (!row.is_users() && row.base_size == size && row.rule == rule &&
        row.threads == settings_.threads.front()) {
      rates.push_back(estimate_rate(row) / cells_in(size));
    }
  }
  const auto [slowest, fastest] = std::ranges::minmax(rates);
  // Enough for a deep pass, unless that would keep a slow engine for seconds.
  const double least = settings_.step == 0 ? 128 : 1;
  const double wanted = std::min(std::max(seconds_wanted(size) * fastest, least), 3 * slowest);
  return settings_.in_whole_steps(
      std::bit_floor(static_cast<std::uint64_t>(std::max(wanted, 1.0))));
}

MeasuredRow& Study::begin_row(std::size_t index) {
  if (settings_.progress) settings_.progress(rows_begun_++, rows_.size());
  MeasuredRow& row = rows_[index];
  auto workload = std::ranges::find_if(workloads_, [&](const Workload& known) {
    return known.size == row.base_size && known.rule == row.rule;
  });
  if (workload == workloads_.end()) {
    workload = workloads_.insert(
        workload, {row.base_size, row.rule, choose_generations(row.base_size, row.rule)});
  }
  row.generations = workload->generations;
  return row;
}

void Study::summarise(MeasuredRow& row) const {
  std::vector<double> sorted = row.timings;
  std::ranges::sort(sorted);
  row.seconds = (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2;
  row.min_seconds = sorted.front();
  row.max_seconds = sorted.back();
  const auto generations = static_cast<double>(row.generations);
  row.cell_updates_per_second = cells_in(row.size) * generations / row.seconds;
  if (row.has_shares()) {
    row.ceiling_share = row.cell_updates_per_second / (row.ceiling * total_threads(row));
    row.bandwidth_share =
        2 * row.passes * static_cast<double>(board_bytes(row)) / row.seconds / row.bandwidth;
  }
  if (!row.is_users() && row.passes != 0) {
    row.pass_depth_used = static_cast<std::uint64_t>(std::ceil(generations / row.passes));
  }
}

BenchReport Study::finish() {
  // It is measured beside every row, since a busy moment would make it too low. A user's kernel
  // has no instruction set, and is held to the best.
  std::map<std::string, double> ceilings;
  for (const MeasuredRow& row : rows_) {
    for (const std::string& isa : {row.isa, std::string()}) {
      ceilings[isa] = std::max(ceilings[isa], row.ceiling);
    }
  }
  for (MeasuredRow& row : rows_) {
    row.ceiling = ceilings[row.isa];
    if (row.is_timed()) summarise(row);
  }
  compute_scaling(rows_);
  if (results_.baseline) compare_with_baseline(*results_.baseline, rows_);
  return results_.report();
}

}  // namespace tilelife::detail
