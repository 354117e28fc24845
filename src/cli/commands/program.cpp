#include "cli/options/command.hpp"

namespace tilelife::cli {

Program this_program() {
  return {.name = "tilelife",
          .summary = "Conway's Game of Life and its relatives, exact and fast",
          .commands = {run_command(), render_command(), watch_command(), soups_command(),
                       verify_command(), diff_command(), info_command(), bench_command()}};
}

}  // namespace tilelife::cli
