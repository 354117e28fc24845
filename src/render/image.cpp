#include "render/image.hpp"

#include <algorithm>

namespace tilelife::render {

Image paint(const std::vector<float>& densities, const std::vector<std::uint8_t>& states,
            const Layout& layout, const Tone& tone, const Palette& palette) {
  Image image{layout.width(), layout.height()};
  image.pixels.assign(image.width * image.height, palette.line());
  const std::size_t inset = layout.grid || layout.border ? 1 : 0;
  const std::size_t side = layout.block_pixels - (layout.grid ? 1 : 0);
  std::size_t block = 0;
  for (std::size_t row = 0; row < layout.view.rows; ++row) {
    std::uint8_t* const line = &image.pixels[(inset + row * layout.block_pixels) * image.width];
    for (std::size_t column = 0; column < layout.view.columns; ++column, ++block) {
      const std::uint8_t ink =
          palette.entry(states.empty() ? 1 : states[block], tone.ink(densities[block]));
      std::fill_n(line + inset + column * layout.block_pixels, side, ink);
    }
    for (std::size_t copy = 1; copy < side; ++copy) {
      std::copy_n(line, image.width, line + copy * image.width);
    }
  }
  return image;
}

}  // namespace tilelife::render
