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

}  // namespace

BenchSettings BenchSettings::resolve(const BenchOptions& options, unsigned rank_threads) {
  BenchSettings settings = options.settings_ ? *options.settings_ : BenchSettings();
  if (settings.sizes.empty()) {
    settings.sizes = {{256, 256}, {1024, 1024}, {4096, 4096}, {16384, 16384}};
    // A simple kernel takes a second over one generation of the largest.
    if (!settings.kernels.empty()) settings.sizes.pop_back();
    if (settings.weak) settings.sizes = {{1024, 1024}, {4096, 4096}};
  }
  if (settings.engines.empty()) settings.engines = {Engine::packed};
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
  if (settings.rules.empty()) settings.rules = {Rule()};
  if (settings.repeats == 0) settings.repeats = 5;

  const unsigned available = rank_threads != 0 ? rank_threads : available_threads();
  if (settings.threads.empty() && rank_threads != 0) settings.threads = {rank_threads};
  if (settings.threads.empty()) {
    for (unsigned threads = 1; threads < available; threads *= 2)
      settings.threads.push_back(threads);
    settings.threads.push_back(available);
  }
  std::ranges::replace(settings.threads, 0U, available);
  std::ranges::sort(settings.threads);
  settings.threads.erase(std::unique(settings.threads.begin(), settings.threads.end()),
                         settings.threads.end());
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

BenchOptions& BenchOptions::add_library_kernel(std::filesystem::path library, std::string function,
                                               CellLayout layout) {
  add_named(edit(settings_), std::move(function),
            {.library = std::move(library), .layout = layout});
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

BenchOptions& BenchOptions::set_rule(const Rule& rule) { return set_rules({rule}); }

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
