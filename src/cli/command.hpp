#pragma once

// A command declares its options as data and gets them back as text, which keeps CLI11, a slow
// header to compile, inside command_line.cpp.

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "exit_status.hpp"
#include "tilelife/error.hpp"

namespace tilelife::cli {

struct Option {
  std::string names;  ///< `--size`, `-g,--generations`, or `FILE` for a positional argument.
  std::string value;  ///< What the help calls the value; empty for a flag or a positional.
  std::string help;

  [[nodiscard]] bool is_positional() const noexcept { return !names.starts_with('-'); }
  bool operator==(const Option&) const = default;
};

struct OptionGroup {
  std::string title;
  std::vector<Option> options;

  bool operator==(const OptionGroup&) const = default;
};

/// The options that the user gave, each under the last of its names.
class Arguments {
 public:
  void set(const std::string& name, std::string text) { given_[name] = std::move(text); }

  [[nodiscard]] bool has(const std::string& name) const { return given_.contains(name); }

  [[nodiscard]] std::optional<std::string> text(const std::string& name) const {
    return has(name) ? std::optional(given_.at(name)) : std::nullopt;
  }

  /// The value as `parse` converts it. Its errors get the option's name in front.
  template <class Parse>
  [[nodiscard]] auto get(const std::string& name, const Parse& parse) const
      -> std::optional<decltype(parse(name))> {
    if (!has(name)) return std::nullopt;
    try {
      return parse(given_.at(name));
    } catch (const Error& error) {
      throw Error(error.kind(), name + ": " + error.what());
    }
  }

 private:
  std::map<std::string, std::string> given_;
};

struct Command {
  std::string name;
  std::string summary;
  std::vector<OptionGroup> groups;
  std::vector<std::string> examples;  ///< The first also appears in the program's own help.
  ExitStatus (*run)(const Arguments& arguments) = nullptr;
};

struct Program {
  std::string name;
  std::string summary;
  std::vector<Command> commands;
};

/// Each program defines this, for its --help and its man page alike.
Program this_program();

/// Runs the command that the arguments name, or prints the help or the version.
/// Errors: bad_input for bad usage; those of the command.
ExitStatus dispatch(const Program& program, int argc, const char* const* argv);

// One file each.
Command run_command();
Command render_command();
Command watch_command();
Command soups_command();
Command verify_command();
Command diff_command();
Command info_command();
Command bench_command();

}  // namespace tilelife::cli
