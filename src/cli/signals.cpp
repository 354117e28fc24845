#include "signals.hpp"

#include <csignal>
#include <cstdlib>

#include "exit_status.hpp"

namespace tilelife::cli {
namespace {

static_assert(std::atomic<bool>::is_always_lock_free && std::atomic<int>::is_always_lock_free,
              "a signal handler may use no other kind");

std::atomic<bool> listening{false};
std::atomic<bool> stop_requested{false};
std::atomic<int> received{0};

void on_signal(int signal) {
  if (!listening || received.exchange(signal) != 0) std::_Exit(stopped_by(signal));
  stop_requested = true;
}

void set_handler(int signal, void (*handler)(int)) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, nullptr);
}

}  // namespace

void install_signal_handlers() {
  for (const int signal : {SIGPIPE, SIGXFSZ}) set_handler(signal, SIG_IGN);
  for (const int signal : {SIGINT, SIGTERM}) set_handler(signal, on_signal);
}

StopRequest::StopRequest() noexcept { listening = true; }

StopRequest::~StopRequest() { listening = false; }

const std::atomic<bool>* StopRequest::flag() const noexcept { return &stop_requested; }

int stop_signal() noexcept { return received; }

}  // namespace tilelife::cli
