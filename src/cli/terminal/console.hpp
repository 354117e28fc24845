#pragma once

// Results go to standard output, and everything else to standard error.

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace tilelife::cli {

/// Writes a result and flushes it. Errors: write_failed.
void print(std::string_view text);

/// Writes `tilelife: <message>` to standard error.
void report(std::string_view message) noexcept;

void warn(const std::string& message);

/// For --quiet, which silences remarks and the status line.
void set_quiet() noexcept;

/// Writes to standard error, as it is, what is neither a result nor a problem.
void remark(std::string_view text);

/// Whether standard error is a terminal, and not silenced.
bool can_show_status() noexcept;

/// Replaces the line that stands below all other output, or erases it for an empty text. May be
/// called from any thread.
void show_status(std::string text);

using detail::describe_bytes;
using detail::escape_name;
using detail::last_generation;

/// For what the user typed.
inline std::string quote(std::string_view text) { return detail::quote(text, escape_name); }

/// Fails for bad usage.
template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> message, Args&&... args) {
  throw Error(ErrorKind::bad_input, fmt::format(message, std::forward<Args>(args)...));
}

}  // namespace tilelife::cli
