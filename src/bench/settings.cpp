#include "bench/settings.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "base/copy_on_write.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "engine/engine_table.hpp"
#include "tilelife/machine.hpp"
#include "verify/settings.hpp"

namespace tilelife {

using detail::BenchSettings;
using detail::edit;
using detail::verifier::UserKernel;

namespace {

void add_named(BenchSettings& settings, std::string name, UserKernel kernel) {
  if (name.empty()) detail::fail(ErrorKind::bad_input, "a kernel needs a name");
  if (std::ranges::count(settings.kernels, name, &UserKernel::name) != 0) {
    detail::fail(ErrorKind::bad_input, "two kernels are named {}", detail::quote(name));
  }
  kernel.name = std::move(name);
  settings.kernels.push_back(std::move(kernel));
}

/// 1, 2, 4 and so on, and then `most` itself.
std::vector<unsigned> doublings_up_to(unsigned most) {
  std::vector<unsigned> counts;
  for (unsigned count = 1; count < most; count *= 2) counts.push_back(count);
  counts.push_back(most);
  return counts;
}

/// A simple function takes a second over one generation of 16384x16384, and a simple program as
/// long to read 4096x4096.
std::vector<Size> default_sizes(const BenchSettings& settings) {
  const bool has_program = std::ranges::any_of(settings.kernels, &UserKernel::is_program);
  const std::uint64_t most = has_program                                  ? 1024
                             : settings.weak || !settings.kernels.empty() ? 4096
                                                                          : 16384;
  std::vector<Size> sizes;
  for (std::uint64_t side = settings.weak ? 1024 : 256; side <= most; side *= 4) {
    sizes.push_back({side, side});
  }
  return sizes;
}

void resolve_teams(BenchSettings& settings, unsigned rank_threads) {
  settings.splits_engines = rank_threads != 0;
  const unsigned available = settings.splits_engines ? rank_threads : available_threads();
  const bool takes_ranks = std::ranges::any_of(
      settings.kernels, [](const UserKernel& kernel) { return kernel.takes("{ranks}"); });
  if (!takes_ranks && !settings.ranks.empty()) {
    detail::fail(ErrorKind::bad_input, "ranks were given, but no command has {{ranks}}");
  }
  if (takes_ranks && settings.ranks.empty()) settings.ranks = doublings_up_to(available);
  if (settings.threads.empty()) {
    settings.threads = settings.splits_engines ? std::vector{available}
                       : takes_ranks           ? std::vector{1U}
                                               : doublings_up_to(available);
  }
  for (std::vector<unsigned>* const counts : {&settings.threads, &settings.ranks}) {
    std::ranges::replace(*counts, 0U, available);
    std::ranges::sort(*counts);
    counts->erase(std::unique(counts->begin(), counts->end()), counts->end());
  }
}

}  // namespace

BenchSettings BenchSettings::resolve(const BenchOptions& options, unsigned rank_threads) {
  BenchSettings settings = options.settings_ ? *options.settings_ : BenchSettings();
  if (settings.fail_below && !settings.baseline) {
    detail::fail(ErrorKind::bad_input, "a ratio to fail below needs a baseline");
  }
  if (const std::optional<Pattern>& board = settings.board) {
    if (settings.weak) detail::fail(ErrorKind::bad_input, "weak scaling cannot grow a given board");
    settings.sizes = {{board->topology().width(), board->topology().height()}};
    if (settings.rules.empty()) settings.rules = {board->rule()};
  }
  if (settings.sizes.empty()) settings.sizes = default_sizes(settings);
  if (settings.rules.empty()) settings.rules = {Rule()};
  if (settings.engines.empty()) {
    const bool are_tables = std::ranges::all_of(settings.rules, &Rule::is_table);
    settings.engines = {are_tables ? Engine::packed : Engine::automatic};
  }
  for (const Engine engine : settings.engines) {
    if (!detail::engine_info(engine).skips_cells) continue;
    detail::fail(ErrorKind::unsupported,
                 "the {} engine skips cells, so it has no rate of cell updates to measure; choose "
                 "{}, or time a run",
                 to_string(engine),
                 detail::engines_where([](const auto& info) { return !info.skips_cells; }));
  }
  if (settings.isas.empty()) settings.isas = {""};
  if (settings.tile_sizes.empty()) settings.tile_sizes = {Size{}};
  if (settings.pass_depths.empty()) settings.pass_depths = {settings.engine_options.pass_depth()};
  if (settings.repeats == 0) settings.repeats = 5;
  resolve_teams(settings, rank_threads);
  return settings;
}

std::vector<unsigned> BenchSettings::thread_totals() const {
  if (ranks.empty()) return threads;
  std::set<unsigned> totals;
  for (const unsigned count : ranks) {
    for (const unsigned each : threads) totals.insert(count * each);
  }
  return {totals.begin(), totals.end()};
}

BenchOptions::BenchOptions() noexcept = default;

BenchOptions& BenchOptions::set_sizes(std::vector<Size> sizes) {
  edit(settings_).sizes = std::move(sizes);
  return *this;
}

BenchOptions& BenchOptions::set_engines(std::vector<Engine> engines) {
  edit(settings_).engines = std::move(engines);
  return *this;
}

BenchOptions& BenchOptions::set_isas(std::vector<std::string> isas) {
  edit(settings_).isas = std::move(isas);
  return *this;
}

BenchOptions& BenchOptions::set_threads(std::vector<unsigned> threads) {
  edit(settings_).threads = std::move(threads);
  return *this;
}

BenchOptions& BenchOptions::set_ranks(std::vector<unsigned> ranks) {
  edit(settings_).ranks = detail::verifier::checked_counts(std::move(ranks), "ranks");
  return *this;
}

BenchOptions& BenchOptions::set_tile_sizes(std::vector<Size> tile_sizes) {
  edit(settings_).tile_sizes = std::move(tile_sizes);
  return *this;
}

BenchOptions& BenchOptions::set_pass_depths(std::vector<unsigned> pass_depths) {
  edit(settings_).pass_depths = std::move(pass_depths);
  return *this;
}

BenchOptions& BenchOptions::set_rules(std::vector<Rule> rules) {
  edit(settings_).rules = std::move(rules);
  return *this;
}

BenchOptions& BenchOptions::add_kernel(std::string name,
                                       std::function<void(ConstCellView, CellView)> kernel) {
  add_named(edit(settings_), std::move(name), UserKernel::of(std::move(kernel)));
  return *this;
}

BenchOptions& BenchOptions::add_kernel(
    std::string name, std::function<void(ConstCellView, CellView, std::uint64_t)> kernel) {
  add_named(edit(settings_), std::move(name), UserKernel::of(std::move(kernel)));
  return *this;
}

BenchOptions& BenchOptions::add_kernel(std::string name, ByteKernel kernel) {
  add_named(edit(settings_), std::move(name), UserKernel::of(std::move(kernel)));
  return *this;
}

BenchOptions& BenchOptions::add_kernel(std::string name, BitKernel kernel) {
  add_named(edit(settings_), std::move(name), UserKernel::of(std::move(kernel)));
  return *this;
}

BenchOptions& BenchOptions::add_library_kernel(std::string name, std::filesystem::path library,
                                               std::string function, CellLayout layout) {
  add_named(edit(settings_), std::move(name),
            {.library = std::move(library), .function = std::move(function), .layout = layout});
  return *this;
}

BenchOptions& BenchOptions::add_program_kernel(std::string name, const ProgramKernel& program) {
  UserKernel kernel = UserKernel::of(program);
  if (!kernel.takes_generations) {
    detail::fail(ErrorKind::bad_input,
                 "{} needs {{generations}}, because its start-up is removed by timing two counts",
                 detail::quote(program.command, detail::escape_name));
  }
  add_named(edit(settings_), std::move(name), std::move(kernel));
  return *this;
}

BenchOptions& BenchOptions::set_isolated(bool isolated) {
  edit(settings_).isolated = isolated;
  return *this;
}

BenchOptions& BenchOptions::set_timeout(std::chrono::duration<double> timeout) {
  edit(settings_).timeout = detail::verifier::checked_timeout(timeout);
  return *this;
}

BenchOptions& BenchOptions::set_weak(bool weak) {
  edit(settings_).weak = weak;
  return *this;
}

BenchOptions& BenchOptions::set_soup(std::optional<double> density, std::uint64_t seed) {
  BenchSettings& settings = edit(settings_);
  settings.density = density;
  settings.seed = seed;
  return *this;
}

BenchOptions& BenchOptions::set_board(const Pattern& board) {
  if (!board.topology().is_bounded()) {
    detail::fail(ErrorKind::bad_input, "a study runs on a bounded board; give the pattern a size");
  }
  edit(settings_).board = Pattern(board).set_perturbation({});
  return *this;
}

BenchOptions& BenchOptions::set_fail_below(double ratio) {
  if (!(ratio > 0)) {
    detail::fail(ErrorKind::bad_input, "a ratio of speeds is positive, unlike {}", ratio);
  }
  edit(settings_).fail_below = ratio;
  return *this;
}

BenchOptions& BenchOptions::set_boundary(Boundary boundary) {
  edit(settings_).chosen_boundary = boundary;
  return *this;
}

BenchOptions& BenchOptions::set_generations(std::uint64_t generations) {
  edit(settings_).generations = generations;
  return *this;
}

BenchOptions& BenchOptions::set_step(std::uint64_t generations) {
  edit(settings_).step = generations;
  return *this;
}

BenchOptions& BenchOptions::set_baseline(std::filesystem::path json_file) {
  edit(settings_).baseline = std::move(json_file);
  return *this;
}

BenchOptions& BenchOptions::set_repeats(unsigned repeats) {
  edit(settings_).repeats = repeats;
  return *this;
}

BenchOptions& BenchOptions::set_engine_options(const Options& options) {
  edit(settings_).engine_options = options;
  return *this;
}

BenchOptions& BenchOptions::set_progress(Progress progress) {
  edit(settings_).progress = std::move(progress);
  return *this;
}

}  // namespace tilelife
