// tilelife run: a board goes in, and its future comes out.

#include <algorithm>
#include <array>
#include <iostream>

#include "cli/commands/verdict_report.hpp"
#include "cli/options/command.hpp"
#include "cli/options/engine_options.hpp"
#include "cli/options/input.hpp"
#include "cli/options/output.hpp"
#include "cli/options/perturbation.hpp"
#include "cli/options/values.hpp"
#include "cli/run/checkpoint_saver.hpp"
#include "cli/run/run_loop.hpp"
#include "cli/run/simulation.hpp"
#include "cli/run/time_series.hpp"
#include "cli/run/until_periodic.hpp"
#include "cli/terminal/console.hpp"
#include "cli/terminal/json_object.hpp"
#include "platform/program/signals.hpp"
#include "tilelife/checkpoint.hpp"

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
class Run final : private Simulation {
 public:
  explicit Run(const Arguments& arguments)
      : arguments_(arguments),
        until_periodic_(arguments.has("--until-periodic")),
        verifies_(arguments.has("--verify")),
        generations_(arguments.get("--generations", parse_count)
                         .value_or(until_periodic_ ? kPeriodLimit : 1)),
        options_(read_engine_options(arguments)),
        checkpoints_(arguments, *this),
        output_(arguments),
        series_(arguments, *this) {
    check_perturbation_options(arguments);
    checkpoints_.before_saving([this] { series_.sync(); });
  }

  ExitStatus operator()(Input input) {
    input.pattern = perturbed(input.pattern, arguments_);
    output_.require_suits(input.pattern.rule());
    // Converting a file needs no engine, so it also works for a board that no engine could hold.
    if (only_converts(input.pattern) && !output_.would_flood_terminal(input.pattern, input)) {
      output_.write(input.pattern, input);
      return kSuccess;
    }
    first_ = input.pattern.generation();
    last_ = last_generation(first_, generations_);
    if (generations_ != 0)
      require_masks_and_fields(input.pattern.perturbation(), input.pattern.rule());
    series_.plan(first_, last_);
    const Pattern start = until_periodic_ ? input.pattern : Pattern();
    if (!checkpoints_.path().empty() &&
        checkpoint_.emplace(checkpoints_.path(), input.pattern, common_file_options(arguments_))
            .exists()) {
      input.pattern = {};  // First, so that two boards are never held.
      input.pattern = checkpoint_->load();
      checkpoints_.resume_from(input.pattern.generation(), last_);
    }
    universe_.emplace(input.pattern, options_);
    input.pattern = {};  // Before the first step, which is when memory peaks.
    {
      StopRequest stop;
      try {
        until_periodic_ ? search(start, stop) : run_straight(stop);
      } catch (const std::exception&) {
        checkpoints_.rescue();
        throw;
      }
      // At the end too: a larger -g then carries on, and a failed write of the result loses
      // nothing.
      if (!outcome_.went_wrong()) checkpoints_.save();
    }
    return conclude(*universe_, input);
  }

 private:
  bool advance(std::uint64_t generations, const std::atomic<bool>* stop,
               const Universe::Progress& progress) override {
    if (!series_.has_changes() || generations == 0) return step(generations, stop, progress);
    const std::uint64_t last = generation() + generations;
    if (generations > 1 && !step(generations - 1, stop, progress)) return false;
    if (generation() + 1 != last) return true;
    std::array<std::uint64_t, 2> births{};
    std::array<std::uint64_t, 2> deaths{};
    const Series series{.rows = 2, .births = births.data(), .deaths = deaths.data()};
    // A verified step is not the universe's own, so a copy does the counting.
    verifies_ ? universe_->copy().record(1, 1, series, stop)
              : universe_->record(1, 1, series, stop);
    const bool goes_on = !verifies_ || step(1, stop, progress);
    if (generation() == last) {
      changes_ = {births[1], deaths[1]};
      changes_at_ = last;
      progress(last);
    }
    return goes_on;
  }

  bool step(std::uint64_t generations, const std::atomic<bool>* stop,
            const Universe::Progress& progress) {
    if (!verifies_) {
      universe_->step(generations, stop, progress);
      return true;
    }
    outcome_.verdict = verify_run(*universe_, generations, stop, progress);
    return !outcome_.went_wrong();
  }
  [[nodiscard]] std::uint64_t generation() const override { return universe_->generation(); }
  [[nodiscard]] Count population() const override { return universe_->population(); }
  [[nodiscard]] std::vector<Count> state_counts() const override {
    return universe_->state_counts();
  }
  [[nodiscard]] unsigned states() const override { return universe_->rule().states(); }
  [[nodiscard]] std::optional<Box> bounds() const override { return universe_->bounds(); }
  [[nodiscard]] std::uint64_t digest() const override { return universe_->digest(); }
  [[nodiscard]] std::optional<Changes> last_changes() const override {
    return generation() == changes_at_ ? changes_ : std::nullopt;
  }
  void save(const std::string& path, const FileOptions& options) const override {
    tilelife::save(universe_->snapshot(), path, options);
  }
  void save_checkpoint() const override { checkpoint_->save(universe_->snapshot()); }

