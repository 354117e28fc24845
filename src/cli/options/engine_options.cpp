#include "cli/options/engine_options.hpp"

#include <oneapi/tbb/global_control.h>

#include <algorithm>
#include <array>

#include "base/option_table.hpp"
#include "cli/options/values.hpp"
#include "cli/terminal/console.hpp"
#include "tilelife/machine.hpp"

namespace tilelife::cli {
namespace {

using detail::OptionRow;

Option option_of(const OptionRow& row) {
  return {std::string(row.flag), std::string(row.value), std::string(row.help)};
}

bool is_swept(const OptionRow& row) {
  constexpr std::array<std::string_view, 4> kSwept{"engine", "threads", "isa", "tile_size"};
  return std::ranges::count(kSwept, row.key) != 0;
}

/// Sets the options that were given, of the rows that are wanted.
Options read_rows(const Arguments& arguments, bool (*is_wanted)(const OptionRow& row)) {
  Options options;
  for (const OptionRow& row : detail::option_table()) {
    const auto with_value = [&](std::string_view text) {
      Options changed = options;
      row.set(changed, row.value.empty() ? "true" : text);
      if (row.is_amount && row.is_default(changed)) {
        refuse("{} is too small; leave the option out for its default", quote(text));
      }
      return changed;
    };
    if (is_wanted(row))
      options = arguments.get(std::string(row.flag), with_value).value_or(options);
  }
  return options;
}

void require_engine_for_device(const Arguments& arguments) {
  if (arguments.has("--device") && !arguments.has("--engine")) {
    refuse("--device needs --engine gpu");
  }
}

}  // namespace

std::vector<Option> tuning_options() {
  std::vector<Option> options;
  for (const OptionRow& row : detail::option_table()) {
    if (!is_swept(row)) options.push_back(option_of(row));
  }
  return options;
}

Options read_tuning_options(const Arguments& arguments) {
  require_engine_for_device(arguments);
  return read_rows(arguments, [](const OptionRow& row) { return !is_swept(row); });
}

OptionGroup engine_option_group() {
  OptionGroup group{"Engine (changes the speed, never the result)", {}};
  std::ranges::transform(detail::option_table(), std::back_inserter(group.options), option_of);
  return group;
}

Options read_engine_options(const Arguments& arguments) {
  require_engine_for_device(arguments);
  Options options = read_rows(arguments, [](const OptionRow& /*row*/) { return true; });
  if (options.threads() == 0) options.set_threads(available_threads());
  allow_threads(options.threads());
  return options;
}

std::string engine_flags(const Options& options) {
  std::string flags;
  for (const OptionRow& row : detail::option_table()) {
    if (row.is_default(options)) continue;
    flags += fmt::format(" {}", row.flag);
    if (!row.value.empty()) flags += ' ' + row.get(options);
  }
  return flags;
}

std::uint64_t read_max_memory(const Arguments& arguments) {
  return read_rows(arguments, [](const OptionRow& row) { return row.key == "max_memory"; })
      .max_memory();
}

unsigned parse_threads(std::string_view text) {
  return static_cast<unsigned>(parse_positive(text, detail::kMostThreadsAllowed));
}

void allow_threads(unsigned threads) {
  constexpr auto kLimit = tbb::global_control::max_allowed_parallelism;
  static std::optional<tbb::global_control> control;
  if (threads <= available_threads()) return;  // Even asking for the limit would start oneTBB.
  if (threads > tbb::global_control::active_value(kLimit)) control.emplace(kLimit, threads);
}

std::optional<double> cell_updates_per_second(const Universe& universe, std::uint64_t generations,
                                              double seconds) {
  const Topology board = universe.topology();
  if (generations == 0 || !board.is_bounded() || universe.has_skipped_cells()) {
    return std::nullopt;
  }
  return static_cast<double>(board.width()) * static_cast<double>(board.height()) *
         static_cast<double>(generations) / seconds;
}

}  // namespace tilelife::cli
