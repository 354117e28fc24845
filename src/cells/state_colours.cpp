#include "cells/state_colours.hpp"

#include <algorithm>
#include <array>

namespace tilelife::detail {
namespace {

/// A few states are kinds of thing, which need to be told apart. Many are more likely ages or
/// phases, which run through the spectrum in order.
Colour default_colour(std::size_t state, std::size_t states) {
  constexpr std::array<Colour, 8> kKinds{0x1B8A5A, 0xFF7F0E, 0x2B6FD6, 0xCC2244,
                                         0x9B59D0, 0xE3C000, 0x22BCD0, 0x8C6239};
  constexpr std::array<Colour, 6> kSpectrum{0xCC2244, 0xFF7F0E, 0xE3C000,
                                            0x1B8A5A, 0x2B6FD6, 0x9B59D0};
  if (states - 1 <= kKinds.size()) return kKinds[state - 1];
  const std::size_t steps = states - 2;
  const std::size_t along = (state - 1) * (kSpectrum.size() - 1);
  const std::size_t stop = std::min(along / steps, kSpectrum.size() - 2);
  return blend(kSpectrum[stop], kSpectrum[stop + 1], along - stop * steps, steps);
}

}  // namespace

Colour blend(Colour from, Colour to, std::size_t step, std::size_t steps) {
  Colour mixed = 0;
  for (const int shift : {0, 8, 16}) {
    const auto start = static_cast<std::int64_t>(from >> shift & 0xFF);
    const std::int64_t change = std::int64_t{to >> shift & 0xFF} - start;
    mixed |= static_cast<Colour>(start + change * static_cast<std::int64_t>(step) /
                                             static_cast<std::int64_t>(steps))
             << shift;
  }
  return mixed;
}

std::vector<Colour> state_colours(const Rule& rule, bool inverted) {
  std::vector<Colour> colours = rule.colours();
  if (!colours.empty()) return colours;
  colours = {inverted ? 0 : kWhite};
  if (rule.states() == 2) colours.push_back(kWhite - colours[0]);
  while (colours.size() < rule.states()) {
    colours.push_back(default_colour(colours.size(), rule.states()));
  }
  return colours;
}

}  // namespace tilelife::detail
