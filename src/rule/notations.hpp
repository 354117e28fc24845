#pragma once

// The ways to write a rule besides counts: Hensel's letters, MAP and names.

#include <optional>
#include <string>
#include <string_view>

#include "tilelife/rule.hpp"

namespace tilelife::detail {

/// `text` without its white space, for the notations in which letter case matters.
std::string without_spaces(std::string_view text);

/// Nothing for a mere name, or for text that is not a valid rule.
std::optional<Rule> find_rule_in_notation(std::string_view text);

// Each letter names an arrangement of some live neighbours, with its rotations and reflections.
namespace hensel {

/// The letters of a count from 0 to 8, in alphabetical order. 0 and 8 have none.
std::string_view letters_of(int count) noexcept;

/// The position, among the letters of its count, of the one that names a neighbourhood; 0 if that
/// count has none. The centre is ignored.
unsigned letter_index(unsigned neighbourhood) noexcept;

}  // namespace hensel

/// `text` is MAP, in any letter case and perhaps among spaces, and the table of states in base64.
/// Errors: bad_input; unsupported for a MAP with more than two states.
Rule parse_map_rule(std::string_view text);

std::string spell_map_rule(const Rule& rule);

/// The spelling, such as B36/S23, of the rule with this well-known name, such as HighLife.
std::optional<std::string_view> spelling_of_named_rule(std::string_view name);

}  // namespace tilelife::detail
