#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "render/viewport.hpp"

namespace tilelife::render {

/// What the user asks of a picture.
struct Wishes {
  Size most_pixels;                          ///< Ignored if `cell_pixels` is given.
  std::optional<std::uint64_t> cell_pixels;  ///< The side of a cell.
  std::optional<bool> grid;                  ///< By default, where the cells are large.
};

/// Where the cells go in a picture. Each block is a square of `block_pixels`. With a grid, the
/// first row and column of each square are its lines, and the picture has one more of each to close
/// it.
struct Layout {
  Viewport view;
  std::size_t block_pixels = 1;
  bool grid = false;
  bool border = false;  ///< A line around a picture that has no grid.

  [[nodiscard]] std::size_t width() const noexcept { return pixels_for(view.columns); }
  [[nodiscard]] std::size_t height() const noexcept { return pixels_for(view.rows); }

  /// For people: `16 pixels a cell`, `64x64 cells a pixel`.
  [[nodiscard]] std::string describe_scale() const;

 private:
  [[nodiscard]] std::size_t pixels_for(std::size_t blocks) const noexcept {
    return blocks * block_pixels + (grid ? 1 : 0) + (border ? 2 : 0);
  }
};

/// The most pixels on a side, which is GIF's limit, and in all, which few viewers pass.
inline constexpr std::uint64_t kMostPixelsOnSide = 65535;
inline constexpr std::uint64_t kMostPixels = std::uint64_t{1} << 28;

/// Draws `window` as large as wished for. `has_edges` asks for a border where the scale is free.
///
/// Errors: limit if the picture is impossibly large; bad_input if it is too small for a grid.
Layout plan_layout(const Box& window, const Wishes& wishes, bool has_edges);

/// Errors: limit if a picture of this size is impossibly large.
void require_possible(Coordinate width, Coordinate height);

/// The smallest box around both.
Box hull(const Box& a, const Box& b);

/// `area` with some empty space around it, along the axes in which the board has no edges.
Box with_margin(const Box& area, const Topology& board);

}  // namespace tilelife::render
