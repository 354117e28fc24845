#pragma once

// Small helpers for names that users type.

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace tilelife::detail {

/// `text` in ASCII lower case, without its white space.
std::string fold_spelling(std::string_view text);

/// `text` with control characters and bytes that are not ASCII spelled out, so that what a user
/// supplied cannot drive a terminal.
std::string escape(std::string_view text);

/// The same in quotes for a message, and cut short if long.
std::string quote(std::string_view text);

/// The position of `name` in `names`, whatever its letter case.
/// Errors: bad_input, which calls the name a `what` and lists the choices.
std::size_t find_name(std::string_view name, std::span<const std::string_view> names,
                      std::string_view what);

/// Entry `index` of `names`. Errors: bad_input for an enumerator cast from a stray number.
std::string name_at(std::size_t index, std::span<const std::string_view> names,
                    std::string_view what);

}  // namespace tilelife::detail
