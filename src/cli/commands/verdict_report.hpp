#pragma once

// What `verify` and `run --verify` do with a verdict.

#include <optional>
#include <string>

#include "cli/options/command.hpp"
#include "cli/terminal/json_object.hpp"
#include "tilelife/verify.hpp"

namespace tilelife::cli {

/// A verdict, with the board of a failure on the disk.
class VerdictReport {
 public:
  /// Saves the board under a name that no other file has, in --save-dir or the current folder.
  /// Failing that it warns, because the verdict matters more than the file.
  VerdictReport(Verdict verdict, const Arguments& arguments);

  /// The report, the file and the command that repeats the failure.
  [[nodiscard]] std::string text() const;

  /// One line for a table: what a pass covered, or where the kernel failed.
  [[nodiscard]] std::string summary() const;

  [[nodiscard]] JsonObject json() const;

 private:
  [[nodiscard]] JsonObject json_of_pass() const;

  Verdict verdict_;
  std::optional<std::string> path_;
  std::string repeat_;
};

}  // namespace tilelife::cli
