#pragma once

// The digest is the sum of state * a^x * b^y over the cells, modulo the prime 2^64 - 59. Being a
// sum, it adds up over any partition of the cells. Users publish digests, so it must never change.

#include <cstdint>

#include "cells/cell_set.hpp"

namespace tilelife::detail {

/// The digest of the spans in `window`, as for count_live.
std::uint64_t digest_of(const CellSet& cells, const Rect& window);

/// The digest of the union of two disjoint sets of cells.
std::uint64_t add_digests(std::uint64_t a, std::uint64_t b) noexcept;

/// The digest of one live cell.
std::uint64_t cell_digest(Int128 x, Int128 y) noexcept;

/// What `digest` becomes when its cells move by (dx, dy), given cell_digest(dx, dy).
std::uint64_t move_digest(std::uint64_t digest, std::uint64_t by) noexcept;

/// The digest of up to 256 rows of 32 cells, from (0, 0).
std::uint64_t digest_of_rows(std::span<const std::uint32_t> rows) noexcept;

}  // namespace tilelife::detail
