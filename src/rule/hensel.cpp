#include "rule/notations.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "rule/rule_table.hpp"

namespace tilelife::detail::hensel {
namespace {

constexpr std::array<std::string_view, 5> kLetters{"", "ce", "aceikn", "aceijknqry",
                                                   "aceijknqrtwyz"};

/// An arrangement for each of those letters, drawn as three rows. Five to seven neighbours take the
/// letter of the dead ones.
constexpr std::array<std::array<unsigned, 13>, 5> kArrangements{{
    {},
    {0b001'000'000, 0b010'000'000},
    {0b011'000'000, 0b001'000'001, 0b010'001'000, 0b010'000'010, 0b010'000'001, 0b001'000'100},
    {0b011'001'000, 0b001'000'101, 0b010'001'010, 0b111'000'000, 0b011'100'000, 0b010'001'100,
     0b011'000'001, 0b011'000'100, 0b011'000'010, 0b010'000'101},
    {0b011'001'001, 0b101'000'101, 0b010'101'010, 0b011'000'011, 0b011'100'010, 0b011'100'001,
     0b111'000'001, 0b011'001'100, 0b011'001'010, 0b111'000'010, 0b011'100'100, 0b011'000'101,
     0b011'000'110},
}};

constexpr unsigned upside_down(unsigned cells) noexcept {
  return cells >> 6 | (cells & 0b000'111'000U) | (cells & 0b000'000'111U) << 6;
}

constexpr auto kLetterIndices = [] {
  std::array<std::uint8_t, around::kAll + 1> indices{};
  for (std::size_t count = 1; count < kLetters.size(); ++count) {
    for (std::size_t letter = 0; letter < kLetters[count].size(); ++letter) {
      unsigned cells = kArrangements[count][letter];
      // Two reflections, taken in turn, pass through all eight symmetries of a square.
      for (int turn = 0; turn < 8; ++turn) {
        indices[cells] = static_cast<std::uint8_t>(letter);
        if (count != 4) indices[cells ^ around::kMoore] = indices[cells];
        cells = turn % 2 == 0 ? upside_down(cells) : transposed_neighbourhood(cells);
      }
    }
  }
  return indices;
}();

}  // namespace

std::string_view letters_of(int count) noexcept { return kLetters[std::min(count, 8 - count)]; }

unsigned letter_index(unsigned neighbourhood) noexcept {
  return kLetterIndices[neighbourhood & around::kMoore];
}

}  // namespace tilelife::detail::hensel
