#include "render/camera.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tilelife::render {
namespace {

constexpr int kFarthest = kMaxLog2Scale;

}  // namespace

Glyphs Camera::glyphs() const noexcept {
  if (distance_ == 0) return Glyphs::full_blocks;
  return distance_ == 1 || !braille_ ? Glyphs::half_blocks : Glyphs::braille;
}

int Camera::log2_scale() const noexcept { return std::max(0, distance_ - (braille_ ? 2 : 1)); }

Viewport Camera::view(Size characters) const {
  const Size dots = dots_in(characters, glyphs());
  return {.log2_scale = log2_scale(),
          .first_column = (centre_x_ >> log2_scale()) - dots.width / 2,
          .first_row = (centre_y_ >> log2_scale()) - dots.height / 2,
          .columns = dots.width,
          .rows = dots.height};
}

bool Camera::shows(const Box& area, Size characters) const {
  return view(characters).contains(Viewport::covering(area, log2_scale()));
}

void Camera::fit(const Box& area, Size characters) {
  centre_x_ = Coordinate{area.x} + area.width / 2;
  centre_y_ = Coordinate{area.y} + area.height / 2;
  for (distance_ = 0; distance_ < kFarthest && !shows(area, characters);) ++distance_;
}

void Camera::follow(const Box& area, Size characters) {
  if (shows(area, characters)) return;
  const int before = distance_;
  fit(area, {characters.width * 3 / 4 + 1, characters.height * 3 / 4 + 1});
  distance_ = std::max(distance_, before);
}

void Camera::pan(int steps_right, int steps_down, Size characters) {
  const Size dots = dots_in(characters, glyphs());
  const auto move = [&](Coordinate& centre, int steps, std::uint64_t side) {
    const Coordinate step = Coordinate{std::max<std::uint64_t>(1, side / 8)} << log2_scale();
    centre = std::clamp<Coordinate>(centre + steps * step, -kMaxCoordinate, kMaxCoordinate);
  };
  move(centre_x_, steps_right, dots.width);
  move(centre_y_, steps_down, dots.height);
}

void Camera::zoom(int steps) noexcept { distance_ = std::clamp(distance_ - steps, 0, kFarthest); }

std::string Camera::describe() const {
  const int scale = log2_scale();
  return fmt::format("{}  ({}, {})",
                     scale < 14 ? fmt::format("1:{}", 1 << scale) : fmt::format("1:2^{}", scale),
                     centre_x_, centre_y_);
}

}  // namespace tilelife::render
