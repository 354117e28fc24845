#pragma once

#include <sys/syscall.h>
#include <unistd.h>
#include <atomic>
#include <csignal>

namespace tilelife::detail {

/// A flag that SIGINT sets on its way to Python's own handler, which would only take a note. One
/// pass of an engine can last minutes. As in Python, only the main thread hears of signals.
class InterruptFlag {
 public:
  InterruptFlag() noexcept {
    if (syscall(SYS_gettid) != getpid()) return;
    // A signal handler that runs under one flag may call the library, and so make another.
    if (is_relayed || sigaction(SIGINT, nullptr, &original) != 0) return;
    relaying_ = (original.sa_flags & SA_SIGINFO) == 0 && original.sa_handler != SIG_DFL &&
                original.sa_handler != SIG_IGN;
    if (!relaying_) return;
    is_relayed = true;
    main_flag = false;
    struct sigaction relay = original;
    relay.sa_handler = [](int signal) {
      original.sa_handler(signal);
      main_flag = true;
    };
    sigaction(SIGINT, &relay, nullptr);
  }

  InterruptFlag(const InterruptFlag&) = delete;
  InterruptFlag& operator=(const InterruptFlag&) = delete;

  ~InterruptFlag() {
    if (!relaying_) return;
    sigaction(SIGINT, &original, nullptr);
    is_relayed = false;
  }

  [[nodiscard]] std::atomic<bool>& get() noexcept { return relaying_ ? main_flag : own_flag_; }

 private:
  static inline struct sigaction original;
  static inline std::atomic<bool> main_flag;
  static inline bool is_relayed = false;
  std::atomic<bool> own_flag_ = false;
  bool relaying_ = false;
};

}  // namespace tilelife::detail
