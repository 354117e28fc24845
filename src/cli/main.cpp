#include <ios>

#include "cli/options/command.hpp"
#include "platform/program/signals.hpp"

int main(int argc, char** argv) {
  using namespace tilelife::cli;
  try {
    std::ios::sync_with_stdio(false);  // Otherwise a failed read looks like the end of the input.
    install_signal_handlers();
    return dispatch(this_program(), argc, argv);
  } catch (...) {
    return report_exception();
  }
}
