#pragma once

// The ways to write a rule on one line. A parser takes the text as it was typed.

#include <optional>
#include <string>
#include <string_view>

#include "tilelife/rule.hpp"

namespace tilelife::detail {

/// `text` without its white space, for the notations in which letter case matters.
std::string without_spaces(std::string_view text);

/// Nothing for a mere name, or for text that is not a valid rule.
std::optional<Rule> find_rule_in_notation(std::string_view text);

[[noreturn]] void refuse_unknown_rule(std::string_view text);

// Each letter names an arrangement of some live neighbours, with its rotations and reflections.
namespace hensel {

/// The letters of a count from 0 to 8, in alphabetical order. 0 and 8 have none.
std::string_view letters_of(int count) noexcept;

/// The position, among the letters of its count, of the one that names a neighbourhood; 0 if that
/// count has none. The centre is ignored.
unsigned letter_index(unsigned neighbourhood) noexcept;

}  // namespace hensel

/// Counts, perhaps with letters, and perhaps with a number of states.
/// Errors: bad_input; unsupported for letters on the von Neumann neighbourhood.
Rule parse_count_rule(std::string_view text);

/// The parts of `B2o/S2m34H`.
struct CountSpelling {
  std::string birth;
  std::string survival;
  std::string_view suffix;
};

/// Nothing unless the table is isotropic.
std::optional<CountSpelling> spell_count_rule(const Rule& table);

/// `text` is MAP, in any letter case and perhaps among spaces, the table of states in base64, and
/// perhaps a number of states. Errors: bad_input.
Rule parse_map_rule(std::string_view text);

std::string spell_map_rule(const Rule& table);

/// The number of states in `digits`, which are part of the rule `text`. Errors: bad_input.
unsigned parse_state_count(std::string_view digits, std::string_view text);

/// The Generations rule in which `table` decides births and survivals. Only state 1 is alive to it,
/// and a cell that does not survive goes through the higher states in turn.
Rule generations_rule(const Rule& table, unsigned states);

bool is_larger_than_life(std::string_view folded) noexcept;

/// Errors: bad_input; unsupported for other neighbourhoods than tilelife's.
Rule parse_larger_than_life(std::string_view text);

/// The totalistic Generations or Larger than Life rule that `rule` computes by counting, or `rule`.
Rule in_known_notation(const Rule& rule);

/// The spelling, such as B36/S23, of the rule with this well-known name, such as HighLife.
std::optional<std::string_view> spelling_of_named_rule(std::string_view name);

}  // namespace tilelife::detail
