#include "render/palette.hpp"

#include <algorithm>
#include <cmath>

namespace tilelife::render {
namespace {

using detail::blend;
using detail::kWhite;

constexpr std::size_t kMostEntries = 256;
constexpr std::size_t kMostShades = 62;

}  // namespace

Palette::Palette(const std::vector<Colour>& states)
    : shades_(static_cast<unsigned>(
          std::clamp<std::size_t>((kMostEntries - 2) / (states.size() - 1), 1, kMostShades))),
      colours_{states[0]} {
  for (std::size_t state = 1; state < states.size(); ++state) {
    for (unsigned shade = 1; shade <= shades_; ++shade) {
      colours_.push_back(blend(states[0], states[state], shade, shades_));
    }
  }
  if (colours_.size() == kMostEntries) return;
  line_ = static_cast<std::uint8_t>(colours_.size());
  const bool is_dark = red_of(states[0]) + green_of(states[0]) + blue_of(states[0]) < 3 * 128;
  colours_.push_back(is_dark ? blend(states[0], kWhite, 70, 255) : blend(states[0], 0, 63, 255));
}

std::uint8_t Palette::entry(unsigned state, float ink) const noexcept {
  if (state == 0 || ink <= 0) return 0;
  const auto shade = static_cast<unsigned>(std::lrint(ink * static_cast<float>(shades_)));
  return static_cast<std::uint8_t>((state - 1) * shades_ + std::max(shade, 1U));
}

bool Palette::is_grey() const noexcept {
  return std::ranges::all_of(colours_,
                             [](Colour colour) { return colour == blue_of(colour) * 0x010101U; });
}

}  // namespace tilelife::render
