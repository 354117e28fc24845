#include "cli/options/command.hpp"

#include <fmt/format.h>

namespace tilelife::cli {
namespace {

const Option kHelpOption{"-h,--help", "", "Print this help message and exit"};

std::string help_line(const Option& option) {
  constexpr std::size_t kWidth = 28;
  std::string label = option.names + (option.value.empty() ? "" : " " + option.value);
  if (label.size() >= kWidth) label += '\n' + std::string(kWidth + 2, ' ');
  return fmt::format("  {:<{}}{}\n", label, kWidth, option.help);
}

std::string help_section(const OptionGroup& group) {
  std::string text = group.options.empty() ? "" : '\n' + group.title + ":\n";
  for (const Option& option : group.options) text += help_line(option);
  return text;
}

std::string examples_section(const std::vector<std::string>& examples) {
  std::string text = "\nExamples:\n";
  for (const std::string& example : examples) text += "  " + example + '\n';
  return text;
}

}  // namespace

void replace_help(std::vector<OptionGroup>& groups,
                  const std::map<std::string, std::string>& helps) {
  for (OptionGroup& group : groups) {
    for (Option& option : group.options) {
      if (helps.contains(option.names)) option.help = helps.at(option.names);
    }
  }
}

std::string help_text(const Program& program) {
  OptionGroup commands{"Commands", {}};
  std::vector<std::string> examples;
  for (const Command& command : program.commands) {
    commands.options.push_back({command.name, "", command.summary});
    examples.push_back(command.examples.at(0));
  }
  const Option version{"-V,--version", "", "Display program version information and exit"};
  return fmt::format("{}\nUsage: {} [OPTIONS] [COMMAND]\n{}{}{}\n'{} COMMAND --help' has more.\n",
                     program.summary, program.name,
                     help_section({"Options", {kHelpOption, version}}), help_section(commands),
                     examples_section(examples), program.name);
}

std::string help_text(const Program& program, const Command& command) {
  std::string usage = fmt::format("Usage: {} {} [OPTIONS]", program.name, command.name);
  OptionGroup positionals{"Positionals", {}};
  OptionGroup general{"Options", {kHelpOption}};
  std::string others;
  for (const OptionGroup& group : command.groups) {
    OptionGroup own{group.title, {}};
    for (const Option& option : group.options) {
      if (option.is_positional()) usage += " [" + option.names + ']';
      OptionGroup& home = group.title == general.title ? general : own;
      (option.is_positional() ? positionals : home).options.push_back(option);
    }
    others += help_section(own);
  }
  general.options.push_back({"-q,--quiet", "", "Show no progress and no remarks"});
  return fmt::format("{}\n{}\n{}{}{}{}", command.summary, usage, help_section(positionals),
                     help_section(general), others, examples_section(command.examples));
}

}  // namespace tilelife::cli
