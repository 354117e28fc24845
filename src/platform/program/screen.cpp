#include "platform/program/screen.hpp"

#include <fcntl.h>
#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <string_view>

#include "base/fail.hpp"
#include "platform/program/signals.hpp"
#include "platform/program/terminal.hpp"

namespace tilelife::cli {
namespace {

// The alternate screen, no cursor and no wrapping; and back, with plain text.
constexpr std::string_view kEnterScreen = "\x1B[?1049h\x1B[?25l\x1B[?7l";
constexpr std::string_view kLeaveScreen = "\x1B[m\x1B[?7h\x1B[?25h\x1B[?1049l";

constexpr std::array kScreenSignals{SIGWINCH, SIGCONT, SIGTSTP, SIGINT, SIGTERM, SIGHUP,
                                    SIGQUIT,  SIGABRT, SIGSEGV, SIGBUS, SIGFPE,  SIGILL,
                                    SIGALRM,  SIGUSR1, SIGUSR2, SIGXCPU};

/// What the signal handler needs. All but the flag are set before it is installed.
struct {
  int keyboard = -1;
  termios usual{};
  std::array<struct sigaction, kScreenSignals.size()> usual_actions{};
  std::atomic<bool> stale = true;
} terminal;

// These three make only calls that a signal handler may.

void take_terminal() noexcept {
  termios mode = terminal.usual;
  mode.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO);
  mode.c_cc[VMIN] = 1;
  mode.c_cc[VTIME] = 0;
  tcsetattr(terminal.keyboard, TCSANOW, &mode);
  write_directly(StandardStream::output, kEnterScreen);
  terminal.stale = true;
}

void restore_terminal() noexcept {
  // In the background the terminal is the shell's again, and touching it would stop the process.
  const pid_t owner = tcgetpgrp(terminal.keyboard);
  if (owner > 0 && owner != getpgrp()) return;
  write_directly(StandardStream::output, kLeaveScreen);
  tcsetattr(terminal.keyboard, TCSAFLUSH, &terminal.usual);
}

void on_screen_signal(int signal) {
  const int saved_errno = errno;
  if (signal == SIGWINCH) {
    terminal.stale = true;
  } else if (signal == SIGCONT) {
    take_terminal();
  } else if (signal == SIGTSTP) {
    restore_terminal();
    raise(SIGSTOP);
  } else {
    restore_terminal();
    if (signal == SIGINT || signal == SIGTERM || signal == SIGHUP) std::_Exit(stopped_by(signal));
    std::signal(signal, SIG_DFL);
    raise(signal);
  }
  errno = saved_errno;
}

/// Removes one key from the front of `bytes`. Returns 0 for a sequence that means nothing here.
int take_key(std::string_view& bytes) {
  const bool is_sequence = bytes.starts_with("\x1B[") || bytes.starts_with("\x1BO");
  std::size_t last = is_sequence ? 2 : 0;
  while (is_sequence && last < bytes.size() && bytes[last] < '@') ++last;  // Its parameters.
  const int key = last < bytes.size() ? static_cast<unsigned char>(bytes[last]) : 0;
  bytes.remove_prefix(std::min(last + 1, bytes.size()));
  if (!is_sequence) return key;
  return key >= 'A' && key <= 'D' ? kUp + (key - 'A') : 0;
}

}  // namespace

void Screen::require_terminal() {
  const char* const kind = std::getenv("TERM");  // NOLINT(concurrency-mt-unsafe): nothing sets any.
  if (is_terminal(StandardStream::output) && (kind == nullptr || std::string_view(kind) != "dumb"))
    return;
  detail::fail(
      ErrorKind::bad_input,
      "watch needs a terminal that it can draw on; 'tilelife render' makes a picture instead");
}

Screen::Screen() {
  // Standard input may have been the pattern.
  terminal.keyboard =
      is_terminal(StandardStream::input) ? dup(STDIN_FILENO) : open("/dev/tty", O_RDONLY);
  if (tcgetattr(terminal.keyboard, &terminal.usual) != 0) {
    detail::fail(ErrorKind::bad_input, "watch needs a terminal to read keys from");
  }
  struct sigaction action {};
  action.sa_handler = on_screen_signal;
  action.sa_flags = SA_RESTART;
  for (std::size_t i = 0; i < kScreenSignals.size(); ++i) {
    sigaction(kScreenSignals[i], &action, &terminal.usual_actions[i]);
  }
  take_terminal();
}

Screen::~Screen() {
  restore_terminal();
  for (std::size_t i = 0; i < kScreenSignals.size(); ++i) {
    sigaction(kScreenSignals[i], &terminal.usual_actions[i], nullptr);
  }
  close(terminal.keyboard);
}

Size Screen::size() const { return terminal_size(StandardStream::output); }

bool Screen::allows_colour() {
  const char* const plain = std::getenv("NO_COLOR");  // NOLINT(concurrency-mt-unsafe)
  return plain == nullptr || *plain == '\0';
}

std::string Screen::highlighted(const std::string& line) {
  return allows_colour() ? "\x1B[7m" + line + "\x1B[m" : line;
}

bool Screen::is_stale() const noexcept { return terminal.stale; }

std::string Screen::changes_for(const std::vector<std::string>& lines) {
  std::string text;
  if (terminal.stale.exchange(false)) {
    shown_.clear();
    text = "\x1B[2J";
  }
  for (std::size_t row = 0; row < lines.size(); ++row) {
    if (row < shown_.size() && shown_[row] == lines[row]) continue;
    text += fmt::format("\x1B[{};1H{}", row + 1, lines[row]);
  }
  shown_ = lines;
  return text;
}

std::vector<int> Screen::read_keys(std::chrono::milliseconds patience) const {
  pollfd request{.fd = terminal.keyboard, .events = POLLIN};
  if (poll(&request, 1, is_stale() ? 0 : static_cast<int>(patience.count())) <= 0) return {};
  std::array<char, 4096> buffer{};
  const ssize_t count = read(terminal.keyboard, buffer.data(), buffer.size());
  if (count <= 0) return {kHangUp};
  std::vector<int> keys;
  for (std::string_view bytes(buffer.data(), count); !bytes.empty();) {
    keys.push_back(take_key(bytes));
  }
  return keys;
}

}  // namespace tilelife::cli
