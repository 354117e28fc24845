// tilelife run: a board goes in, and its future comes out.

#include <iostream>

#include "checkpoints.hpp"
#include "command.hpp"
#include "console.hpp"
#include "engine_options.hpp"
#include "events.hpp"
#include "failure.hpp"
#include "input.hpp"
#include "json_object.hpp"
#include "output.hpp"
#include "signals.hpp"
#include "summary.hpp"
#include "values.hpp"

namespace tilelife::cli {
namespace {

struct Outcome {
  std::uint64_t generations = 0;  ///< Those stepped now, and not before a checkpoint.
  double seconds = 0;
  std::optional<Verdict> verdict;  ///< With --verify.

  [[nodiscard]] bool went_wrong() const {
    return verdict && !verdict->ok() && verdict->fault() != Fault::stopped;
  }
};

/// A signal may cut it short; see stop_signal().
Outcome advance(Universe& universe, std::uint64_t last, const std::vector<Event>& events,
                StopRequest& stop, const Options& options, bool verified) {
  const std::uint64_t first = universe.generation();
  ProgressLine line("generations", last - first);
  Outcome outcome;
  const Stretch stretch = [&](std::uint64_t generations, const std::atomic<bool>* flag,
                              const Universe::Progress& progress) {
    if (!verified) {
      universe.step(generations, flag, progress);
      return true;
    }
    outcome.verdict = verify_run(universe, options, generations, flag, progress);
    return !outcome.went_wrong();
  };
  outcome.seconds = advance_to(last, universe, stretch, events, stop,
                               [&](std::uint64_t now) { line.show(now - first); });
  outcome.generations = universe.generation() - first;
  return outcome;
}

JsonObject summarise(const Universe& universe, const Outcome& outcome) {
  // A verified run's time is mostly the reference's, and says nothing of the engine.
  const std::optional<double> rate =
      outcome.verdict ? std::nullopt
                      : cell_updates_per_second(universe, outcome.generations, outcome.seconds);
  return common_summary(universe, outcome.seconds, rate)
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
  const std::optional<Interval> checkpoint_interval = read_checkpoint_interval(arguments);
  const Output output(arguments);
  Input input = read_input(arguments);

  // Converting a file needs no engine, so it also works for a board that no engine could hold.
  const bool names_engine = arguments.has("--engine") || arguments.has("--isa");
  if (generations == 0 && !wants_summary && !names_engine && !arguments.has("--random") &&
      !checkpoint_interval) {
    output.write(input.pattern, input);
    return kSuccess;
  }

  const std::uint64_t first = input.pattern.generation();
  const std::uint64_t last = last_generation(first, generations);
  std::vector<Event> events;
  std::optional<Checkpointer> checkpointer;
  if (checkpoint_interval) {
    checkpointer.emplace(arguments, input.pattern, last);
    events.push_back({.every = *checkpoint_interval,
                      .origin = first,
                      .action = [&](const Universe& now) { checkpointer->save(now); }});
  }

  Universe universe(input.pattern, options);
  input.pattern = {};  // Before the first step, which is when memory peaks.
  Outcome outcome;
  {
    StopRequest stop;
    outcome = advance(universe, last, events, stop, options, arguments.has("--verify"));
    // At the end too: a larger -g then carries on, and a failure to write the result loses nothing.
    if (checkpointer && !outcome.went_wrong()) checkpointer->save(universe);
  }
  if (const int signal = stop_signal(); signal != 0 && !outcome.went_wrong()) {
    report(fmt::format(
        "stopped at generation {}; {}", universe.generation(),
        checkpointer ? "the same command carries on from the checkpoint" : "nothing was written"));
    return stopped_by(signal);
  }
  if (outcome.went_wrong()) {
    const Failure failure(*outcome.verdict, arguments);
    std::cerr << failure.text();
    if (wants_summary) print(failure.json().text() + '\n');
    return kDifferent;
  }
  if (wants_board) output.write(universe.snapshot(), input);
  if (wants_summary) print(summarise(universe, outcome).text() + '\n');
  return kSuccess;
}

}  // namespace

Command run_command() {
  const OptionGroup own{
      "Options",
      {{"-g,--generations", "N", "How far to go: 1000, 1e6, 2^30. Default: 1; 0 only converts"},
       {"-o,--output", "FILE", "Write the board here, in the format of the extension"},
       {"--to", "F", "json, text, csv, pbm, pgm, npy, rle, cells, life105, life106 or mc"},
       {"--verify", "", "Check the run against the reference engine as it goes, at its speed"},
       {"--json", "", "Print a summary instead of the board"}}};
  return {.name = "run",
          .summary = "Advance a pattern, or convert it",
          .groups = {own, input_option_group(), checkpoint_option_group(), engine_option_group()},
          .examples = {"echo '[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]' | tilelife run -",
                       "tilelife run acorn.rle -g 5206 -o later.rle",
                       "tilelife run gun.rle --size 4096 --boundary torus -g 1e4 --json",
                       "tilelife run --random 0.35 --seed 7 --size 1920x1080 -g 500 -o soup.pbm",
                       "tilelife run big.pbm -g 1e9 --checkpoint run.ckpt --checkpoint-every 5m",
                       "tilelife run board.csv -g 0 -o board.rle.gz"},
          .run = run};
}

}  // namespace tilelife::cli
