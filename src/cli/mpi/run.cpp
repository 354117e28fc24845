// tilelife-mpi run: tilelife run, on a board that no one rank holds.

#include <chrono>
#include <iostream>
#include <unordered_map>

#include "cli/mpi/job.hpp"
#include "cli/options/engine_options.hpp"
#include "cli/options/input.hpp"
#include "cli/options/output.hpp"
#include "cli/options/perturbation.hpp"
#include "cli/options/values.hpp"
#include "cli/run/checkpoint_saver.hpp"
#include "cli/run/simulation.hpp"
#include "cli/run/time_series.hpp"
#include "cli/run/until_periodic.hpp"
#include "cli/terminal/console.hpp"
#include "platform/program/signals.hpp"

namespace tilelife::cli {
namespace {

using Clock = std::chrono::steady_clock;

/// Also tells `input` what was read, though not the cells.
mpi::Universe load_universe(const Arguments& arguments, Input& input) {
  Options options = read_engine_options(arguments);
  if (!arguments.has("--threads")) options.set_threads(0);  // The library shares the node out.
  const mpi::SplitOptions split = read_split_options(arguments);
  const std::optional<std::string> path = arguments.text("FILE");
  if (!path || arguments.has("--random") || arguments.has("--seed")) {
    return {MPI_COMM_WORLD, read_input(arguments).pattern, options, split};
  }
  FileOptions file = input_file_options(arguments);
  mpi::Universe universe =
      path == "-" ? mpi::Universe::load(MPI_COMM_WORLD, std::cin, file.set_name("standard input"),
                                        options, split, &input.format)
                  : mpi::Universe::load(MPI_COMM_WORLD, *path, file, options, split, &input.format);
  input.only_cells = is_matrix(input.format) && universe.generation() == 0 &&
                     universe.perturbation().empty() &&
                     (universe.rule().is_table() || arguments.has("--rule"));
  return universe;
}

class SplitSimulation final : public Simulation {
 public:
  bool advance(std::uint64_t generations, const std::atomic<bool>* stop,
               const Universe::Progress& progress) override {
    const Clock::time_point start = Clock::now();
    stepped_ += universe->step(generations, stop, progress);
    stepping_ += Clock::now() - start;
    return true;
  }
  [[nodiscard]] std::uint64_t generation() const override { return universe->generation(); }
  [[nodiscard]] Count population() const override { return universe->population(); }
  [[nodiscard]] std::vector<Count> state_counts() const override {
    return universe->state_counts();
  }
  [[nodiscard]] unsigned states() const override { return universe->rule().states(); }
  [[nodiscard]] std::optional<Box> bounds() const override { return universe->bounds(); }
  [[nodiscard]] std::uint64_t digest() const override { return universe->digest(); }
  void save(const std::string& path, const FileOptions& options) const override {
    universe->save(path, options);
  }
  void save_checkpoint() const override { checkpoint->save(*universe); }
  [[nodiscard]] bool on_any_rank(bool condition) const override {
    return greatest_of_ranks(condition ? 1 : 0) != 0;
  }
  void on_first_rank(const std::function<void()>& action) const override {
    cli::on_first_rank(action);
  }

  /// Ends where the digest first repeats, since a second copy of the board may not fit. A signal
  /// to any rank ends it too.
  std::optional<Cycle> advance_until_periodic(std::uint64_t last, const std::vector<Event>& events,
                                              const StopRequest& stop) {
    constexpr std::size_t kMostDigests = 1 << 23;  // A third of a gigabyte on each rank.
    std::unordered_map<std::uint64_t, std::uint64_t> generation_of_digest;
    for (Schedule schedule(events, generation());; advance(1, nullptr, {}), schedule.act(*this)) {
      const std::uint64_t now = generation();
      const auto [seen, is_new] = generation_of_digest.emplace(universe->fingerprint(), now);
      if (!is_new) return Cycle{.from = seen->second, .period = now - seen->second};
      if (now == last || on_any_rank(*stop.flag())) return std::nullopt;
      if (generation_of_digest.size() > kMostDigests) {
        refuse("no repeat up to generation {}, which is as far as ranks can look", now);
      }
    }
  }

  [[nodiscard]] JsonObject summary() const {
    const Topology board = universe->topology();
    const double cells = static_cast<double>(board.width()) * static_cast<double>(board.height());
    const double seconds = stepping_.count();
    const auto rate = cells * static_cast<double>(stepped_) / seconds;
    return common_summary(*universe, seconds, stepped_ != 0 ? std::optional(rate) : std::nullopt)
        .add("ranks", rank_count())
        .add("halo_depth", universe->halo_depth())
        .add("halo_wait_seconds", universe->halo_wait_seconds());
  }

  // Made once the options have been checked.
  std::optional<mpi::Universe> universe;
  std::optional<mpi::Checkpoint> checkpoint;

