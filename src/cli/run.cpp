// tilelife run: a board goes in, and its future comes out.

#include <algorithm>
#include <array>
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
#include "periodic.hpp"
#include "progress.hpp"
#include "signals.hpp"
#include "summary.hpp"
#include "time_series.hpp"
#include "values.hpp"

namespace tilelife::cli {
namespace {

struct Outcome {
  std::uint64_t generations = 0;  ///< Those stepped now, and not before a checkpoint.
  double seconds = 0;
  std::optional<Verdict> verdict;  ///< With --verify.
  std::optional<Cycle> cycle;      ///< With --until-periodic.

  [[nodiscard]] bool went_wrong() const {
    return verdict && !verdict->ok() && verdict->fault() != Fault::stopped;
  }
};

/// Its constructor checks the options, so that no input is read in vain.
class Run {
 public:
  explicit Run(const Arguments& arguments)
      : arguments_(arguments),
        until_periodic_(arguments.has("--until-periodic")),
        generations_(arguments.get("--generations", parse_count)
                         .value_or(until_periodic_ ? kPeriodLimit : 1)),
        options_(read_engine_options(arguments)),
        checkpoint_interval_(read_checkpoint_interval(arguments)),
        checkpoint_lock_(lock_checkpoint(arguments)),
        output_(arguments),
        series_(arguments) {
    if (arguments.has("--json") && arguments.text("--output") == "-") {
      refuse("--json and -o - both want standard output");
    }
  }

  ExitStatus operator()(Input input) {
    // Converting a file needs no engine, so it also works for a board that no engine could hold.
    if (only_converts() && !output_.would_flood_terminal(input.pattern, input)) {
      output_.write(input.pattern, input);
      return kSuccess;
    }
    first_ = input.pattern.generation();
    last_ = last_generation(first_, generations_);
    const Pattern start = until_periodic_ ? input.pattern : Pattern();
    if (checkpoint_interval_) checkpointer_.emplace(arguments_, input.pattern, last_);
    Universe universe(input.pattern, options_);
    input.pattern = {};  // Before the first step, which is when memory peaks.
    {
      StopRequest stop;
      try {
        until_periodic_ ? search(universe, start, stop) : advance(universe, stop);
      } catch (const std::exception&) {
        if (checkpointer_) checkpointer_->rescue(universe);
        throw;
      }
      // At the end too: a larger -g then carries on, and a failed write of the result loses
      // nothing.
      if (checkpointer_ && !outcome_.went_wrong()) checkpointer_->save(universe);
    }
    return conclude(universe, input);
  }

 private:
  [[nodiscard]] bool only_converts() const {
    const auto given = [&](const char* name) { return arguments_.has(name); };
    return generations_ == 0 && !checkpoint_interval_ && !until_periodic_ && !series_.wanted() &&
           std::ranges::none_of(std::array{"--json", "--engine", "--isa", "--random"}, given);
  }

  void add_checkpoints(std::vector<Event>& events) {
    if (!checkpoint_interval_) return;
    events.push_back({.every = *checkpoint_interval_,
                      .origin = first_,
                      .action = [this](const Universe& now) { checkpointer_->save(now); }});
  }

  /// A signal may cut this and search() short; see stop_signal().
  void advance(Universe& universe, StopRequest& stop) {
    const std::uint64_t from = universe.generation();
    ProgressLine line("generations", last_, from);
    std::vector<Event> events;
    // First, so that the series never lags behind the checkpoint.
    if (series_.wanted()) events.push_back(series_.begin(first_, last_, universe));
    if (!until_periodic_) add_checkpoints(events);
    const bool verified = arguments_.has("--verify");
    const Stretch stretch = [&](std::uint64_t generations, const std::atomic<bool>* flag,
                                const Universe::Progress& progress) {
      if (!verified) {
        universe.step(generations, flag, progress);
        return true;
      }
      outcome_.verdict = verify_run(universe, generations, flag, progress);
      return !outcome_.went_wrong();
    };
    outcome_.seconds += advance_to(last_, universe, stretch, events, stop,
                                   [&](std::uint64_t now) { line.show(now); });
    outcome_.generations = universe.generation() - from;
    if (universe.generation() == last_ && !outcome_.went_wrong()) series_.record(universe);
  }

