#pragma once

#include <sched.h>
#include <unistd.h>

#include <span>

namespace tilelife::detail {

/// Binds a thread to some processors for as long as it lives. If the system refuses, the thread
/// runs on as it was.
class Pin {
 public:
  enum class Thread { calling, main };

  explicit Pin(std::span<const unsigned> processors, Thread thread = Thread::calling) noexcept
      : thread_(thread == Thread::main ? getpid() : 0) {
    cpu_set_t only;
    CPU_ZERO(&only);
    for (const unsigned processor : processors) CPU_SET(processor, &only);
    pinned_ = sched_getaffinity(thread_, sizeof before_, &before_) == 0 &&
              sched_setaffinity(thread_, sizeof only, &only) == 0;
  }
  Pin(const Pin&) = delete;
  Pin& operator=(const Pin&) = delete;
  ~Pin() {
    if (pinned_) sched_setaffinity(thread_, sizeof before_, &before_);
  }

 private:
  pid_t thread_;
  cpu_set_t before_;
  bool pinned_;
};

}  // namespace tilelife::detail
