#pragma once

#include <optional>

#include "io/scanner.hpp"
#include "tilelife/io.hpp"

namespace tilelife::detail {

/// The format of bytes that must not be decoded as text. Consumes nothing.
std::optional<Format> detect_binary_format(Scanner& bytes);

/// The format of decoded text. Consumes nothing, unless to show where junk starts.
/// Errors: bad_input for an empty file or junk; unsupported for macrocell.
Format detect_text_format(Scanner& in);

}  // namespace tilelife::detail
