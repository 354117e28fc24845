// The only file that knows CLI11.

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "command.hpp"
#include "console.hpp"
#include "tilelife/machine.hpp"

namespace tilelife::cli {
namespace {

void declare(CLI::App& app, const Option& option, const std::string& group, Arguments& arguments) {
  const std::string name = option.names.substr(option.names.rfind(',') + 1);
  const auto record = [&arguments, name](const std::string& text) { arguments.set(name, text); };
  if (option.is_positional()) {
    app.add_option_function<std::string>(name, record, option.help)->type_name("");
  } else if (option.value.empty()) {
    app.add_flag_callback(
           option.names, [record] { record({}); }, option.help)
        ->group(group);
  } else {
    app.add_option_function<std::string>(option.names, record, option.help)
        ->type_name(option.value)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast)
        ->group(group);
  }
}

std::string examples_text(const std::vector<std::string>& examples) {
  std::string text = "Examples:";
  for (const std::string& example : examples) text += "\n  " + example;
  return text;
}

void refuse_leftovers(const CLI::App& app, const std::string& invocation) {
  for (const std::string& word : app.remaining()) {
    if (word == "--") continue;
    const char* const positional = app.get_parent() == nullptr ? "command" : "argument";
    refuse("unknown {} {}; see '{} --help'", word.starts_with('-') ? "option" : positional,
           quote(word), invocation);
  }
}

}  // namespace

ExitStatus dispatch(const Program& program, int argc, const char* const* argv) {
  CLI::App app(program.summary, program.name);
  app.set_version_flag("-V,--version", program.name + ' ' + version());
  app.allow_extras()->require_subcommand(0, 1);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");

  Arguments arguments;
  std::vector<std::string> first_examples;
  for (const Command& command : program.commands) {
    CLI::App& sub = *app.add_subcommand(command.name, command.summary);
    sub.group("Commands")->footer(examples_text(command.examples));
    first_examples.push_back(command.examples.at(0));
    // CLI11 compares each option with all the others, which for every command takes milliseconds.
    if (std::find(argv, argv + argc, command.name) == argv + argc) continue;
    for (const OptionGroup& group : command.groups) {
      for (const Option& option : group.options) declare(sub, option, group.title, arguments);
    }
    sub.add_flag_callback("-q,--quiet", set_quiet, "Show no progress and no remarks");
  }
  app.footer(examples_text(first_examples) + "\n\n'" + program.name + " COMMAND --help' has more.");

  try {
    std::vector<const char*> words(argv, argv + argc);
    if (argc > 1 && std::string_view(words[1]) == "help") words[1] = "--help";
    app.parse(argc, words.data());
  } catch (const CLI::CallForVersion& request) {
    print(std::string(request.what()) + '\n');
    return kSuccess;
  } catch (const CLI::CallForHelp&) {
    print(app.help());
    return kSuccess;
  } catch (const CLI::ParseError& error) {
    refuse("{}; see '{} --help'", escape(error.what()), program.name);
  }

  refuse_leftovers(app, program.name);
  for (const Command& command : program.commands) {
    const CLI::App& sub = *app.get_subcommand(command.name);
    if (!sub.parsed()) continue;
    refuse_leftovers(sub, program.name + ' ' + command.name);
    return command.run(arguments);
  }
  refuse("no command was given\n\n{}", app.help());
}

}  // namespace tilelife::cli
