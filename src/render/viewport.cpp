#include "render/viewport.hpp"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <cmath>

#include "cells/commonest_states.hpp"

namespace tilelife::render {

Viewport Viewport::covering(const Box& cells, int log2_scale) {
  const auto count = [&](std::int64_t first, std::uint64_t length) {
    const Coordinate last = Coordinate{first} + length - 1;
    return static_cast<std::size_t>((last >> log2_scale) - (first >> log2_scale) + 1);
  };
  return {.log2_scale = log2_scale,
          .first_column = cells.x >> log2_scale,
          .first_row = cells.y >> log2_scale,
          .columns = count(cells.x, cells.width),
          .rows = count(cells.y, cells.height)};
}

bool Viewport::contains(const Viewport& other) const noexcept {
  return first_column <= other.first_column && first_row <= other.first_row &&
         other.first_column + other.columns <= first_column + columns &&
         other.first_row + other.rows <= first_row + rows;
}

std::optional<Box> area_of_interest(const Pattern& pattern) {
  const Topology board = pattern.topology();
  if (board.is_bounded()) return Box{0, 0, board.width(), board.height()};
  std::optional<Box> area = pattern.bounds();
  if (area && board.width() != 0) area = Box{0, area->y, board.width(), area->height};
  if (area && board.height() != 0) area = Box{area->x, 0, area->width, board.height()};
  return area;
}

std::vector<float> sample(const Pattern& pattern, const Viewport& view, unsigned threads) {
  std::vector<float> densities(view.columns * view.rows);
  // A view may be panned past the limits of the plane, where there is nothing to read.
  const Coordinate block = Coordinate{1} << view.log2_scale;
  const Coordinate limit = kMaxCoordinate / block;
  const Coordinate left = std::max(view.first_column, -limit);
  const Coordinate top = std::max(view.first_row, -limit);
  const Coordinate right = std::min(view.first_column + view.columns, limit + 1);
  const Coordinate bottom = std::min(view.first_row + view.rows, limit + 1);
  if (left >= right || top >= bottom) return densities;

  const auto read_band = [&](Coordinate first, Coordinate end) {
    if (first == end) return;
    const auto offset = static_cast<std::size_t>((first - view.first_row) * view.columns + left -
                                                 view.first_column);
    pattern.densities(
        {static_cast<std::int64_t>(left * block), static_cast<std::int64_t>(first * block)},
        view.log2_scale,
        CellView(&densities[offset], static_cast<std::size_t>(right - left),
                 static_cast<std::size_t>(end - first), sizeof(float),
                 static_cast<std::ptrdiff_t>(view.columns * sizeof(float))));
  };
  if (threads == 1 || view.log2_scale < 2) {
    read_band(top, bottom);
    return densities;
  }
  const auto start_of = [&](unsigned band) { return top + (bottom - top) * band / threads; };
  tbb::task_arena(static_cast<int>(threads)).execute([&] {
    tbb::parallel_for(0U, threads,
                      [&](unsigned band) { read_band(start_of(band), start_of(band + 1)); });
  });
  return densities;
}

std::vector<std::uint8_t> sample_states(const Pattern& pattern, const Viewport& view) {
  if (pattern.rule().states() == 2) return {};
  return detail::commonest_states(pattern, view.log2_scale, view.first_column, view.first_row,
                                  {view.columns, view.rows});
}

void Tone::include(const std::vector<float>& densities) {
  for (const float density : densities) densest_ = std::max(densest_, density);
}

float Tone::ink(float density) const noexcept {
  if (density <= 0) return 0;
  constexpr float kFaintest = 0.2F;
  constexpr float kHeadroom = 1.5F;  // An even soup is then dark grey, and its texture shows.
  const float full = std::clamp(kHeadroom * densest_, density, 1.0F);
  return kFaintest + (1 - kFaintest) * std::sqrt(density / full);
}

}  // namespace tilelife::render
