#pragma once

// Hensel's letters. Each names an arrangement of some number of live neighbours, together with its
// rotations and reflections.

#include <string_view>

namespace tilelife::detail::hensel {

/// The letters of a count from 0 to 8, in alphabetical order. 0 and 8 have none.
std::string_view letters_of(int count) noexcept;

/// The position, among the letters of its count, of the one that names a neighbourhood; 0 if that
/// count has none. The centre is ignored.
unsigned letter_index(unsigned neighbourhood) noexcept;

}  // namespace tilelife::detail::hensel