  [[nodiscard]] bool only_converts(const Pattern& input) const {
    const auto given = [&](const char* name) { return arguments_.has(name); };
    return generations_ == 0 && !until_periodic_ && !series_.wanted() &&
           (!input.perturbation().has_noise() || input.topology().is_bounded()) &&
           !arguments_.has("--keep-dead") && !arguments_.has("--keep-alive") &&
           std::ranges::none_of(
               std::array{"--checkpoint", "--json", "--engine", "--isa", "--random", "--field"},
               given);
  }

  /// A signal may cut this and search() short; see stop_signal().
  void run_straight(StopRequest& stop) {
    const std::uint64_t from = generation();
    // Recording no generations checks that the memory cap has room for the one before.
    if (std::uint64_t births = 0; series_.has_changes())
      universe_->record(0, 1, {.rows = 1, .births = &births});
    std::vector<Event> events;
    // First, so that the series never lags behind the checkpoint.
    if (series_.wanted()) events.push_back(series_.begin(first_, last_));
    if (!until_periodic_) checkpoints_.add_event(first_, events);
    outcome_.seconds += advance_to(last_, *this, events, stop);
    outcome_.generations = generation() - from;
    if (!outcome_.went_wrong()) series_.end(generation() == last_);
  }

  void search(const Pattern& start, StopRequest& stop) {
    std::vector<Event> events;
    checkpoints_.add_event(first_, events);
    const std::uint64_t from = generation();
    const auto began = std::chrono::steady_clock::now();
    outcome_.cycle = advance_until_periodic(*universe_, *this, start, last_, events, stop);
    outcome_.seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
    outcome_.generations = std::max(generation(), from) - from;
    if (stop_signal() != 0 || (!series_.wanted() && !verifies_)) return;
    // The search overshoots and goes back, so these need a straight run to the end that it found.
    last_ = generation();
    if (restart(*universe_, start)) run_straight(stop);
  }

  [[nodiscard]] ExitStatus conclude(const Universe& universe, const Input& input) const {
    bool wants_summary = arguments_.has("--json");
    if (outcome_.went_wrong()) {
      const VerdictReport failure(*outcome_.verdict, arguments_);
      std::cerr << failure.text();
      if (wants_summary) print(failure.json().line());
      return kDifferent;
    }
    if (const int signal = stop_signal(); signal != 0) return checkpoints_.report_stop(signal);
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
      print(summary(universe).line());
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
    json.add("circuit", universe.circuit()).add("verified", outcome_.verdict.has_value());
    if (until_periodic_) add_cycle(json, outcome_.cycle);
    return json;
  }

  const Arguments& arguments_;
  bool until_periodic_;
  bool verifies_;
  std::uint64_t generations_;
  Options options_;
  CheckpointSaver checkpoints_;
  Output output_;
  TimeSeries series_;
  std::optional<Checkpoint> checkpoint_;
  std::optional<Universe> universe_;
  std::uint64_t first_ = 0;
  std::uint64_t last_ = 0;
  std::optional<Changes> changes_;
  std::uint64_t changes_at_ = 0;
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
       {"--to", "F", "json, text, spaced, csv, pbm, pgm, npy, rle, cells, life105, life106 or mc"},
       {"--until-periodic", "", "Stop once the board repeats; -g is the limit, by default 1e6"},
       {"--verify", "", "Check the run against the reference engine as it goes, at its speed"},
       {"--json", "", "Print a summary instead of the board"}}};
  return {
      .name = "run",
      .summary = "Advance a pattern, or convert it",
      .groups = {own, input_option_group(), perturbation_option_group(), time_series_option_group(),
                 checkpoint_option_group(), engine_option_group()},
      .examples = {"echo '[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]' | tilelife run -",
                   "tilelife run acorn.rle -g 5206 -o later.rle",
                   "tilelife run gun.rle --size 4096 --boundary torus -g 1e4 --json",
                   "tilelife run --random 0.35 --seed 7 --size 1920x1080 -g 500 -o soup.pbm",
                   "tilelife run --random 0.5 --size 512 --update-probability 0.9 -g 1e4 --json",
                   "tilelife run diehard.rle --until-periodic --json",
                   "tilelife run acorn.rle -g 5000 --every 10 --stats acorn.csv -o last.rle",
                   "tilelife run big.pbm -g 1e9 --checkpoint run.ckpt --checkpoint-every 5m",
                   "tilelife run board.csv -g 0 -o board.rle.gz"},
      .run = run};
}

}  // namespace tilelife::cli
