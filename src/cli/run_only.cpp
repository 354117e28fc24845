// tilelife with only the command run. It is much sooner built, so ./dev run uses it.

#include "cli/options/command.hpp"

namespace tilelife::cli {

Program this_program() { return {.name = "tilelife", .commands = {run_command()}}; }

}  // namespace tilelife::cli
