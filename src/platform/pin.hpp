#pragma once

#include <sched.h>

namespace tilelife::detail {

/// Binds the calling thread to one processor for as long as it lives. If the system refuses, the
/// thread runs on as it was.
class Pin {
 public:
  explicit Pin(unsigned processor) noexcept {
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET(processor, &only);
    pinned_ = sched_getaffinity(0, sizeof before_, &before_) == 0 &&
              sched_setaffinity(0, sizeof only, &only) == 0;
  }
  Pin(const Pin&) = delete;
  Pin& operator=(const Pin&) = delete;
  ~Pin() {
    if (pinned_) sched_setaffinity(0, sizeof before_, &before_);
  }

 private:
  cpu_set_t before_;
  bool pinned_;
};

}  // namespace tilelife::detail
