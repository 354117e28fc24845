#include "platform/program/signals.hpp"

#include <csignal>
#include <cstdint>
#include <ctime>

namespace tilelife::cli {
namespace {

static_assert(std::atomic<bool>::is_always_lock_free && std::atomic<int>::is_always_lock_free &&
                  std::atomic<std::int64_t>::is_always_lock_free,
              "a signal handler may use no other kind");

std::atomic<bool> listening{false};
std::atomic<bool> stop_requested{false};
std::atomic<int> received{0};
std::atomic<std::int64_t> received_at_ms{0};

void on_signal(int signal) {
  if (!listening) std::_Exit(stopped_by(signal));
  int none = 0;
  received.compare_exchange_strong(none, signal);
  stop_requested = true;
  // Only a person insists. The others come again by themselves, as SIGXCPU does every second.
  if (signal != SIGINT && signal != SIGTERM) return;
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  const std::int64_t now_ms = std::int64_t{now.tv_sec} * 1000 + now.tv_nsec / 1'000'000;
  // timeout(1) signals both the process and its group, and that is one request, not two.
  std::int64_t first_ms = 0;
  if (!received_at_ms.compare_exchange_strong(first_ms, now_ms) && now_ms - first_ms >= 1000) {
    std::_Exit(stopped_by(signal));
  }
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
  for (const int signal : {SIGHUP, SIGUSR1, SIGUSR2, SIGXCPU}) {
    struct sigaction inherited {};
    sigaction(signal, nullptr, &inherited);
    if (inherited.sa_handler != SIG_IGN) set_handler(signal, on_signal);  // As nohup asks.
  }
}

StopRequest::StopRequest() noexcept { listening = true; }

StopRequest::~StopRequest() { listening = false; }

const std::atomic<bool>* StopRequest::flag() const noexcept { return &stop_requested; }

void StopRequest::pause() noexcept { stop_requested = true; }

bool StopRequest::resume() noexcept {
  stop_requested = false;  // First, so that a signal is either seen below or raises it again.
  if (received == 0) return true;
  stop_requested = true;
  return false;
}

int stop_signal() noexcept { return received; }

}  // namespace tilelife::cli
