#pragma once

#include <string_view>

namespace tilelife::detail {

/// Whether `line` is words about the pattern, or a table's column names, and can be left out.
/// It cannot if it may be a spoilt row like the line `below` it, or may state the rule.
bool is_title(std::string_view line, std::string_view below);

}  // namespace tilelife::detail
