#pragma once

// --rule and --rule-path.

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "cli/options/command.hpp"
#include "tilelife/rule.hpp"
#include "tilelife/topology.hpp"

namespace tilelife::cli {

struct RuleAndGrid {
  Rule rule;
  std::optional<Topology> grid;
};

Option rule_path_option();

/// The folders of --rule-path. Errors: bad_input if one is no folder.
std::vector<std::filesystem::path> read_rule_path(const Arguments& arguments);

/// A notation, a rule file or a rule's name, perhaps with a grid after it.
RuleAndGrid parse_rule_and_grid(std::string_view text, const Arguments& arguments);

/// The same for --rule, if it was given.
std::optional<RuleAndGrid> read_rule(const Arguments& arguments);

/// For a command whose boards have sizes and boundaries of their own. Errors: bad_input for a grid.
Rule parse_bare_rule(std::string_view text, const Arguments& arguments);

/// The text before any grid. A colon may also belong to a file's name.
std::string_view without_grid(std::string_view rule_and_grid);

}  // namespace tilelife::cli
