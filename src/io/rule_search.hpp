#pragma once

// Finding the rule that a name stands for. Errors, throughout: those of load_rule.

#include <optional>
#include <string_view>

#include "io/settings.hpp"

namespace tilelife::detail {

/// The rule in a file of this name beside the pattern or in the rule path, if there is one.
std::optional<Rule> find_users_rule(std::string_view name, const FileSettings& settings);

/// As find_rule, but the folder of the pattern comes first.
Rule seek_rule(std::string_view text, const FileSettings& settings);

}  // namespace tilelife::detail
