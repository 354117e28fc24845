#pragma once

#include <optional>
#include <string>

#include "cli/options/command.hpp"
#include "cli/options/input.hpp"
#include "tilelife/io.hpp"

namespace tilelife::cli {

/// Also where the file does not exist yet.
bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b);

/// Whether writing to `path` would replace one of the command's inputs, such as a mask or standard
/// input.
bool is_the_input(const std::string& path, const Arguments& arguments);

/// Changes nothing. Errors: write_failed.
void require_writable(const std::string& path);

/// Where -o and --to send a board, and in which format.
class Output {
 public:
  /// Checks all that can be known before the board is, so that a long run is not lost to a typo.
  explicit Output(const Arguments& arguments);

  /// Errors: bad_input if the format that was named cannot hold the rule's states.
  void require_suits(const Rule& rule) const;

  /// The input's format is the default where no option or extension names one.
  void write(const Pattern& pattern, const Input& input) const;

  /// Whether write() would pour more on a terminal than anyone can read, without `-o -`.
  [[nodiscard]] bool would_flood_terminal(const Pattern& pattern, const Input& input) const;

  /// What write() saves with, for a caller that saves the board itself.
  [[nodiscard]] FileOptions options_for(const Pattern& pattern, const Input& input) const;

 private:
  [[nodiscard]] bool would_garble_terminal(Format format) const;
  [[nodiscard]] Format format_for(const Pattern& pattern, Format input_format) const;

  std::optional<std::string> path_;  // Nothing for standard output.
  bool named_;                       // Whether -o was given.
  Format format_;
  FileOptions options_;
};

}  // namespace tilelife::cli
