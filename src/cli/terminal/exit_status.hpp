#pragma once

namespace tilelife::cli {

/// Scripts rely on these.
using ExitStatus = int;
inline constexpr ExitStatus kSuccess = 0;
inline constexpr ExitStatus kDifferent = 1;      ///< A comparison found a difference.
inline constexpr ExitStatus kRefused = 2;        ///< Bad input or usage, or a limit passed.
inline constexpr ExitStatus kSystemFailure = 3;  ///< A write or an allocation failed.

/// Inside a catch block: prints the cause to standard error and returns the status for it.
ExitStatus report_exception() noexcept;

}  // namespace tilelife::cli
