#pragma once

#include "io/text/scanner.hpp"

namespace tilelife::detail {

inline constexpr std::uint64_t kBestGzipRatio = 1032;  // Deflate's: 258 bytes from two bits.

bool is_gzip(Scanner& bytes);

/// What the gzip members in `bytes` unpack to. `bytes` must outlive the source.
/// Errors: bad_input if they are damaged or end early.
Source unpack_gzip(Scanner& bytes);

/// Whether the start of `bytes` alone unpacks to more than `limit`. Consumes nothing. Unpacking is
/// far quicker than parsing, and keeps no cells, so this is the cheap way to turn down a bomb.
bool unpacks_past(Scanner& bytes, std::uint64_t limit);

}  // namespace tilelife::detail
