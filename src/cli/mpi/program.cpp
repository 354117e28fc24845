#include "cli/mpi/job.hpp"

namespace tilelife::cli {

Program this_program() {
  return {.name = "tilelife-mpi",
          .summary = "Conway's Game of Life on a board that is split over MPI ranks",
          .commands = {mpi_run_command(), mpi_bench_command()}};
}

}  // namespace tilelife::cli
