#pragma once

#include <string_view>

#include "io/golly.hpp"

namespace tilelife::detail {

/// What MCell's `#RULE` means in a `#GAME`, which is Life if it is empty.
/// Errors: those of parse_rule_field; unsupported for a game that tilelife lacks.
RuleField parse_mcell_rule(std::string_view game, std::string_view text,
                           const FileSettings& settings);

}  // namespace tilelife::detail
