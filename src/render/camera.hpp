#pragma once

#include <string>

#include "render/text_art.hpp"

namespace tilelife::render {

/// Which part of the plane a terminal shows, and how closely.
class Camera {
 public:
  /// `characters` is the size of the picture.
  [[nodiscard]] Viewport view(Size characters) const;
  [[nodiscard]] Glyphs glyphs() const noexcept;

  /// Centres `area` and comes as close as shows all of it.
  void fit(const Box& area, Size characters);

  /// Fits only if some of `area` is out of sight, and then with room to grow, so that the picture
  /// seldom jumps.
  void follow(const Box& area, Size characters);

  /// Moves by an eighth of the picture for each step.
  void pan(int steps_right, int steps_down, Size characters);

  /// Each step doubles the size of a cell, or halves it if negative.
  void zoom(int steps) noexcept;

  /// Half blocks show a quarter as much as Braille, but every font has them.
  void set_braille(bool braille) noexcept { braille_ = braille; }
  [[nodiscard]] bool braille() const noexcept { return braille_; }

  /// For people: the cell in the middle, and the cells that a dot stands for.
  [[nodiscard]] std::string describe() const;

 private:
  [[nodiscard]] int log2_scale() const noexcept;
  [[nodiscard]] bool shows(const Box& area, Size characters) const;

  Coordinate centre_x_ = 0;
  Coordinate centre_y_ = 0;
  int distance_ = 0;  // A line of text is 2^distance_ cells tall.
  bool braille_ = true;
};

}  // namespace tilelife::render
