#pragma once

// Results go to standard output, and everything else to standard error.

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <utility>

#include "tilelife/error.hpp"
#include "tilelife/geometry.hpp"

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

/// In characters; 80x24 if the terminal does not say.
Size terminal_size(int descriptor) noexcept;

/// `text` with its control characters spelled out, so that it cannot drive the terminal.
std::string escape(std::string_view text);

/// The same in quotes, and cut short if long.
std::string quote(std::string_view text);

/// Fails for bad usage.
template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> message, Args&&... args) {
  throw Error(ErrorKind::bad_input, fmt::format(message, std::forward<Args>(args)...));
}

}  // namespace tilelife::cli
