// tilelife bench: a scaling study in one command.

#include "cli/commands/bench.hpp"

#include <algorithm>

#include "cli/options/command.hpp"
#include "cli/options/engine_options.hpp"
#include "cli/options/output.hpp"
#include "cli/options/values.hpp"
#include "cli/terminal/console.hpp"
#include "cli/terminal/progress.hpp"
#include "tilelife/io.hpp"

namespace tilelife::cli {

BenchOptions read_study(const Arguments& arguments) {
  const std::vector<unsigned> threads = read_list(arguments, "--threads", parse_threads);
  if (!threads.empty()) allow_threads(std::ranges::max(threads));
  const auto parse_tile = [](std::string_view text) {
    return text == "auto" ? Size{} : parse_size(text);
  };
  const auto parse_repeats = [](std::string_view text) {
    return static_cast<unsigned>(parse_positive(text, 1'000'000));
  };
  return BenchOptions()
      .set_sizes(read_list(arguments, "--size", parse_size))
      .set_engines(read_list(arguments, "--engine", parse_engine))
      .set_isas(
          read_list(arguments, "--isa", [](std::string_view isa) { return std::string(isa); }))
      .set_threads(threads)
      .set_tile_sizes(read_list(arguments, "--tile-size", parse_tile))
      .set_weak(arguments.has("--weak"))
      .set_rule(arguments.get("--rule", [](std::string_view text) { return Rule(text); })
                    .value_or(Rule()))
      .set_boundary(arguments.get("--boundary", parse_boundary).value_or(Boundary::torus))
      .set_generations(arguments.get("--generations", parse_positive_count).value_or(0))
      .set_repeats(arguments.get("--repeats", parse_repeats).value_or(0))
      .set_engine_options(read_tuning_options(arguments));
}

void check_study_output(const Arguments& arguments) {
  const std::optional<std::string> csv = arguments.text("--csv");
  const std::optional<std::string> plot = arguments.text("--plot");
  if (csv == "-" && arguments.has("--json")) refuse("--json and --csv - both want standard output");
  if (plot && !plot->ends_with(".svg"))
    refuse("--plot writes SVG, so name a file that ends in .svg");
  for (const std::optional<std::string>& path : {csv, plot}) {
    if (path && path != "-") require_writable(*path);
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
  const BenchOptions options = read_study(arguments);
  check_study_output(arguments);
  const BenchReport results = run_study(options, bench);
  write_study_output(arguments, results);
  return results.ok() ? kSuccess : kDifferent;
}

}  // namespace

Command bench_command() {
  const OptionGroup sweep{
      "Sweep (each takes a list with commas)",
      {{"--size", "WxH", "Default: 256,1024,4096,16384"},
       {"--threads", "N", "Default: 1,2,4 and so on, up to the processors available"},
       {"--engine", "E", "reference, bytes or packed (default)"},
       {"--isa", "X", "Of those that 'tilelife info' lists. Default: the best"},
       {"--tile-size", "WxH", "The cells in one parallel task, or auto (default)"}}};
  OptionGroup workload{
      "Workload",
      {{"--weak", "", "Weak scaling: the size is one thread's share of the board"},
       {"--rule", "R", "Default: B3/S23"},
       {"--boundary", "B", "dead, torus (default), klein, cross or sphere"},
       {"-g,--generations", "N", "In each timing. Default: about a tenth of a second's worth"},
       {"--repeats", "N", "The timings for each row. Default: 5"}}};
  std::ranges::copy(tuning_options(), std::back_inserter(workload.options));
  const OptionGroup output{"Output",
                           {{"--csv", "FILE", "Also write the rows here; - prints them instead"},
                            {"--plot", "FILE.svg", "Also draw a chart"},
                            {"--json", "", "Print JSON instead of the table"}}};
  return {
      .name = "bench",
      .summary = "Measure how the speed scales with threads, size and engine",
      .groups = {sweep, workload, output},
      .examples = {"tilelife bench --plot scaling.svg",
                   "tilelife bench --size 16384 --threads 1,2,4,8,16 --pin --csv strong.csv",
                   "tilelife bench --weak --size 4096x1024",
                   "tilelife bench --size 2048 --threads 1 --engine bytes,packed --isa avx2,sse4"},
      .run = run_bench};
}

}  // namespace tilelife::cli
