// tilelife-mpi run: tilelife run, on a board that no one rank holds.

#include <chrono>
#include <iostream>
#include <unordered_map>

#include "checkpoints.hpp"
#include "console.hpp"
#include "engine_options.hpp"
#include "input.hpp"
#include "job.hpp"
#include "output.hpp"
#include "periodic.hpp"
#include "signals.hpp"
#include "summary.hpp"
#include "values.hpp"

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
  input.only_cells = is_matrix(input.format) && universe.generation() == 0;
  return universe;
}

/// The generations from the start to the end, with the checkpoints in between.
class Journey {
 public:
  /// Takes the universe on to the checkpoint, if there is one.
  Journey(const Arguments& arguments, const std::optional<Interval>& every,
          std::uint64_t generations, mpi::Universe& universe)
      : universe_(universe),
        every_(every.value_or(Interval())),
        first_(universe.generation()),
        last_(last_generation(first_, generations)) {
    const std::optional<std::string> path = arguments.text("--checkpoint");
    if (!path || !checkpoint_.emplace(*path, universe).exists()) return;
    universe = checkpoint_->load(std::move(universe));
    saved_ = universe.generation();
    require_not_past(arguments, universe.generation(), last_);
    remark(fmt::format("tilelife: resuming from generation {} in {}\n", universe.generation(),
                       escape(*path)));
  }

  /// Returns the signal that cut it short on any rank, or 0.
  int go_to_end() {
    for (StopRequest stop;;) {
      go_to_next_checkpoint(stop);
      // At the end too: a larger -g then carries on, and a failed write of the result loses
      // nothing.
      save();
      if (greatest_of_ranks(stop.resume() ? 0 : 1) != 0 || universe_.generation() == last_) break;
    }
    return greatest_of_ranks(stop_signal());
  }

  /// Ends where the digest first repeats, since a second copy of the board may not fit.
  std::optional<Cycle> go_until_periodic() {
    constexpr std::size_t kMostDigests = 1 << 23;  // A third of a gigabyte on each rank.
    std::unordered_map<std::uint64_t, std::uint64_t> generation_of_digest;
    for (;; step(1)) {
      const std::uint64_t now = universe_.generation();
      const auto [seen, is_new] = generation_of_digest.emplace(universe_.digest(), now);
      if (!is_new) return Cycle{.from = seen->second, .period = now - seen->second};
      if (now == last_) return std::nullopt;
      if (generation_of_digest.size() > kMostDigests) {
        refuse("no repeat up to generation {}, which is as far as ranks can look", now);
      }
    }
  }

  [[nodiscard]] JsonObject summary() const {
    const Topology board = universe_.topology();
    const double cells = static_cast<double>(board.width()) * static_cast<double>(board.height());
    const double seconds = stepping_.count();
    const auto rate = cells * static_cast<double>(stepped_) / seconds;
    return common_summary(universe_, seconds, stepped_ != 0 ? std::optional(rate) : std::nullopt)
        .add_count("ranks", rank_count())
        .add_count("halo_depth", universe_.halo_depth())
        .add_real("halo_wait_seconds", universe_.halo_wait_seconds());
  }

 private:
  void step(std::uint64_t generations, const std::atomic<bool>* stop = nullptr,
            const mpi::Universe::Progress& progress = {}) {
    const Clock::time_point start = Clock::now();
    stepped_ += universe_.step(generations, stop, progress);
    stepping_ += Clock::now() - start;
  }

  /// The first rank whose clock says that it is time stops them all.
  void go_to_next_checkpoint(StopRequest& stop) {
    const std::uint64_t now = universe_.generation();
    const std::uint64_t period = every_.generations;
    const std::uint64_t most = period != 0 ? period - (now - first_) % period : last_ - now;
    const bool is_timed = checkpoint_ && period == 0;
    const Clock::time_point due = is_timed ? Clock::now() + every_.time : Clock::time_point::max();
    step(std::min(most, last_ - now), stop.flag(), [&](std::uint64_t /*generation*/) {
      if (Clock::now() >= due) stop.pause();
    });
  }

  void save() {
    if (!checkpoint_ || saved_ == universe_.generation()) return;
    checkpoint_->save(universe_);
    saved_ = universe_.generation();
  }

  mpi::Universe& universe_;
  Interval every_;
  std::uint64_t first_;
  std::uint64_t last_;
  std::optional<mpi::Checkpoint> checkpoint_;
  std::optional<std::uint64_t> saved_;
  std::uint64_t stepped_ = 0;
  std::chrono::duration<double> stepping_{};
};

/// Only rank 0 has an `output`.
void write_board(const mpi::Universe& universe, const Arguments& arguments,
                 const std::optional<Output>& output, const Input& input) {
  const Pattern world = Pattern().set_rule(universe.rule()).set_topology(universe.topology());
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
  if (wants_summary && arguments.text("--output") == "-") {
    refuse("--json and -o - both want standard output");
  }
  if (until_periodic && arguments.has("--checkpoint")) {
    refuse("--until-periodic cannot be resumed under MPI; leave out --checkpoint");
  }
  std::optional<Interval> every;
  mpi::fail_together(MPI_COMM_WORLD, [&] { every = read_checkpoint_interval(arguments); });
  std::optional<Output> output;
  std::unique_ptr<FileLock> checkpoint_lock;
  on_first_rank([&] {
    checkpoint_lock = lock_checkpoint(arguments);
    output.emplace(arguments);
  });

  Input input;
  mpi::Universe universe = load_universe(arguments, input);
  Journey journey(arguments, every, generations, universe);
  std::optional<Cycle> cycle;
  if (until_periodic) {
    cycle = journey.go_until_periodic();
  } else if (const int signal = journey.go_to_end(); signal != 0) {
    report(fmt::format(
        "stopped at generation {}; {}", universe.generation(),
        every ? "the same command carries on from the checkpoint" : "the board was not written"));
    return stopped_by(signal);
  }
  if (!wants_summary || arguments.has("--output")) write_board(universe, arguments, output, input);
  if (wants_summary) {
    JsonObject summary = journey.summary();
    if (until_periodic) add_cycle(summary, cycle);
    print(summary.text() + '\n');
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
  std::vector<OptionGroup> groups{own, input_option_group(), checkpoint_option_group(),
                                  split_option_group(), engine_option_group()};
  replace_help(groups, {{"--boundary", "dead or torus. Default: the file's, or dead"},
                        {"--engine", "packed, the only one that can be split"},
                        {"--threads", "Of each rank. Default: its share of the node"},
                        {"--max-memory", "Of each rank. Default: its share of the node"}});
  return {.name = "run",
          .summary = "Advance a dead or torus board that is split over the ranks",
          .groups = groups,
          .examples = {"mpirun -n 4 tilelife-mpi run --random 0.35 --size 100000 -g 1000 --json",
                       "mpirun -n 4 tilelife-mpi run gun.rle --size 4096 -g 1e4 -o later.rle",
                       "srun tilelife-mpi run big.pbm -g 1e7 --checkpoint run.ckpt -o later.pbm"},
          .run = run_on_ranks};
}

}  // namespace tilelife::cli
