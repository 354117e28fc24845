#include "render/image.hpp"

#include <algorithm>
#include <cmath>

namespace tilelife::render {

Palette make_palette(bool inverted) {
  Palette greys{};
  for (int ink = 0; ink <= kAlive; ++ink) {
    const int darkness = 255 * ink / kAlive;
    greys[ink] = static_cast<std::uint8_t>(inverted ? darkness : 255 - darkness);
  }
  greys[kLine] = inverted ? 70 : 192;
  return greys;
}

Image paint(const std::vector<float>& densities, const Layout& layout, const Tone& tone) {
  Image image{layout.width(), layout.height()};
  image.pixels.assign(image.width * image.height, kLine);
  const std::size_t inset = layout.grid || layout.border ? 1 : 0;
  const std::size_t side = layout.block_pixels - (layout.grid ? 1 : 0);
  const float* density = densities.data();
  for (std::size_t row = 0; row < layout.view.rows; ++row) {
    std::uint8_t* const line = &image.pixels[(inset + row * layout.block_pixels) * image.width];
    for (std::size_t column = 0; column < layout.view.columns; ++column, ++density) {
      const auto ink = static_cast<std::uint8_t>(std::lrint(tone.ink(*density) * kAlive));
      std::fill_n(line + inset + column * layout.block_pixels, side, ink);
    }
    for (std::size_t copy = 1; copy < side; ++copy) {
      std::copy_n(line, image.width, line + copy * image.width);
    }
  }
  return image;
}

}  // namespace tilelife::render
