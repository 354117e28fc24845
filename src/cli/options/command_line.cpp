// The only file that knows CLI11.

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <span>

#include "base/suggestion.hpp"
#include "cli/options/command.hpp"
#include "cli/terminal/console.hpp"
#include "tilelife/machine.hpp"

namespace tilelife::cli {
namespace {

void declare(CLI::App& app, const Option& option, Arguments& arguments) {
  const std::string name = option.names.substr(option.names.rfind(',') + 1);
  const auto record = [&arguments, name](const std::string& text) { arguments.set(name, text); };
  if (option.is_positional()) {
    app.add_option_function<std::string>(name, record);
  } else if (option.value.empty()) {
    app.add_flag_callback(option.names, [record] { record({}); });
  } else {
    app.add_option_function<std::string>(option.names, record)
        ->type_name(option.value)
        ->trigger_on_parse();
  }
}

/// CLI11 compares each option with all the others, which takes longer than a small run. So it is
/// told only of those that the user may have typed.
bool may_be_typed(const Option& option, std::span<const char* const> words) {
  const auto names_it = [&](std::string_view word) { return word.starts_with(option.names); };
  return !option.names.starts_with("--") || std::ranges::any_of(words, names_it);
}

/// The command that the user named, if any.
const Command* named_command(const Program& program, const CLI::App& app) {
  const auto found = std::ranges::find_if(program.commands, [&](const Command& command) {
    return app.get_subcommand(command.name)->parsed();
  });
  return found == program.commands.end() ? nullptr : &*found;
}

/// The commands of a program, or the long options of a command.
std::vector<std::string> names_known_to(const CLI::App& app,
                                        const std::vector<OptionGroup>& groups) {
  std::vector<std::string> names;
  for (const CLI::App* const command : app.get_subcommands({}))
    names.push_back(command->get_name());
  for (const OptionGroup& group : groups) {
    for (const Option& option : group.options) {
      if (option.names.starts_with("--")) names.push_back(option.names);
    }
  }
  for (const CLI::Option* const option : app.get_options()) {
    for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
  }
  return names;
}

void refuse_leftovers(const CLI::App& app, const std::string& invocation,
                      const std::vector<OptionGroup>& groups = {}) {
  for (const std::string& word : app.remaining()) {
    if (word == "--") continue;
    const char* const positional = app.get_parent() == nullptr ? "command" : "argument";
    const std::vector<std::string> known = names_known_to(app, groups);
    const std::vector<std::string_view> names(known.begin(), known.end());
    refuse("unknown {} {}{}; see '{} --help'", word.starts_with('-') ? "option" : positional,
           quote(word), detail::suggestion(word.substr(0, word.find('=')), names), invocation);
  }
}

}  // namespace

ExitStatus dispatch(const Program& program, int argc, const char* const* argv) {
  CLI::App app(program.summary, program.name);
  app.set_version_flag("-V,--version", program.name + ' ' + version());
  app.allow_extras()->require_subcommand(0, 1);

  Arguments arguments;
  for (const Command& command : program.commands) {
    CLI::App& sub = *app.add_subcommand(command.name);
    if (std::find(argv, argv + argc, command.name) == argv + argc) continue;
    for (const OptionGroup& group : command.groups) {
      for (const Option& option : group.options) {
        if (may_be_typed(option, {argv, argv + argc})) declare(sub, option, arguments);
      }
    }
    sub.add_flag_callback("-q,--quiet", set_quiet);
  }

  try {
    std::vector<const char*> words(argv, argv + argc);
    if (argc > 1 && std::string_view(words[1]) == "help") words[1] = "--help";
    app.parse(argc, words.data());
  } catch (const CLI::CallForVersion& request) {
    print(std::string(request.what()) + '\n');
    return kSuccess;
  } catch (const CLI::CallForHelp&) {
    const Command* const command = named_command(program, app);
    print(command != nullptr ? help_text(program, *command) : help_text(program));
    return kSuccess;
  } catch (const CLI::ParseError& error) {
    refuse("{}; see '{} --help'", escape_name(error.what()), program.name);
  }

  refuse_leftovers(app, program.name);
  const Command* const command = named_command(program, app);
  if (command == nullptr) refuse("no command was given\n\n{}", help_text(program));
  refuse_leftovers(*app.get_subcommand(command->name), program.name + ' ' + command->name,
                   command->groups);
  return command->run(arguments);
}

}  // namespace tilelife::cli
