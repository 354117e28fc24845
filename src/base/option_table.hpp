#pragma once

// The members of Options as text. The programs, C, Fortran and Python all go through this table, so
// a new row reaches every one of them.

#include <span>
#include <string>
#include <string_view>

#include "tilelife/export.hpp"
#include "tilelife/options.hpp"

namespace tilelife::detail {

struct OptionRow {
  std::string_view key;    ///< In C, Fortran and Python.
  std::string_view flag;   ///< On the command line.
  std::string_view value;  ///< What the help calls the value; empty for true or false.
  std::string_view help;
  bool is_amount = false;  ///< So 0 leaves the choice to the library.

  /// Errors: bad_input, with nothing changed.
  void (*set)(Options& options, std::string_view text);

  /// Text that `set` takes.
  std::string (*get)(const Options& options);

  [[nodiscard]] bool is_default(const Options& options) const {
    return get(options) == get(Options());
  }
};

TILELIFE_API std::span<const OptionRow> option_table() noexcept;

/// More is a typing error, and would exhaust the system.
inline constexpr unsigned kMostThreadsAllowed = 4096;

}  // namespace tilelife::detail
