// tilelife soups: how a range of random boards ends.

#include <algorithm>
#include <chrono>

#include "cli/commands/soup_tally.hpp"
#include "cli/options/command.hpp"
#include "cli/options/engine_options.hpp"
#include "cli/options/input.hpp"
#include "cli/options/rule.hpp"
#include "cli/options/values.hpp"
#include "cli/run/csv_file.hpp"
#include "cli/run/until_periodic.hpp"
#include "cli/terminal/console.hpp"
#include "cli/terminal/progress.hpp"
#include "platform/program/signals.hpp"
#include "tilelife/periods.hpp"

namespace tilelife::cli {
namespace {

struct SeedRange {
  std::uint64_t first = 0;
  std::uint64_t last = 999;
};

SeedRange parse_seeds(std::string_view text) {
  const std::size_t dots = text.find("..");
  if (dots == std::string_view::npos || dots == 0 || dots + 2 == text.size()) {
    refuse("{} is not a range such as 0..999, which includes both ends", quote(text));
  }
  const SeedRange seeds{parse_count(text.substr(0, dots)), parse_count(text.substr(dots + 2))};
  if (seeds.last < seeds.first) refuse("the range {} is empty; put the lower first", quote(text));
  return seeds;
}

CsvFile::Fields soup_row(const SoupEnd& end, bool on_plane) {
  const Cycle cycle = end.cycle.value_or(Cycle{});
  const auto if_periodic = [&](auto number) { return end.cycle ? std::to_string(number) : ""; };
  CsvFile::Fields row{std::to_string(end.seed),          if_periodic(cycle.from),
                      if_periodic(cycle.period),         to_string(end.population),
                      if_periodic(cycle.displacement.x), if_periodic(cycle.displacement.y),
                      end.cycle ? "periodic" : "limit"};
  if (on_plane) row.push_back(end.settled_from ? std::to_string(*end.settled_from) : "");
  return row;
}

ExitStatus run_soups(const Arguments& arguments) {
  const SeedRange seeds = arguments.get("--seeds", parse_seeds).value_or(SeedRange());
  const std::uint64_t most = arguments.get("--generations", parse_count).value_or(kPeriodLimit);
  const Options options = read_engine_options(arguments);
  const double density = arguments.get("--random", parse_density).value_or(0.5);
  if (!arguments.has("--size") &&
      arguments.text("--rule").value_or("").find(':') == std::string::npos) {
    refuse("soups needs --size");
  }
  const SoupMaker make = soup_maker(density, arguments);
  const bool on_plane = make(seeds.first).topology() == Topology();
  const bool wants_census = arguments.has("--census");
  const bool wants_json = arguments.has("--json");
  const std::optional<std::string> path =
      wants_json ? arguments.text("--csv") : arguments.text("--csv").value_or("-");
  if (wants_json && path == "-") refuse("--json and --csv - both want standard output");
  std::optional<CsvFile> csv;
  if (path) {
    CsvFile::Fields header{"seed", "periodic_from", "period", "population", "dx", "dy", "status"};
    if (on_plane) header.emplace_back("settled_from");
    csv.emplace(*path, header);
  }

  SoupTally tally(most, on_plane, wants_census);
  const auto start = std::chrono::steady_clock::now();
  {
    const StopRequest stop;
    const std::uint64_t others = seeds.last - seeds.first;
    ProgressLine progress("soups", std::max(others, others + 1));
    const auto handle = [&](const SoupEnd& end) {
      if (csv) csv->add_row(soup_row(end, on_plane));
      tally.add(end);
      progress.show(tally.soups());
    };
    settle_soups(make, seeds.first, seeds.last, most, wants_census, handle, options, stop.flag());
    if (csv) csv->sync();
  }
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;

  if (const int signal = stop_signal(); signal != 0 && tally.soups() <= seeds.last - seeds.first) {
    report(fmt::format("stopped after {} soups; the rest are --seeds {}..{}", tally.soups(),
                       seeds.first + tally.soups(), seeds.last));
    return stopped_by(signal);
  }
  if (wants_json) {
    print(tally.json().add("seconds", seconds.count()).line());
  } else if (csv && csv->is_printed()) {
    remark(tally.text(seconds.count()));
  } else {
    print(tally.text(seconds.count()));
  }
  return kSuccess;
}

}  // namespace

Command soups_command() {
  const OptionGroup own{"Options",
                        {{"--seeds", "A..B", "The seeds to run, both included. Default: 0..999"},
                         {"--size", "WxH", "The size of each soup and its board; N means NxN"},
                         {"--random", "D", "The density. Default: 0.5"},
                         {"--rule", "R", "As for run, such as B3/S23:T64,48. Default: B3/S23"},
                         rule_path_option(),
                         {"--boundary", "B", "As for run. Default: dead"},
                         {"-g,--generations", "N", "The most to run each soup. Default: 1e6"},
                         {"--census", "", "Count the objects that are left, on the infinite plane"},
                         {"--csv", "FILE", "Write the rows here instead of printing them"},
                         {"--json", "", "Print the summary as JSON, and no rows"}}};
  return {.name = "soups",
          .summary = "Run random boards until each repeats or settles",
          .groups = {own, engine_option_group()},
          .examples = {"tilelife soups --size 64 --boundary torus --seeds 0..9999 --csv soups.csv",
                       "tilelife soups --rule B36/S23:T32,32 --random 0.35 -g 1e4 --json",
                       "tilelife soups --size 16 --boundary infinite --census --json"},
          .run = run_soups};
}

}  // namespace tilelife::cli
