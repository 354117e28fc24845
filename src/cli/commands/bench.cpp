// tilelife bench: a scaling study in one command.

#include "cli/commands/bench.hpp"

#include <algorithm>
#include <limits>

#include "cli/options/command.hpp"
#include "cli/options/engine_options.hpp"
#include "cli/options/kernel_options.hpp"
#include "cli/options/output.hpp"
#include "cli/options/values.hpp"
#include "cli/terminal/console.hpp"
#include "cli/terminal/progress.hpp"
#include "tilelife/io.hpp"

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

void add_kernels(const Arguments& arguments, BenchOptions& options) {
  const std::optional<std::string> library = arguments.text("--lib");
  if (!library) {
    for (const std::string name : {"--function", "--layout", "--timeout"}) {
      if (arguments.has(name)) refuse("{} needs --lib", name);
    }
    return;
  }
  std::vector<std::string> functions = read_list(arguments, "--function", as_typed);
  if (functions.empty()) functions.emplace_back(kDefaultFunction);
  std::vector<CellLayout> layouts = read_list(arguments, "--layout", parse_cell_layout);
  if (layouts.size() <= 1)
    layouts.assign(functions.size(), layouts.empty() ? CellLayout::bytes : CellLayout{layouts[0]});
  if (layouts.size() != functions.size())
    refuse("--layout takes one value, or one for each function");
  for (std::size_t i = 0; i < functions.size(); ++i) {
    options.add_library_kernel(*library, functions[i], layouts[i]);
  }
  if (const auto timeout = arguments.get("--timeout", parse_timeout)) options.set_timeout(*timeout);
}

}  // namespace

BenchOptions read_study(const Arguments& arguments) {
  const std::vector<unsigned> threads = read_list(arguments, "--threads", parse_threads);
  if (!threads.empty()) allow_threads(std::ranges::max(threads));
  BenchOptions options;
  if (const auto edges = arguments.get("--boundary", parse_boundary)) options.set_boundary(*edges);
  if (const auto baseline = arguments.text("--baseline")) options.set_baseline(*baseline);
  return options.set_sizes(read_list(arguments, "--size", parse_size))
      .set_engines(read_list(arguments, "--engine", parse_engine))
      .set_isas(read_list(arguments, "--isa", as_typed))
      .set_threads(threads)
      .set_tile_sizes(read_list(arguments, "--tile-size", parse_tile_or_auto))
      .set_pass_depths(read_list(arguments, "--pass-depth", parse_depth_or_auto))
      .set_rules(read_list(arguments, "--rule", [](std::string_view text) { return Rule(text); }))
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
       {"--engine", "E", "reference, bytes, packed (default) or gpu"},
       {"--isa", "X", "An instruction set that 'tilelife info' lists. Default: the best"},
       {"--rule", "R", "Default: B3/S23"},
       {"--tile-size", "WxH", "The cells in one parallel task, or auto (default)"},
       {"--pass-depth", "N", "The most generations per trip to memory, or auto (default)"}}};
  OptionGroup workload{
      "Workload",
      {{"--weak", "", "Weak scaling: the size is one thread's share of the board"},
       {"--boundary", "B", "dead, torus (default), klein, cross or sphere"},
       {"-g,--generations", "N", "The generations in each timing. Default: about 0.1 s of work"},
       {"--step", "N", "Time a loop of calls of N generations each. Default: one call"},
       {"--repeats", "N", "The timings for each row. Default: 5"}}};
  std::ranges::copy_if(tuning_options(), std::back_inserter(workload.options),
                       [](const Option& option) { return option.names != "--pass-depth"; });
  const OptionGroup output{"Output",
                           {{"--baseline", "FILE", "Compare with the --json of an earlier study"},
                            {"--csv", "FILE", "Also write the rows here; - prints them instead"},
                            {"--plot", "FILE.svg", "Also draw a chart"},
                            {"--json", "", "Print JSON instead of the table"}}};
  return {sweep, workload, output};
}

Command bench_command() {
  const OptionGroup kernels{
      "Your kernels (the edges are then dead, and the sizes up to 4096, by default)",
      {{"--lib", "FILE", "A shared library with C functions (in, out, width, height, generations)"},
       {"--function", "NAME,...", "The functions to check and time. Default: life_step"},
       {"--layout", "L,...", "What their buffers hold: bytes (default) or bits"},
       {"--timeout", "SECONDS", "How much longer than expected a call may take. Default: 10"}}};
  std::vector<OptionGroup> groups = study_option_groups();
  groups.insert(groups.begin() + 1, kernels);
  return {
      .name = "bench",
      .summary = "Measure how the speed scales with threads and size, also for your own kernel",
      .groups = groups,
      .examples = {"tilelife bench --plot scaling.svg",
                   "tilelife bench --size 16384 --threads 1,2,4,8,16 --pin --csv strong.csv",
                   "tilelife bench --lib ./libkernel.so --function naive,tiled --plot scaling.svg",
                   "tilelife bench --baseline before.json --plot change.svg",
                   "tilelife bench --weak --size 4096x1024",
                   "tilelife bench --size 2048 --threads 1 --engine bytes,packed --isa avx2,sse4"},
      .run = run_bench};
}

}  // namespace tilelife::cli
