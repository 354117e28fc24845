#pragma once

#include "io/scanner.hpp"

namespace tilelife::detail {

/// The rest of `bytes` as every text reader wants it: one byte a character, lines that end in LF,
/// and no byte order mark, code tags, Markdown fences or no-break spaces. UTF-16 characters beyond
/// ASCII, which can be valid only in comments, become `?`. `bytes` must outlive the source.
///
/// Errors: bad_input for UTF-16 that ends in mid-character.
Source decode_text(Scanner& bytes);

}  // namespace tilelife::detail
