#pragma once

// MAP rules: the table of next states itself, in base64.

#include <string>
#include <string_view>

#include "tilelife/rule.hpp"

namespace tilelife::detail {

/// `text` starts with MAP, in any letter case and perhaps among spaces.
/// Errors: bad_input; unsupported for a MAP with more than two states.
Rule parse_map_rule(std::string_view text);

std::string spell_map_rule(const Rule& rule);

}  // namespace tilelife::detail
