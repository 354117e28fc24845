#pragma once

// Whether one generation repeats another: has the same states on the same background, perhaps moved
// along the axes in which the board has no edges, and gives a rule the same parities.

#include <cstdint>
#include <optional>

#include "tilelife/universe.hpp"

namespace tilelife::detail {

/// Equal for generations that repeat each other, and seldom otherwise. Unlike the digest it is
/// never shown, so it may change.
std::uint64_t fingerprint(const Universe& universe);

/// How far `earlier` has moved to become `later`; nothing if it has changed. Compares the cells.
std::optional<Point> displacement_between(const Pattern& earlier, const Pattern& later);

}  // namespace tilelife::detail
