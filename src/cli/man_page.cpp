// Run by the build, as `PROGRAM_man TEMPLATE PAGE`. It fills a program's man page in from the
// tables that its --help comes from.

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <iostream>

#include "cli/options/command.hpp"
#include "tilelife/machine.hpp"

namespace tilelife::cli {
namespace {

/// Left alone, roff would typeset these so that a command could not be pasted.
std::string roff(std::string_view text) {
  std::string escaped = text.starts_with('.') ? "\\&" : "";
  for (const char c : text) {
    switch (c) {
      case '\\': escaped += "\\e"; break;
      case '-': escaped += "\\-"; break;
      case '\'': escaped += "\\(aq"; break;
      case '^': escaped += "\\(ha"; break;
      default: escaped += c;
    }
  }
  return escaped;
}

std::string entry(const Option& option) {
  std::string names = roff(option.names);
  if (const std::size_t comma = names.find(','); comma != std::string::npos) {
    names.replace(comma, 1, "\\fR, \\fB");
  }
  return fmt::format(".TP\n\\f{}{}\\fR{}\n{}.\n", option.is_positional() ? 'I' : 'B', names,
                     option.value.empty() ? "" : " \\fI" + roff(option.value) + "\\fR",
                     roff(option.help));
}

std::string synopsis(const Program& program) {
  std::string text;
  for (const Command& command : program.commands) {
    text += fmt::format(".SY \"{} {}\"\n.RI [ OPTIONS ]\n", roff(program.name), command.name);
    for (const OptionGroup& group : command.groups) {
      for (const Option& option : group.options) {
        if (option.is_positional()) text += fmt::format(".I {}\n", option.names);
      }
    }
  }
  return text + ".YS\n";
}

/// A group that several commands share is spelled out for the first.
std::string section(const Program& program, const Command& command) {
  std::string text =
      fmt::format(".SH \"{} {}\"\n{}.\n", roff(program.name), command.name, roff(command.summary));
  for (const OptionGroup& group : command.groups) {
    text += fmt::format(".SS \"{}\"\n", roff(group.title));
    const Command& first = *std::ranges::find_if(program.commands, [&](const Command& other) {
      return std::ranges::count(other.groups, group) != 0;
    });
    if (&first != &command) {
      text += fmt::format("As for\n.BR {} .\n", first.name);
      continue;
    }
    for (const Option& option : group.options) text += entry(option);
  }
  text += ".SS Examples\n.EX\n";
  for (const std::string& example : command.examples) text += roff(example) + '\n';
  return text + ".EE\n";
}

void fill_in(std::istream& in, std::ostream& out, const Program& program) {
  out << fmt::format(".TH {} 1 \"\" \"tilelife {}\"\n.ad l\n.SH NAME\n{} \\- {}\n",
                     roff(program.name), version(), roff(program.name), roff(program.summary))
      << ".SH SYNOPSIS\n"
      << synopsis(program);
  for (std::string line; std::getline(in, line);) {
    if (line != "@COMMANDS@") {
      out << line << '\n';
      continue;
    }
    for (const Command& command : program.commands) out << section(program, command);
  }
}

}  // namespace
}  // namespace tilelife::cli

int main(int argc, char** argv) {
  try {
    if (argc == 3) {
      std::ifstream in(argv[1]);
      std::ofstream out(argv[2]);
      tilelife::cli::fill_in(in, out, tilelife::cli::this_program());
      if (in.eof() && out.flush()) return 0;
    }
    std::cerr << "needs a template that can be read and a page that can be written\n";
    return 1;
  } catch (...) {
    return tilelife::cli::report_exception();
  }
}
