#include "cli/terminal/console.hpp"

#include <algorithm>
#include <cerrno>
#include <iostream>
#include <mutex>
#include <system_error>

#include "platform/program/terminal.hpp"

namespace tilelife::cli {
namespace {

bool quiet = false;

std::mutex console_mutex;
std::size_t status_length = 0;

/// Takes the console from the status line. Spaces erase it on any terminal, with no escape codes.
std::unique_lock<std::mutex> clear_console() {
  std::unique_lock lock(console_mutex);
  if (status_length != 0) std::cerr << '\r' + std::string(status_length, ' ') + '\r';
  status_length = 0;
  return lock;
}

}  // namespace

void print(std::string_view text) {
  static const bool shares_terminal = is_terminal(StandardStream::output);
  const auto lock = shares_terminal ? clear_console() : std::unique_lock<std::mutex>();
  if (std::cout << text << std::flush) return;
  throw Error(ErrorKind::write_failed,
              "standard output: cannot write: " + std::generic_category().message(errno));
}

void report(std::string_view message) noexcept {
  const auto lock = clear_console();
  std::cerr << "tilelife: " << message << '\n';
}

void warn(const std::string& message) { report("warning: " + message); }

void set_quiet() noexcept { quiet = true; }

void remark(std::string_view text) {
  if (quiet) return;
  const auto lock = clear_console();
  std::cerr << text;
}

bool can_show_status() noexcept { return !quiet && is_terminal(StandardStream::error); }

void show_status(std::string text) {
  if (text.empty()) return void(clear_console());
  const std::lock_guard lock(console_mutex);
  // A line that wrapped could not be erased.
  const std::size_t room = terminal_size(StandardStream::error).width - 1;
  text.resize(std::min(std::max(text.size(), status_length), room), ' ');
  status_length = text.size();
  // Not through std::cerr, which would flush std::cout while another thread writes to it.
  write_directly(StandardStream::error, '\r' + text);
}

}  // namespace tilelife::cli
