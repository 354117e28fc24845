#pragma once

// The options that say which cells a command starts from.

#include <functional>
#include <string>

#include "cli/options/command.hpp"
#include "tilelife/io.hpp"
#include "tilelife/perturbation.hpp"

namespace tilelife::cli {

struct Input {
  Pattern pattern;
  Format format = Format::automatic;  ///< What was read; `automatic` for a soup.
  bool only_cells = true;  ///< Whether all but the cells and their size came from options.
};

/// FILE, and the options that replace it or change what it says.
OptionGroup input_option_group();

/// The file or soup that the options of input_option_group() describe.
Input read_input(const Arguments& arguments);

/// Makes the soup of each seed under --size, --rule and --boundary.
std::function<Pattern(std::uint64_t seed)> soup_maker(double density, const Arguments& arguments);

/// A file, or standard input for `-`, under whichever of those options were given.
Input read_file(const std::string& path, const Arguments& arguments);

/// The options that read_file() loads with.
FileOptions input_file_options(const Arguments& arguments);

/// What reading and writing share: --max-memory, --invert, --rule-path and warnings on standard
/// error.
FileOptions common_file_options(const Arguments& arguments);

}  // namespace tilelife::cli
