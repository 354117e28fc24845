// The combinations of a scaling study, and what follows from their timings.

#include "bench/study.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <thread>
#include <utility>

#include "base/fail.hpp"
#include "base/in_steps.hpp"
#include "base/text.hpp"
#include "bench/baseline.hpp"
#include "bench/probes.hpp"
#include "cells/bitmap.hpp"
#include "cells/for_languages.hpp"
#include "cells/states.hpp"
#include "engine/engine_table.hpp"
#include "platform/host.hpp"
#include "tilelife/machine.hpp"
#include "tilelife/universe.hpp"
#include "verify/runners/kernel_board.hpp"

namespace tilelife::detail {
namespace {

/// Every combination of ranks and threads, the fewest threads in all first.
std::vector<verifier::Team> teams_for(const BenchSettings& settings, bool has_ranks) {
  std::vector<verifier::Team> teams;
  for (const unsigned ranks : has_ranks ? settings.ranks : std::vector{1U}) {
    for (const unsigned threads : has_ranks ? settings.threads : settings.thread_totals()) {
      teams.push_back({threads, ranks});
    }
  }
  std::ranges::stable_sort(teams, {},
                           [](verifier::Team team) { return team.ranks * team.threads; });
  return teams;
}

/// Such rows have the same generations, so that their digests can be compared.
bool share_generations(const MeasuredRow& a, const MeasuredRow& b) noexcept {
  return a.engine == b.engine && a.base_size == b.base_size && a.rule == b.rule;
}

std::string describe_soups(const BenchSettings& settings) {
  const double density = settings.density_under(settings.rules.front());
  const auto has_it = [&](const Rule& rule) { return settings.density_under(rule) == density; };
  if (std::ranges::all_of(settings.rules, has_it)) return describe_soup(density, settings.seed);
  return fmt::format("soups of each rule's default density with seed {}", settings.seed);
}

}  // namespace

unsigned runs_to_fill(double seconds) noexcept {
  constexpr double kMostRuns = 256;
  return static_cast<unsigned>(
      std::clamp(std::round(kSecondsPerTiming / std::max(seconds, 1e-9)), 1.0, kMostRuns));
}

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
  results_.cells = settings_.board
                       ? fmt::format("the board with digest {:016x}", settings_.board->digest())
                       : describe_soups(settings_);
  if (settings_.baseline) results_.baseline = read_baseline(*settings_.baseline, results_);
  results_.version = version();
  results_.compiler = compiler();
  results_.build_flags = build_flags();
  results_.openmp = openmp_variables();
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
    kernel.require_fit_for(row.rule);
    if (settings_.step % 2 != 0 && detail::asks_if_generation_is_odd(row.rule)) {
      fail(ErrorKind::unsupported,
           "the rule asks whether the generation is odd, so a kernel's step must be even");
    }
    add_teams(row);
  }
}

// Refuses now what would otherwise fail in the middle of the study.
void Study::add_teams(MeasuredRow row) {
  const Size size = row.base_size;
  const verifier::UserKernel* const kernel = results_.kernel_of(row);
  const bool has_ranks = kernel != nullptr ? kernel->takes("{ranks}") : settings_.splits_engines;
  for (const verifier::Team team : teams_for(settings_, has_ranks)) {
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
  // Under a wide rule, the size of the board decides which engines can run it.
  const std::uint64_t side = row.rule.radius() == 1 ? 1 : 4096;
  const Size size{std::min(row.size.width, side), std::min(row.size.height, side)};
  const Universe smallest(soup_of(size, row.rule), options_for(row).set_threads(1));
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
  return planes_for(row.rule.states()) *
         Bitmap::bytes_needed(static_cast<std::int64_t>(row.size.width),
                              static_cast<std::int64_t>(row.size.height));
}

Topology Study::board_of(Size size) const {
  return {settings_.boundary(), size.width, size.height};
}

Pattern Study::soup_of(Size size, const Rule& rule, std::uint64_t draw) const {
  const std::uint64_t seed = settings_.seed + draw;
  const Pattern soup = Pattern::soup(size.width, size.height, settings_.density_under(rule), seed);
  return verifier::in_random_states(soup, rule, seed)
      .set_topology(board_of(size))
      .set_perturbation(verifier::random_fields(rule, size));
}

Pattern Study::cells_of(const MeasuredRow& row, std::uint64_t draw) const {
  if (!settings_.board) return soup_of(row.size, row.rule, draw);
  Pattern board = Pattern(*settings_.board).set_rule(row.rule).set_generation(0);
  board.set_perturbation(verifier::random_fields(row.rule, row.size));
  if (board.topology().boundary() != settings_.boundary()) board.set_topology(board_of(row.size));
  if (draw == 0) return board;
  constexpr std::uint64_t kLatest = 61;  // So soon that the work is much the same.
  Universe later(board, Options().set_threads(1).set_max_memory(cap_.bytes()));
  later.step(1 + draw % kLatest);
  return later.snapshot().set_generation(0);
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

// An engine skips no cells, so a long run on ash is the same work as many short ones on soup.
std::uint64_t Study::choose_generations(const MeasuredRow& row) const {
  if (settings_.generations != 0) return settings_.generations;
  std::vector<double> rates;
  for (const MeasuredRow& other : rows_) {
    if (!share_generations(other, row) || other.threads != row.threads || other.ranks != row.ranks)
      continue;
    rates.push_back(estimate_rate(other) / cells_in(row.base_size));
  }
  const auto [slowest, fastest] = std::ranges::minmax(rates);
  // A large board is shared among many threads, which shortens its timings.
  const double most_threads = settings_.weak ? 1 : settings_.thread_totals().back();
  const double seconds =
      kSecondsPerTiming *
      std::max(1.0, std::min(most_threads / 8, cells_in(row.base_size) / (1 << 24)));
  // Enough for a deep pass, unless that would take seconds.
  const double least = settings_.step == 0 && engine_info(row.engine).bits_per_cell == 1 ? 128 : 1;
  const double wanted = std::min(std::max(seconds * fastest, least), 3 * slowest);
  return settings_.in_whole_steps(
      std::bit_floor(static_cast<std::uint64_t>(std::max(wanted, 1.0))));
}

std::vector<Turn> Study::turns() const {
  std::vector<Turn> turns;
  for (unsigned round = 0; round <= settings_.repeats; ++round) {
    for (std::size_t row = 0; row < rows_.size(); ++row) turns.push_back({row, round});
  }
  return turns;
}

MeasuredRow& Study::begin(Turn turn) {
  if (settings_.progress) {
    settings_.progress((turn.round * rows_.size() + turn.row) / (settings_.repeats + 1),
                       rows_.size());
  }
  MeasuredRow& row = rows_[turn.row];
  if (row.is_users() || !turn.is_preparation()) return row;
  const MeasuredRow& first = *std::ranges::find_if(
      rows_, [&](const MeasuredRow& other) { return share_generations(other, row); });
  row.generations = &first == &row ? choose_generations(row) : first.generations;
  return row;
}

void Study::warm_up(const MeasuredRow& row,
                    FunctionRef<void(std::uint64_t generations)> advance) const {
  advance(std::min(row.generations, settings_.in_whole_steps(16)));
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
    const unsigned threads =
        row.obeys_threads() ? total_threads(row) : row.ranks * row.threads_used;
    row.ceiling_share =
        row.cell_updates_per_second / (row.ceiling * processors_for(threads, results_.processors));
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
  if (results_.baseline) compare_with_baseline(*results_.baseline, rows_, results_.other_load);
  return results_.report();
}

}  // namespace tilelife::detail
