#pragma once

// Patterns drawn with one character for each cell: Plaintext's `.` and `O`, or any two symbols.

#include <optional>

#include "io/settings.hpp"
#include "io/text/scanner.hpp"

namespace tilelife::detail {

/// With a stated size the result is a board; otherwise it lies on the plane, but keeps the size
/// of its rows.
/// Errors: bad_input, also if it is not plain which symbol is alive or what the blanks mean.
Pattern read_drawing(Scanner& in, const FileSettings& settings, const std::optional<Size>& stated);

}  // namespace tilelife::detail
