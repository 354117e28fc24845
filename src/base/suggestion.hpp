#pragma once

#include <span>
#include <string>
#include <string_view>

#include "tilelife/export.hpp"

namespace tilelife::detail {

/// Such as ` (did you mean 'threads'?)` if `typed` looks like a slip for one of `names`, or else
/// nothing. It is meant to follow the quoted name in a message.
TILELIFE_API std::string suggestion(std::string_view typed,
                                    std::span<const std::string_view> names);

}  // namespace tilelife::detail
