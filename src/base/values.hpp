#pragma once

// The values of options, as users write them in every language. Letter case is free.
// Errors, throughout: bad_input, showing what a good value looks like.

#include <cstdint>
#include <string_view>

#include "tilelife/export.hpp"
#include "tilelife/geometry.hpp"

namespace tilelife::detail {

/// `1000`, `1_000`, `1e6`, `2.5e3` or `2^30`, exactly: no step goes through floating point.
TILELIFE_API std::uint64_t parse_count(std::string_view text);

/// A count from `least` to `most`.
TILELIFE_API std::uint64_t parse_between(std::string_view text, std::uint64_t least,
                                         std::uint64_t most);

/// `WxH`, or `N` for a square. Only parse_sides takes a side of 0.
TILELIFE_API Size parse_size(std::string_view text);
Size parse_sides(std::string_view text);

/// A count with an optional unit: `500M`, `1.5GiB`. K, M, G and T are powers of 1024.
TILELIFE_API std::uint64_t parse_bytes(std::string_view text);

/// `0.35`, `1e-6` or `35%`.
TILELIFE_API double parse_real(std::string_view text);

/// `0`, `1`, `false` or `true`.
bool parse_flag(std::string_view text);

}  // namespace tilelife::detail
