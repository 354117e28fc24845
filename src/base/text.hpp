#pragma once

// The names that users type, and the parts of messages. What is exported serves the programs too.

#include <charconv>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/integers.hpp"
#include "tilelife/export.hpp"

namespace tilelife::detail {

/// `text` in ASCII lower case, without its white space.
TILELIFE_API std::string fold_spelling(std::string_view text);

/// `text` with control characters and bytes that are not ASCII spelled out, so that what a user
/// supplied cannot drive a terminal.
TILELIFE_API std::string escape(std::string_view text);

/// The same, but keeps accents and other scripts readable, as a file's name needs.
TILELIFE_API std::string escape_name(std::string_view name);

/// Either in quotes, and cut short if long.
TILELIFE_API std::string quote(std::string_view text,
                               std::string (*escaped)(std::string_view) = escape);

/// Such as `1.5 GiB`.
TILELIFE_API std::string describe_bytes(Uint128 bytes);

/// Nothing unless all of `text` is a number that fits, as std::from_chars reads it.
template <class T, class... Base>
std::optional<T> parse_number(std::string_view text, Base... base) noexcept {
  T number{};
  const auto [stop, error] =
      std::from_chars(text.data(), text.data() + text.size(), number, base...);
  return error == std::errc{} && stop == text.end() ? std::optional(number) : std::nullopt;
}

/// The position of `name` in `names`, whatever its letter case.
/// Errors: bad_input, which calls the name a `what` and lists the choices.
TILELIFE_API std::size_t find_name(std::string_view name, std::span<const std::string_view> names,
                                   std::string_view what);

/// Entry `index` of `names`. Errors: bad_input for an enumerator cast from a stray number.
std::string name_at(std::size_t index, std::span<const std::string_view> names,
                    std::string_view what);

}  // namespace tilelife::detail
