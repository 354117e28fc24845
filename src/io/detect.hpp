#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/settings.hpp"
#include "io/text/scanner.hpp"

namespace tilelife::detail {

/// The format of bytes that must not be decoded as text. Consumes nothing.
std::optional<Format> detect_binary_format(Scanner& bytes);

/// Errors: unsupported, with the way out, for archives and images that tilelife does not read.
void refuse_foreign_format(Scanner& bytes);

/// If `text` seems to be no text at all, the message to give in case it cannot be read.
std::optional<std::string> describe_binary(std::string_view text);

/// The format of decoded text, unless the settings name one. Passes any titles above the pattern.
/// Errors: bad_input for an empty file or junk.
Format find_text_format(Scanner& in, const FileSettings& settings);

/// Whether `line` is words about the pattern, or a table's column names, and can be left out.
/// It cannot if it may be a spoilt row like the line `below` it, or may state the rule.
bool is_title(std::string_view line, std::string_view below);

}  // namespace tilelife::detail
