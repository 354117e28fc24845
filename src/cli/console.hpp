#pragma once

// Results go to standard output, and everything else to standard error.

#include <fmt/core.h>

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "tilelife/error.hpp"

namespace tilelife::cli {

/// Writes a result and flushes it. Errors: write_failed.
void print(std::string_view text);

/// Writes `tilelife: <message>` to standard error.
void report(std::string_view message) noexcept;

void warn(const std::string& message);

/// `text` with its control characters spelled out, so that it cannot drive the terminal.
std::string escape(std::string_view text);

/// The same in quotes, and cut short if long.
std::string quote(std::string_view text);

/// Fails for bad usage.
template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> message, Args&&... args) {
  throw Error(ErrorKind::bad_input, fmt::format(message, std::forward<Args>(args)...));
}

/// A line that appears on a terminal once work has taken a second, and is erased at the end.
class ProgressLine {
 public:
  /// Counts `unit`s up to `total`.
  ProgressLine(std::string unit, std::uint64_t total);
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  void show(std::uint64_t done);

 private:
  std::string unit_;
  std::uint64_t total_;
  std::chrono::steady_clock::time_point next_update_;
  bool visible_ = false;
};

}  // namespace tilelife::cli
