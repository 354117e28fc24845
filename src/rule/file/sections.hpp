#pragma once

// The sections of Golly's rule files that define a rule. Each reader takes the rest of a section.
// Errors: bad_input; unsupported; limit.

#include "rule/file/lines.hpp"
#include "tilelife/rule.hpp"

namespace tilelife::detail {

Rule read_rule_table(RuleLines& lines);
Rule read_rule_tree(RuleLines& lines);

}  // namespace tilelife::detail
