#pragma once

// A command declares its options as data and gets them back as text, which keeps CLI11, a slow
// header to compile, inside command_line.cpp.

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cli/terminal/console.hpp"
#include "cli/terminal/exit_status.hpp"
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
  void set(const std::string& name, std::string text) { given_[name].push_back(std::move(text)); }

  void erase(const std::string& name) { given_.erase(name); }

  [[nodiscard]] bool has(const std::string& name) const { return given_.contains(name); }

  [[nodiscard]] std::optional<std::string> text(const std::string& name) const {
    return has(name) ? std::optional(given_.at(name).back()) : std::nullopt;
  }

  /// Every value of an option that may be repeated, in order. For the others, the last one counts.
  [[nodiscard]] std::vector<std::string> all(const std::string& name) const {
    return has(name) ? given_.at(name) : std::vector<std::string>();
  }

  /// The value as `parse` converts it. Its errors get the option's name in front.
  template <class Parse>
  [[nodiscard]] auto get(const std::string& name, const Parse& parse) const
      -> std::optional<decltype(parse(name))> {
    if (!has(name)) return std::nullopt;
    try {
      return parse(given_.at(name).back());
    } catch (const Error& error) {
      throw Error(error.kind(), name + ": " + error.what());
    }
  }

 private:
  std::map<std::string, std::vector<std::string>> given_;
};

/// The option's comma-separated values; none if it was not given.
template <class Parse>
auto read_list(const Arguments& arguments, const std::string& name, const Parse& parse) {
  using List = std::vector<decltype(parse(name))>;
  const auto parse_all = [&](std::string_view text) {
    List values;
    for (std::size_t start = 0; start <= text.size();) {
      const std::size_t end = std::min(text.find(',', start), text.size());
      if (end == start) refuse("the list {} has an empty item", quote(text));
      values.push_back(parse(text.substr(start, end - start)));
      start = end + 1;
    }
    return values;
  };
  return arguments.get(name, parse_all).value_or(List());
}

/// For options that mean something narrower in one command.
void replace_help(std::vector<OptionGroup>& groups,
                  const std::map<std::string, std::string>& helps);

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

// The text of --help. CLI11 could write it, but lays it out differently in each version.
std::string help_text(const Program& program);
std::string help_text(const Program& program, const Command& command);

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
