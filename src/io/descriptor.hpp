#pragma once

#include <unistd.h>

#include <cerrno>
#include <string_view>
#include <system_error>
#include <utility>

#include "core/fail.hpp"

namespace tilelife::detail {

/// Owns a file descriptor, or the -1 of a call that failed.
class Descriptor {
 public:
  Descriptor() noexcept = default;
  explicit Descriptor(int number) noexcept : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (is_open()) close(number_);
  }

  [[nodiscard]] bool is_open() const noexcept { return number_ >= 0; }
  [[nodiscard]] int number() const noexcept { return number_; }

 private:
  int number_ = -1;
};

/// Fails with `cannot <action>: <the system's reason>`.
[[noreturn]] inline void fail_system(ErrorKind kind, std::string_view action, int error = errno) {
  fail(kind, "cannot {}: {}", action,
       error != 0 ? std::generic_category().message(error) : "the stream has failed");
}

}  // namespace tilelife::detail
