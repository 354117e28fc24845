#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "render/layout.hpp"

namespace tilelife::render {

/// Grey levels. The entries up to kAlive go from no life to full life, and kLine follows them.
using Palette = std::array<std::uint8_t, 64>;
inline constexpr std::uint8_t kAlive = 62;
inline constexpr std::uint8_t kLine = 63;

/// Black cells on white, or inverted.
Palette make_palette(bool inverted);

struct Image {
  std::size_t width = 0;
  std::size_t height = 0;
  std::vector<std::uint8_t> pixels;  ///< Entries of a Palette, row after row.

  [[nodiscard]] const std::uint8_t* row(std::size_t y) const { return &pixels[y * width]; }
};

/// `densities` are a sample() of the layout's view.
Image paint(const std::vector<float>& densities, const Layout& layout, const Tone& tone);

}  // namespace tilelife::render
