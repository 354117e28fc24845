#include <ios>

#include "command.hpp"
#include "signals.hpp"

int main(int argc, char** argv) {
  using namespace tilelife::cli;
  try {
    std::ios::sync_with_stdio(false);  // Otherwise a failed read looks like the end of the input.
    install_signal_handlers();
    const std::vector<Command> commands{
        run_command(),    render_command(), watch_command(), soups_command(),
        verify_command(), diff_command(),   info_command(),  bench_command(),
    };
    return dispatch("tilelife", commands, argc, argv);
  } catch (...) {
    return report_exception();
  }
}
