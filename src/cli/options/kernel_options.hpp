#pragma once

// The values that `verify` and `bench` both take for a user's kernel.

#include <array>
#include <chrono>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cli/options/command.hpp"
#include "cli/terminal/console.hpp"
#include "tilelife/verify.hpp"

namespace tilelife::cli {

inline constexpr std::string_view kDefaultFunction = "life_step";

inline std::chrono::duration<double> parse_timeout(std::string_view text) {
  const std::string_view number = text.substr(0, text.size() - (text.ends_with('s') ? 1 : 0));
  const double seconds = detail::parse_number<double>(number).value_or(0);
  if (!(seconds > 0)) refuse("{} is not a number of seconds, such as 30 or 0.5", quote(text));
  return std::chrono::duration<double>(seconds);
}

inline CellLayout parse_cell_layout(std::string_view text) {
  if (text != "bytes" && text != "bits") refuse("{} is neither bytes nor bits", quote(text));
  return text == "bits" ? CellLayout::bits : CellLayout::bytes;
}

/// How a program is given its board.
inline std::vector<Option> program_options() {
  return {{"--exec", "COMMAND",
           "A program that writes a board {generations} later. It may also take {input}, {output}, "
           "{width}, {height}, {threads} and {ranks}. Repeat it for several"},
          {"--to", "F", "The format that COMMAND reads. Default: text, rows of 0 and 1"},
          {"--header", "LINE", "A line above that board, such as '{height} {width}'"},
          {"--ranks", "N,...", "The values of {ranks}, as in 'mpirun -n {ranks} ./life'"}};
}

inline ProgramKernel read_program(const std::string& command, const Arguments& arguments) {
  return {command, arguments.get("--to", parse_format).value_or(Format::text),
          arguments.text("--header").value_or("")};
}

/// The options that describe only one kind of kernel, each with the option that names the kernel.
inline constexpr std::array<std::pair<const char*, const char*>, 5> kKernelOptions{
    {{"--function", "--lib"},
     {"--layout", "--lib"},
     {"--to", "--exec"},
     {"--header", "--exec"},
     {"--ranks", "--exec"}}};

inline void check_kernel_options(const Arguments& arguments) {
  for (const auto& [option, kernel] : kKernelOptions) {
    if (arguments.has(option) && !arguments.has(kernel)) refuse("{} needs {}", option, kernel);
  }
  // The earlier ones would be dropped, and the verdict taken to cover them.
  if (arguments.all("--function").size() > 1) refuse("give --function only once");
}

}  // namespace tilelife::cli
