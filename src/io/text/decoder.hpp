#pragma once

#include "io/text/scanner.hpp"

namespace tilelife::detail {

/// The rest of `bytes` as every text reader wants it: one byte for each ASCII character, lines that
/// end in LF, and no byte order marks, code tags, Markdown fences or typographic spaces, minus
/// signs and quotes. `bytes` must outlive the source.
///
/// Errors: bad_input for UTF-16 or UTF-32 that ends in mid-character.
Source decode_text(Scanner& bytes);

}  // namespace tilelife::detail
