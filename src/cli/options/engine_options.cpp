#include "cli/options/engine_options.hpp"

#include <oneapi/tbb/global_control.h>

#include <algorithm>
#include <limits>

#include "cli/options/values.hpp"
#include "cli/terminal/console.hpp"
#include "tilelife/machine.hpp"

namespace tilelife::cli {
namespace {

unsigned parse_pass_depth(std::string_view text) {
  return static_cast<unsigned>(parse_positive(text, std::numeric_limits<unsigned>::max()));
}

unsigned parse_device(std::string_view text) {
  const std::uint64_t number = parse_count(text);
  if (number > std::numeric_limits<unsigned>::max()) refuse("there is no device {}", number);
  return static_cast<unsigned>(number);
}

}  // namespace

std::vector<Option> tuning_options() {
  return {
      {"--device", "N", "For the gpu engine: one of those that 'tilelife info' lists"},
      {"--in-place", "", "Keep one copy of a bounded board instead of two"},
      {"--max-memory", "SIZE", "Refuse work that needs more, such as 500M or 8G"},
      {"--pass-depth", "N", "The most generations per trip to memory"},
      {"--pin", "", "Bind each thread to a processor"},
      {"--placement", "P", "Pin in this order: compact fills NUMA nodes in turn, spread uses all"}};
}

Options read_tuning_options(const Arguments& arguments) {
  if (arguments.has("--device") && !arguments.has("--engine"))
    refuse("--device needs --engine gpu");
  Options options = Options()
                        .set_device(arguments.get("--device", parse_device).value_or(0))
                        .set_in_place(arguments.has("--in-place"))
                        .set_max_memory(read_max_memory(arguments))
                        .set_pass_depth(arguments.get("--pass-depth", parse_pass_depth).value_or(0))
                        .set_pinned(arguments.has("--pin"));
  if (const auto placement = arguments.get("--placement", parse_placement))
    options.set_placement(*placement);
  return options;
}

OptionGroup engine_option_group() {
  OptionGroup group{
      "Engine (changes the speed, never the result)",
      {{"--engine", "E", "auto (default), reference, bytes, packed, sparse, hashlife or gpu"},
       {"--threads", "N", "Default: the processors that this process may use"},
       {"--isa", "X", "One of the instruction sets that 'tilelife info' lists"},
       {"--tile-size", "WxH", "The cells in one parallel task"}}};
  std::ranges::copy(tuning_options(), std::back_inserter(group.options));
  return group;
}

Options read_engine_options(const Arguments& arguments) {
  const Size tile = arguments.get("--tile-size", parse_size).value_or(Size{});
  Options options = read_tuning_options(arguments);
  options.set_engine(arguments.get("--engine", parse_engine).value_or(Engine::automatic))
      .set_threads(arguments.get("--threads", parse_threads).value_or(available_threads()))
      .set_isa(arguments.text("--isa").value_or(""))
      .set_tile_size(tile.width, tile.height);
  allow_threads(options.threads());
  return options;
}

std::uint64_t read_max_memory(const Arguments& arguments) {
  return arguments.get("--max-memory", parse_bytes).value_or(0);
}

unsigned parse_threads(std::string_view text) {
  constexpr unsigned kMostThreads = 4096;  // More is a typing error, and would exhaust the system.
  return static_cast<unsigned>(parse_positive(text, kMostThreads));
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
