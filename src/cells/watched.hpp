#pragma once

// Lets the caller of a long walk over the cells hear of signals.

#include <functional>

#include "tilelife/export.hpp"
#include "tilelife/pattern.hpp"

namespace tilelife::detail {

/// The same pattern, but visiting its cells calls `progress` every few megabytes, on this thread
/// alone. If that throws, other threads skip their visits, and the result must not be used again.
/// A quadtree is never walked cell by cell, and is returned as it is.
[[nodiscard]] TILELIFE_API Pattern watched(const Pattern& pattern, std::function<void()> progress);

}  // namespace tilelife::detail
