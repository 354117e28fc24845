#include "render/layout.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "tilelife/error.hpp"

namespace tilelife::render {
namespace {

constexpr std::uint64_t kLargestCell = 96;
constexpr std::uint64_t kSmallestCellInGrid = 3;
constexpr std::uint64_t kSmallestCellInDefaultGrid = 8;

Layout enlarged(const Box& window, std::uint64_t cell_pixels, std::optional<bool> grid) {
  if (grid == true && cell_pixels < kSmallestCellInGrid) {
    throw Error(ErrorKind::bad_input,
                fmt::format("a grid needs at least {} pixels a cell; choose a smaller window",
                            kSmallestCellInGrid));
  }
  const bool has_grid = grid.value_or(cell_pixels >= kSmallestCellInDefaultGrid);
  require_possible(Coordinate{window.width} * cell_pixels + (has_grid ? 1 : 0),
                   Coordinate{window.height} * cell_pixels + (has_grid ? 1 : 0));
  return {.view = Viewport::covering(window, 0), .block_pixels = cell_pixels, .grid = has_grid};
}

Box box_between(Coordinate left, Coordinate top, Coordinate right, Coordinate bottom) {
  return {static_cast<std::int64_t>(left), static_cast<std::int64_t>(top),
          static_cast<std::uint64_t>(right - left), static_cast<std::uint64_t>(bottom - top)};
}

Coordinate right_of(const Box& box) { return Coordinate{box.x} + box.width; }
Coordinate bottom_of(const Box& box) { return Coordinate{box.y} + box.height; }

}  // namespace

std::string Layout::describe_scale() const {
  if (view.log2_scale == 0) {
    return fmt::format("{} pixel{} a cell", block_pixels, block_pixels == 1 ? "" : "s");
  }
  return fmt::format("{0}x{0} cells a pixel", std::uint64_t{1} << view.log2_scale);
}

void require_possible(Coordinate width, Coordinate height) {
  if (std::max(width, height) <= kMostPixelsOnSide && width * height <= kMostPixels) return;
  throw Error(ErrorKind::limit,
              fmt::format("a picture of {}x{} pixels is too large: the limits are {} on a side and "
                          "2^28 in all; choose a smaller scale or window",
                          width, height, kMostPixelsOnSide));
}

Layout plan_layout(const Box& window, const Wishes& wishes, bool has_edges) {
  if (wishes.cell_pixels) return enlarged(window, *wishes.cell_pixels, wishes.grid);

  const auto fits = [&](const Layout& layout) {
    return layout.width() <= wishes.most_pixels.width &&
           layout.height() <= wishes.most_pixels.height;
  };
  std::uint64_t cell_pixels = std::min({wishes.most_pixels.width / window.width,
                                        wishes.most_pixels.height / window.height, kLargestCell});
  Layout layout = {.view = Viewport::covering(window, 0)};
  for (; cell_pixels != 0 || wishes.grid == true; --cell_pixels) {
    layout = enlarged(window, cell_pixels, wishes.grid);
    if (fits(layout)) break;
  }
  while (!fits(layout) && layout.view.log2_scale < kMaxLog2Scale) {
    layout.view = Viewport::covering(window, layout.view.log2_scale + 1);
  }
  if (!fits(layout)) {
    throw Error(ErrorKind::bad_input, fmt::format("the window needs at least {}x{} pixels",
                                                  layout.width(), layout.height()));
  }
  // Only where there is room, since making room could halve the scale.
  layout.border = has_edges && !layout.grid;
  layout.border = layout.border && fits(layout);
  return layout;
}

Box hull(const Box& a, const Box& b) {
  return box_between(std::min(a.x, b.x), std::min(a.y, b.y), std::max(right_of(a), right_of(b)),
                     std::max(bottom_of(a), bottom_of(b)));
}

Box with_margin(const Box& area, const Topology& board) {
  const Coordinate margin = 1 + std::max(area.width, area.height) / 50;
  const Coordinate across = board.width() == 0 ? margin : 0;
  const Coordinate down = board.height() == 0 ? margin : 0;
  const auto on_plane = [](Coordinate edge) {
    return std::clamp<Coordinate>(edge, -kMaxCoordinate, kMaxCoordinate + 1);
  };
  return box_between(on_plane(area.x - across), on_plane(area.y - down),
                     on_plane(right_of(area) + across), on_plane(bottom_of(area) + down));
}

}  // namespace tilelife::render
