#pragma once

// What is known of a pattern without visiting its cells.

#include <optional>

#include "tilelife/export.hpp"
#include "tilelife/pattern.hpp"

namespace tilelife::detail {

/// The size of a box that holds every live cell, perhaps loosely.
[[nodiscard]] TILELIFE_API Size loose_size(const Pattern& pattern) noexcept;

/// The size of the matrix or the drawing that the pattern came from, if it did.
[[nodiscard]] TILELIFE_API std::optional<Size> drawn_size(const Pattern& pattern) noexcept;

[[nodiscard]] TILELIFE_API bool is_soup(const Pattern& pattern) noexcept;

}  // namespace tilelife::detail