 private:
  std::uint64_t stepped_ = 0;
  std::chrono::duration<double> stepping_{};
};

/// Only rank 0 has an `output`.
void write_board(const mpi::Universe& universe, const Arguments& arguments,
                 const std::optional<Output>& output, const Input& input) {
  const Pattern world = Pattern()
                            .set_rule(universe.rule())
                            .set_topology(universe.topology())
                            .set_perturbation(universe.perturbation());
  const FileOptions options =
      output ? output->options_for(world, input) : common_file_options(arguments);
  const std::string path = arguments.text("--output").value_or("-");
  if (path == "-") return universe.save(std::cout, options);
  universe.save(path, options);
}

ExitStatus run_on_ranks(const Arguments& arguments) {
  const bool until_periodic = arguments.has("--until-periodic");
  const std::uint64_t generations =
      arguments.get("--generations", parse_count).value_or(until_periodic ? kPeriodLimit : 1);
  const bool wants_summary = arguments.has("--json");
  if (until_periodic && arguments.has("--checkpoint")) {
    refuse("--until-periodic cannot be resumed under MPI; leave out --checkpoint");
  }
  check_perturbation_options(arguments);
  SplitSimulation simulation;
  CheckpointSaver checkpoints(arguments, simulation);
  std::optional<Output> output;
  on_first_rank([&] { output.emplace(arguments); });
  TimeSeries series(arguments, simulation);
  if (series.has_changes()) {
    refuse("ranks do not count births and deaths; use tilelife run, or leave out those columns");
  }
  checkpoints.before_saving([&] { series.sync(); });

  Input input;
  mpi::Universe& universe = simulation.universe.emplace(load_universe(arguments, input));
  Perturbation perturbation;
  mpi::fail_together(MPI_COMM_WORLD, [&] {
    perturbation = read_perturbation(arguments, universe.perturbation(), universe.rule());
  });
  on_first_rank([&] { output->require_suits(universe.rule()); });
  if (generations != 0) require_masks_and_fields(perturbation, universe.rule());
  universe.set_perturbation(perturbation);
  const std::uint64_t first = universe.generation();
  const std::uint64_t last = last_generation(first, generations);
  if (!checkpoints.path().empty() &&
      simulation.checkpoint.emplace(checkpoints.path(), universe).exists()) {
    universe = simulation.checkpoint->load(std::move(universe));
    checkpoints.resume_from(universe.generation(), last);
  }
  std::vector<Event> events;
  if (series.wanted()) events.push_back(series.begin(first, last));
  checkpoints.add_event(first, events);
  std::optional<Cycle> cycle;
  if (StopRequest stop; until_periodic) {
    cycle = simulation.advance_until_periodic(last, events, stop);
    series.end(cycle || universe.generation() == last);
  } else {
    advance_to(last, simulation, events, stop);
    series.end(universe.generation() == last);
    checkpoints.save();
  }
  if (const int signal = greatest_of_ranks(stop_signal()); signal != 0)
    return checkpoints.report_stop(signal);
  if (arguments.has("--output") || (!wants_summary && !series.is_printed())) {
    write_board(universe, arguments, output, input);
  }
  if (wants_summary) {
    JsonObject summary = simulation.summary();
    if (until_periodic) add_cycle(summary, cycle);
    print(summary.line());
  } else if (cycle) {
    remark(fmt::format("tilelife: period {} from generation {}\n", cycle->period, cycle->from));
  } else if (until_periodic) {
    remark(fmt::format("tilelife: no repeat up to generation {}\n", universe.generation()));
  }
  return kSuccess;
}

}  // namespace

Command mpi_run_command() {
  const OptionGroup own{
      "Options",
      {{"-g,--generations", "N", "How far to go: 1000, 1e6, 2^30. Default: 1; 0 only converts"},
       {"-o,--output", "FILE", "Write the board here; all ranks write a .pbm file at once"},
       {"--to", "F", "The format, as for tilelife run"},
       {"--until-periodic", "", "Stop once the digest repeats; -g is the limit, by default 1e6"},
       {"--json", "", "Print a summary instead of the board"}}};
  std::vector<OptionGroup> groups{own,
                                  input_option_group(),
                                  perturbation_option_group(),
                                  time_series_option_group(),
                                  checkpoint_option_group(),
                                  split_option_group(),
                                  engine_option_group()};
  replace_help(
      groups, {{"--boundary", "dead or torus. Default: the file's, or dead"},
               {"--engine", "packed (default) or gpu"},
               {"--device", "The first device for the ranks on a node, which take devices in turn"},
               {"--threads", "The threads of each rank. Default: its share of the node"},
               {"--max-memory", "The cap for each rank. Default: its share of the node"}});
  return {.name = "run",
          .summary = "Advance a dead or torus board that is split over the ranks",
          .groups = groups,
          .examples = {"mpirun -n 4 tilelife-mpi run --random 0.35 --size 100000 -g 1000 --json",
                       "mpirun -n 4 tilelife-mpi run gun.rle --size 4096 -g 1e4 -o later.rle",
                       "srun tilelife-mpi run big.pbm -g 1e7 --checkpoint run.ckpt -o later.pbm"},
          .run = run_on_ranks};
}

}  // namespace tilelife::cli
