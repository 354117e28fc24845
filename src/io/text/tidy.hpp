#pragma once

// Patterns as people paste them, made into what the readers want: one byte for each character that
// matters to them.

#include <string>
#include <string_view>

#include "io/text/scanner.hpp"

namespace tilelife::detail {

/// The byte that stands for `█` and `■`. No text has it.
inline constexpr char kFullBlock = '\x7F';

/// Whether a byte of tidied text can be a cell of a drawing, other than a blank one.
constexpr bool is_visible(char c) noexcept { return (c > ' ' && c <= '~') || c == kFullBlock; }

/// The rest of the UTF-8 `text` with lines that end in LF, and with no byte order marks, code tags,
/// Markdown fences or typographic spaces, minus signs and quotes. `□`, `░` and `·` become `.`.
/// `text` must outlive the source.
Source tidy_text(Scanner& text);
std::string tidied(std::string_view text);

/// Tidied characters for a message.
std::string quote_symbols(std::string_view symbols);

}  // namespace tilelife::detail
