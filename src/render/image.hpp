#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "render/layout.hpp"
#include "render/palette.hpp"

namespace tilelife::render {

struct Image {
  std::size_t width = 0;
  std::size_t height = 0;
  std::vector<std::uint8_t> pixels;  ///< Entries of a Palette, row after row.

  [[nodiscard]] const std::uint8_t* row(std::size_t y) const { return &pixels[y * width]; }
};

/// `densities` and `states` are what sample() and sample_states() give for the layout's view.
Image paint(const std::vector<float>& densities, const std::vector<std::uint8_t>& states,
            const Layout& layout, const Tone& tone, const Palette& palette);

}  // namespace tilelife::render
