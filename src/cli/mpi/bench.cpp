// tilelife-mpi bench: tilelife bench, with the ranks as one more thing to sweep.

#include "cli/commands/bench.hpp"

#include "cli/mpi/job.hpp"

namespace tilelife::cli {
namespace {

ExitStatus run_mpi_bench(const Arguments& arguments) {
  const BenchOptions options = read_study(arguments);
  const std::vector<unsigned> ranks = read_list(arguments, "--ranks", parse_small_count);
  const mpi::SplitOptions split = read_split_options(arguments);
  on_first_rank([&] { check_study_output(arguments); });
  const auto study = [&](const BenchOptions& chosen) {
    return mpi::bench(MPI_COMM_WORLD, chosen, ranks, split);
  };
  const BenchReport results = own_rank() == 0 ? run_study(options, study) : study(options);
  on_first_rank([&] { write_study_output(arguments, results); });
  return results.ok() ? kSuccess : kDifferent;
}

}  // namespace

Command mpi_bench_command() {
  std::vector<OptionGroup> groups = study_option_groups();
  groups.front().options.push_back({"--ranks", "N", "Default: 1,2,4 and so on, up to all"});
  groups.push_back(split_option_group());
  replace_help(groups, {{"--threads", "The threads of each rank. Default: its share of the node"},
                        {"--engine", "packed (default) or gpu"},
                        {"--device",
                         "The first device for the ranks on a node, which take devices in turn"}});
  return {.name = "bench",
          .summary = "Measure how the speed scales with ranks, and how long they wait for halos",
          .groups = groups,
          .examples = {"mpirun -n 8 tilelife-mpi bench --size 65536 --csv strong.csv",
                       "mpirun -n 8 tilelife-mpi bench --weak --size 65536x8192",
                       "mpirun -n 2 --bind-to none tilelife-mpi bench --ranks 1,2 --threads 1,2"},
          .run = run_mpi_bench};
}

}  // namespace tilelife::cli
