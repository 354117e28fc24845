#pragma once

#include <cstdint>
#include <vector>

#include "cells/state_colours.hpp"

namespace tilelife::render {

using detail::Colour;
using detail::state_colours;

constexpr std::uint8_t red_of(Colour colour) noexcept { return colour >> 16 & 0xFF; }
constexpr std::uint8_t green_of(Colour colour) noexcept { return colour >> 8 & 0xFF; }
constexpr std::uint8_t blue_of(Colour colour) noexcept { return colour & 0xFF; }

/// The colour of state 0, then some shades of each other state, and then the grid's lines.
class Palette {
 public:
  explicit Palette(const std::vector<Colour>& states);

  /// `ink` goes from 0, for no life, to 1.
  [[nodiscard]] std::uint8_t entry(unsigned state, float ink) const noexcept;
  [[nodiscard]] std::uint8_t line() const noexcept { return line_; }

  /// There are at most 256.
  [[nodiscard]] const std::vector<Colour>& colours() const noexcept { return colours_; }
  [[nodiscard]] bool is_grey() const noexcept;

 private:
  unsigned shades_;
  std::uint8_t line_ = 0;
  std::vector<Colour> colours_;
};

}  // namespace tilelife::render
