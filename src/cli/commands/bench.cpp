// tilelife bench: a scaling study in one command.

#include "cli/commands/bench.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include <fmt/ranges.h>
#include "cli/options/command.hpp"
#include "cli/options/engine_options.hpp"
#include "cli/options/input.hpp"
#include "cli/options/kernel_options.hpp"
#include "cli/options/output.hpp"
#include "cli/options/rule.hpp"
#include "cli/options/values.hpp"
#include "cli/terminal/console.hpp"
#include "cli/terminal/progress.hpp"
#include "tilelife/io.hpp"
#include "tilelife/machine.hpp"

namespace tilelife::cli {

namespace {

std::string as_typed(std::string_view text) { return std::string(text); }

Size parse_tile_or_auto(std::string_view text) {
  return text == "auto" ? Size{} : parse_size(text);
}

unsigned parse_depth_or_auto(std::string_view text) {
  return text == "auto"
             ? 0
             : static_cast<unsigned>(parse_positive(text, std::numeric_limits<unsigned>::max()));
}

unsigned parse_repeats(std::string_view text) {
  return static_cast<unsigned>(parse_positive(text, 1'000'000));
}

/// Without the pass depth, which here is a list.
Options read_fixed_tuning(const Arguments& arguments) {
  Arguments fixed;
  for (const Option& option : tuning_options()) {
    const std::optional<std::string> value = arguments.text(option.names);
    if (value && option.names != "--pass-depth") fixed.set(option.names, *value);
  }
  if (const auto engines = arguments.text("--engine")) fixed.set("--engine", *engines);
  return read_tuning_options(fixed);
}

double parse_ratio(std::string_view text) {
  const double ratio = detail::parse_number<double>(text).value_or(0);
  if (!(ratio > 0 && ratio < 10)) refuse("{} is not a ratio of speeds, such as 0.9", quote(text));
  return ratio;
}

/// Larger than Life has commas of its own, so each item is the longest that is a rule.
std::vector<Rule> read_rules(const Arguments& arguments) {
  const std::vector<std::string> parts = read_list(arguments, "--rule", as_typed);
  std::vector<Rule> rules;
  for (auto first = parts.begin(), end = parts.end(); first != parts.end();) {
    try {
      rules.push_back(parse_bare_rule(fmt::to_string(fmt::join(first, end, ",")), arguments));
      first = std::exchange(end, parts.end());
    } catch (const Error& error) {
      if (--end == first) throw Error(error.kind(), std::string("--rule: ") + error.what());
    }
  }
  return rules;
}

void read_cells(const Arguments& arguments, BenchOptions& options) {
  const std::optional<std::string> path = arguments.text("--board");
  if (!path) {
    options.set_soup(arguments.get("--random", parse_density),
                     arguments.get("--seed", parse_count).value_or(0));
    return;
  }
  if (arguments.has("--random") || arguments.has("--seed")) {
    refuse("--board takes the place of --random and --seed");
  }
  if (arguments.all("--board").size() > 1) refuse("a study takes one --board");
  const Pattern board = read_file(*path, arguments).pattern;
  if (!board.topology().is_bounded()) {
    refuse("{} is not on a bounded board; give it one with --size", quote(*path));
  }
  options.set_board(board);
}

/// The rows of a library that stands alone have the names of its functions.
void add_libraries(const Arguments& arguments, BenchOptions& options) {
  const std::vector<std::string> libraries = arguments.all("--lib");
  const bool is_alone = libraries.size() == 1 && !arguments.has("--exec");
  std::vector<std::string> functions = read_list(arguments, "--function", as_typed);
  if (functions.empty()) functions.emplace_back(kDefaultFunction);
  std::vector<CellLayout> layouts = read_list(arguments, "--layout", parse_cell_layout);
  if (layouts.size() <= 1)
    layouts.assign(functions.size(), layouts.empty() ? CellLayout::bytes : CellLayout{layouts[0]});
  if (layouts.size() != functions.size())
    refuse("--layout takes one value, or one for each function");
  for (const std::string& library : libraries) {
    for (std::size_t i = 0; i < functions.size(); ++i) {
      const std::string name = functions.size() == 1 ? library : library + ':' + functions[i];
      options.add_library_kernel(is_alone ? functions[i] : name, library, functions[i], layouts[i]);
    }
  }
}

void add_kernels(const Arguments& arguments, BenchOptions& options) {
  check_kernel_options(arguments);
  add_libraries(arguments, options);
  for (const std::string& command : arguments.all("--exec")) {
    options.add_program_kernel(command, read_program(command, arguments));
  }
  const std::vector<unsigned> ranks = read_list(arguments, "--ranks", parse_threads);
  const std::vector<unsigned> threads = read_list(arguments, "--threads", parse_threads);
  options.set_ranks(ranks);
  // tilelife's own rows get as many threads as all the ranks of a program.
  allow_threads((ranks.empty() ? available_threads() : std::ranges::max(ranks)) *
                (threads.empty() ? 1 : std::ranges::max(threads)));
  if (const auto timeout = arguments.get("--timeout", parse_timeout)) {
    if (!arguments.has("--lib") && !arguments.has("--exec"))
      refuse("--timeout needs --lib or --exec");
    options.set_timeout(*timeout);
  }
}

}  // namespace

BenchOptions read_study(const Arguments& arguments) {
  const std::vector<unsigned> threads = read_list(arguments, "--threads", parse_threads);
  if (!threads.empty()) allow_threads(std::ranges::max(threads));
  BenchOptions options;
  if (const auto edges = arguments.get("--boundary", parse_boundary)) options.set_boundary(*edges);
  if (const auto baseline = arguments.text("--baseline")) options.set_baseline(*baseline);
  if (const auto ratio = arguments.get("--fail-below", parse_ratio)) {
    if (!arguments.has("--baseline")) refuse("--fail-below needs --baseline");
    options.set_fail_below(*ratio);
  }
  read_cells(arguments, options);
  return options.set_sizes(read_list(arguments, "--size", parse_size))
      .set_engines(read_list(arguments, "--engine", parse_engine))
      .set_isas(read_list(arguments, "--isa", as_typed))
      .set_threads(threads)
      .set_tile_sizes(read_list(arguments, "--tile-size", parse_tile_or_auto))
      .set_pass_depths(read_list(arguments, "--pass-depth", parse_depth_or_auto))
      .set_rules(read_rules(arguments))
      .set_weak(arguments.has("--weak"))
      .set_generations(arguments.get("--generations", parse_positive_count).value_or(0))
      .set_step(arguments.get("--step", parse_positive_count).value_or(0))
      .set_repeats(arguments.get("--repeats", parse_repeats).value_or(0))
      .set_engine_options(read_fixed_tuning(arguments));
}

void check_study_output(const Arguments& arguments) {
  const std::optional<std::string> csv = arguments.text("--csv");
  const std::optional<std::string> plot = arguments.text("--plot");
  if (csv == "-" && arguments.has("--json")) refuse("--json and --csv - both want standard output");
  if (plot && !plot->ends_with(".svg"))
    refuse("--plot writes SVG, so name a file that ends in .svg");
  for (const std::optional<std::string>& path : {csv, plot}) {
    if (!path || path == "-") continue;
    if (is_the_input(*path, arguments))
      refuse("{} is also an input; name another file", escape_name(*path));
    require_writable(*path);
  }
}

BenchReport run_study(BenchOptions options,
                      const std::function<BenchReport(const BenchOptions&)>& study) {
  std::optional<ProgressLine> progress;
  return study(options.set_progress([&](std::size_t done, std::size_t rows) {
    if (!progress) progress.emplace("rows", rows);
    progress->show(done);
  }));
}

void write_study_output(const Arguments& arguments, const BenchReport& results) {
  const std::optional<std::string> csv = arguments.text("--csv");
  if (csv && csv != "-") results.save(*csv, BenchFormat::csv);
  if (const auto plot = arguments.text("--plot")) results.save(*plot, BenchFormat::svg);
  const BenchFormat shown = csv == "-" ? BenchFormat::csv : BenchFormat::table;
  print(results.text(arguments.has("--json") ? BenchFormat::json : shown));
  for (const std::string& warning : results.warnings()) warn(warning);
}

namespace {

ExitStatus run_bench(const Arguments& arguments) {
  BenchOptions options = read_study(arguments);
  add_kernels(arguments, options);
  check_study_output(arguments);
  const BenchReport results = run_study(options, bench);
  write_study_output(arguments, results);
  return results.ok() ? kSuccess : kDifferent;
}

}  // namespace

std::vector<OptionGroup> study_option_groups() {
  const OptionGroup sweep{
      "Sweep (each takes a list with commas)",
      {{"--size", "WxH", "Default: 256,1024,4096,16384"},
       {"--threads", "N", "Default: 1,2,4 and so on, up to the processors available"},
       {"--engine", "E", "reference, bytes, packed (default), gpu or auto"},
       {"--isa", "X", "An instruction set that 'tilelife info' lists. Default: the best"},
       {"--rule", "R", "Rules or rule files. Default: B3/S23"},
       rule_path_option(),
       {"--tile-size", "WxH", "The cells in one parallel task, or auto (default)"},
       {"--pass-depth", "N", "The most generations per trip to memory, or auto (default)"}}};
  OptionGroup workload{
      "Workload",
      {{"--weak", "", "Weak scaling: the size is one thread's share of the board"},
       {"--random", "D",
        "The density of the soup. Default: 0.37, or equal shares of a larger rule's states"},
       {"--seed", "S", "The soup's seed. Default: 0"},
       {"--board", "FILE", "Instead of soups, this board"},
       {"--boundary", "B", "dead, torus (default), klein, cross or sphere"},
       {"-g,--generations", "N", "The generations in each timing. Default: about 0.1 s of work"},
       {"--step", "N", "Time a loop of calls of N generations each. Default: one call"},
       {"--repeats", "N", "The timings for each row. Default: 5"}}};
  std::ranges::copy_if(tuning_options(), std::back_inserter(workload.options),
                       [](const Option& option) { return option.names != "--pass-depth"; });
  const OptionGroup output{
      "Output",
      {{"--baseline", "FILE", "Compare with the --json of an earlier study"},
       {"--fail-below", "R",
        "Exit with 1 if a row has less than this share of the baseline's speed, beyond the noise"},
       {"--csv", "FILE", "Also write the rows here; - prints them instead"},
       {"--plot", "FILE.svg", "Also draw a chart"},
       {"--json", "", "Print JSON instead of the table"}}};
  return {sweep, workload, output};
}

Command bench_command() {
  OptionGroup kernels{
      "Your kernels (by default the edges are then dead, and the sizes smaller)",
      {{"--lib", "FILE",
        "A shared library with C functions (in, out, width, height, generations). Repeat it for "
        "several"},
       {"--function", "NAME,...", "The functions to check and time. Default: life_step"},
       {"--layout", "L,...", "What their buffers hold: bytes (default) or bits"},
       {"--timeout", "SECONDS", "How much longer than expected a call may take. Default: 10"}}};
  std::ranges::copy(program_options(), std::inserter(kernels.options, kernels.options.begin()));
  std::vector<OptionGroup> groups = study_option_groups();
  groups.insert(groups.begin() + 1, kernels);
  return {
      .name = "bench",
      .summary = "Measure how the speed scales with threads and size, also for your own kernel",
      .groups = groups,
      .examples =
          {"tilelife bench --plot scaling.svg",
           "tilelife bench --size 16384 --threads 1,2,4,8,16 --pin --csv strong.csv",
           "tilelife bench --lib ./libkernel.so --function naive,tiled --plot scaling.svg",
           "tilelife bench --exec 'mpirun -n {ranks} ./life {input} {generations}' --ranks 1,2,4",
           "tilelife bench --baseline before.json --fail-below 0.9 --plot change.svg",
           "tilelife bench --weak --size 4096x1024",
           "tilelife bench --size 2048 --threads 1 --engine bytes,packed --isa avx2,sse4"},
      .run = run_bench};
}

}  // namespace tilelife::cli
