#pragma once

#include "io/text/scanner.hpp"

namespace tilelife::detail {

/// The rest of `bytes` as UTF-8, which it is already unless its byte order mark says otherwise. The
/// mark is left out, and nothing else changes. `bytes` must outlive the source.
///
/// Errors: bad_input for invalid UTF-16 or UTF-32.
Source decode_text(Scanner& bytes);

}  // namespace tilelife::detail