  void search(Universe& universe, const Pattern& start, StopRequest& stop) {
    std::vector<Event> events;
    add_checkpoints(events);
    const std::uint64_t from = universe.generation();
    const auto began = std::chrono::steady_clock::now();
    outcome_.cycle = advance_until_periodic(universe, start, last_, events, stop);
    outcome_.seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
    outcome_.generations = std::max(universe.generation(), from) - from;
    if (stop_signal() != 0 || (!series_.wanted() && !arguments_.has("--verify"))) return;
    // The search overshoots and goes back, so these need a straight run to the end that it found.
    last_ = universe.generation();
    universe = Universe(start, options_);
    advance(universe, stop);
  }

  [[nodiscard]] ExitStatus conclude(const Universe& universe, const Input& input) const {
    bool wants_summary = arguments_.has("--json");
    if (outcome_.went_wrong()) {
      const Failure failure(*outcome_.verdict, arguments_);
      std::cerr << failure.text();
      if (wants_summary) print(failure.json().text() + '\n');
      return kDifferent;
    }
    if (const int signal = stop_signal(); signal != 0) {
      report(fmt::format("stopped at generation {}; {}", universe.generation(),
                         checkpointer_ ? "the same command carries on from the checkpoint"
                                       : "the board was not written"));
      return stopped_by(signal);
    }
    if (arguments_.has("--output") || (!wants_summary && !series_.is_printed())) {
      const Pattern result = universe.snapshot();
      if (output_.would_flood_terminal(result, input)) {
        remark(
            "tilelife: the board is too large for a terminal, so here is its summary; save it "
            "with -o FILE, draw it with 'tilelife render', or print it with -o -\n");
        wants_summary = true;
      } else {
        output_.write(result, input);
      }
    }
    if (wants_summary) {
      print(summary(universe).text() + '\n');
    } else if (until_periodic_) {
      remark("tilelife: " + describe_cycle(outcome_.cycle, universe) + '\n');
    }
    return kSuccess;
  }

  [[nodiscard]] JsonObject summary(const Universe& universe) const {
    // A verified run's time is mostly the reference's, and says nothing of the engine. After a
    // search under `auto`, the last engine need not be the one that did the work.
    const bool has_rate =
        !outcome_.verdict && !(until_periodic_ && options_.engine() == Engine::automatic);
    const std::optional<double> rate =
        has_rate ? cell_updates_per_second(universe, outcome_.generations, outcome_.seconds)
                 : std::nullopt;
    JsonObject json = common_summary(universe, outcome_.seconds, rate);
    json.add_bool("verified", outcome_.verdict.has_value());
    if (until_periodic_) add_cycle(json, outcome_.cycle);
    return json;
  }

  const Arguments& arguments_;
  bool until_periodic_;
  std::uint64_t generations_;
  Options options_;
  std::optional<Interval> checkpoint_interval_;
  std::unique_ptr<FileLock> checkpoint_lock_;
  Output output_;
  TimeSeries series_;
  std::optional<Checkpointer> checkpointer_;
  std::uint64_t first_ = 0;
  std::uint64_t last_ = 0;
  Outcome outcome_;
};

ExitStatus run(const Arguments& arguments) {
  Run checked(arguments);
  return checked(read_input(arguments));
}

}  // namespace

Command run_command() {
  const OptionGroup own{
      "Options",
      {{"-g,--generations", "N", "How far to go: 1000, 1e6, 2^30. Default: 1; 0 only converts"},
       {"-o,--output", "FILE", "Write the board here, in the format of the extension"},
       {"--to", "F", "json, text, csv, pbm, pgm, npy, rle, cells, life105, life106 or mc"},
       {"--until-periodic", "", "Stop once the board repeats; -g is the limit, by default 1e6"},
       {"--verify", "", "Check the run against the reference engine as it goes, at its speed"},
       {"--json", "", "Print a summary instead of the board"}}};
  return {.name = "run",
          .summary = "Advance a pattern, or convert it",
          .groups = {own, input_option_group(), time_series_option_group(),
                     checkpoint_option_group(), engine_option_group()},
          .examples = {"echo '[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]' | tilelife run -",
                       "tilelife run acorn.rle -g 5206 -o later.rle",
                       "tilelife run gun.rle --size 4096 --boundary torus -g 1e4 --json",
                       "tilelife run --random 0.35 --seed 7 --size 1920x1080 -g 500 -o soup.pbm",
                       "tilelife run diehard.rle --until-periodic --json",
                       "tilelife run acorn.rle -g 5000 --every 10 --stats acorn.csv -o last.rle",
                       "tilelife run big.pbm -g 1e9 --checkpoint run.ckpt --checkpoint-every 5m",
                       "tilelife run board.csv -g 0 -o board.rle.gz"},
          .run = run};
}

}  // namespace tilelife::cli
