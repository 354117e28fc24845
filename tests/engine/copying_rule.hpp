#pragma once

#include <string>
#include <string_view>

#include "tilelife/rule.hpp"

namespace tilelife::test {

/// Each cell takes the state of one neighbour, from 0 to 8 in reading order, or its opposite.
inline Rule copying(unsigned neighbour, bool inverted = false) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text = "MAP";
  for (unsigned first = 0; first < 512; first += 6) {
    unsigned digit = 0;
    for (unsigned cells = first; cells < first + 6; ++cells) {
      const bool alive = (cells >> (8 - neighbour) & 1U) != 0;
      digit = 2 * digit + (cells < 512 && alive != inverted ? 1 : 0);
    }
    text += kDigits[digit];
  }
  return Rule(text);
}

}  // namespace tilelife::test
