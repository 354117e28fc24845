#pragma once

// Rule files, which are Golly's or tilelife's own, and the names by which patterns refer to them.

#include <cstddef>
#include <string>
#include <string_view>

#include "tilelife/rule.hpp"

namespace tilelife::detail {

/// A reader need not read further, since parse_rule_file refuses a longer text.
inline constexpr std::size_t kMostRuleFileBytes = 64 << 20;

/// Reads a `.rule` file, or a bare `.table` or `.tree`. A UTF-8 mark and any line ends are allowed.
/// Errors, which start with `line N: ` if a line is at fault: bad_input; unsupported; limit.
Rule parse_rule_file(std::string_view text);

/// A file that parse_rule_file reads back, with the rule's name and colours.
std::string spell_rule_file(const Rule& rule);

/// Whether it has up to 200 ASCII letters, digits and `_-+.()'`, and starts with no full stop. So
/// it is safe as a file's name, and in the header of a pattern.
bool is_rule_name(std::string_view text) noexcept;

/// Whether a file of this name should be sought: is_rule_name(text), and it is no notation. If
/// there is no such file, call Rule(text), which knows names such as HighLife, or gives the error.
bool may_name_rule_file(std::string_view text);

/// Golly raises each side of a bounded grid, even 0, to twice the range of a Larger than Life rule.
/// This is that length, or 0 for text in any other notation.
unsigned least_grid_side(std::string_view rule_text);

}  // namespace tilelife::detail
