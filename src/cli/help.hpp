#pragma once

// The text of --help. CLI11 could write it, but lays it out differently in each version.

#include <string>

#include "command.hpp"

namespace tilelife::cli {

std::string help_text(const Program& program);
std::string help_text(const Program& program, const Command& command);

}  // namespace tilelife::cli
