#pragma once

// Pictures made of Unicode characters.

#include <string>
#include <vector>

#include "render/viewport.hpp"

namespace tilelife::render {

/// A character is twice as tall as it is wide, so the dots of all of these are square.
enum class Glyphs {
  braille,      ///< 2x4 dots a character.
  half_blocks,  ///< 1x2 dots a character.
  full_blocks,  ///< Two characters a dot.
};

/// How many dots fit in so many characters.
Size dots_in(Size characters, Glyphs glyphs);

/// Lines of UTF-8, with a dot for each block of `view`, whose size comes from dots_in(). Where
/// most blocks have life, the share of dots that are set shows the density. What lies beyond the
/// board's edges is shaded. With `in_colour`, escape sequences tell the states apart.
std::vector<std::string> draw_text(const Pattern& pattern, const Viewport& view, Glyphs glyphs,
                                   unsigned threads = 1, bool in_colour = false);

}  // namespace tilelife::render
