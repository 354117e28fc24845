// tilelife run: a board goes in, and its future comes out.

#include <chrono>
#include <iostream>

#include "command.hpp"
#include "console.hpp"
#include "engine_options.hpp"
#include "failure.hpp"
#include "input.hpp"
#include "json_object.hpp"
#include "output.hpp"
#include "signals.hpp"
#include "values.hpp"

namespace tilelife::cli {
namespace {

struct Outcome {
  double seconds = 0;
  std::optional<Verdict> verdict;  ///< With --verify.
};

/// A signal may cut it short; see stop_signal().
Outcome advance(Universe& universe, std::uint64_t generations, const Options& options,
                bool verified) {
  const StopRequest stop;
  ProgressLine progress("generations", generations);
  const std::uint64_t first = universe.generation();
  const auto show = [&](std::uint64_t now) { progress.show(now - first); };
  Outcome outcome;
  const auto start = std::chrono::steady_clock::now();
  if (verified) {
    outcome.verdict = verify_run(universe, options, generations, stop.flag(), show);
  } else {
    universe.step(generations, stop.flag(), show);
  }
  outcome.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return outcome;
}

JsonObject summarise(const Universe& universe, std::uint64_t generations, const Outcome& outcome) {
  // A verified run's time is mostly the reference's, and says nothing of the engine.
  const std::optional<double> rate =
      outcome.verdict ? std::nullopt
                      : cell_updates_per_second(universe, generations, outcome.seconds);
  return JsonObject()
      .add_count("generation", universe.generation())
      .add_count("population", universe.population())
      .add_box("bounding_box", universe.bounds())
      .add_string("digest", fmt::format("{:016x}", universe.digest()))
      .add_string("rule", to_string(universe.rule()))
      .add_string("boundary", to_string(universe.topology().boundary()))
      .add_string("engine", to_string(universe.engine()))
      .add_string("isa", universe.isa())
      .add_count("threads", universe.threads())
      .add_real("seconds", outcome.seconds)
      .add_real("cell_updates_per_second", rate)
      .add_bool("verified", outcome.verdict.has_value());
}

ExitStatus run(const Arguments& arguments) {
  const std::uint64_t generations = arguments.get("--generations", parse_count).value_or(1);
  const Options options = read_engine_options(arguments);
  const bool wants_summary = arguments.has("--json");
  const bool wants_board = !wants_summary || arguments.has("--output");
  if (wants_summary && arguments.text("--output") == "-") {
    refuse("--json and -o - both want standard output");
  }
  const Output output(arguments);
  Input input = read_input(arguments);

  // Converting a file needs no engine, so it also works for a board that no engine could hold.
  const bool names_engine = arguments.has("--engine") || arguments.has("--isa");
  if (generations == 0 && !wants_summary && !names_engine && !arguments.has("--random")) {
    output.write(input.pattern, input.format);
    return kSuccess;
  }

  Universe universe(input.pattern, options);
  input.pattern = {};  // Before the first step, which is when memory peaks.
  const Outcome outcome = advance(universe, generations, options, arguments.has("--verify"));
  if (const int signal = stop_signal(); signal != 0) {
    report(fmt::format("stopped at generation {}; nothing was written", universe.generation()));
    return stopped_by(signal);
  }
  if (outcome.verdict && !outcome.verdict->ok()) {
    const Failure failure(*outcome.verdict, arguments);
    std::cerr << failure.text();
    if (wants_summary) print(failure.json().text() + '\n');
    return kDifferent;
  }
  if (wants_board) output.write(universe.snapshot(), input.format);
  if (wants_summary) print(summarise(universe, generations, outcome).text() + '\n');
  return kSuccess;
}

}  // namespace

Command run_command() {
  const OptionGroup own{
      "Options",
      {{"-g,--generations", "N", "How far to go: 1000, 1e6, 2^30. Default: 1; 0 only converts"},
       {"-o,--output", "FILE", "Write the board here, in the format of the extension"},
       {"--to", "F", "json, text, csv, pbm, pgm, npy, rle, cells, life105 or life106"},
       {"--verify", "", "Check the run against the reference engine as it goes, at its speed"},
       {"--json", "", "Print a summary instead of the board"}}};
  return {.name = "run",
          .summary = "Advance a pattern, or convert it",
          .groups = {own, input_option_group(), engine_option_group()},
          .examples = {"echo '[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]' | tilelife run -",
                       "tilelife run acorn.rle -g 5206 -o later.rle",
                       "tilelife run gun.rle --size 4096 --boundary torus -g 1e4 --json",
                       "tilelife run --random 0.35 --seed 7 --size 1920x1080 -g 500 -o soup.pbm",
                       "tilelife run board.csv -g 0 -o board.rle.gz"},
          .run = run};
}

}  // namespace tilelife::cli
