#pragma once

#include <optional>
#include <string_view>

namespace tilelife::detail {

/// The spelling, such as B36/S23, of the rule with this well-known name, such as HighLife.
std::optional<std::string_view> spelling_of_named_rule(std::string_view name);

}  // namespace tilelife::detail
