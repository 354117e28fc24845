#include "base/suggestion.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "base/text.hpp"

namespace tilelife::detail {
namespace {

/// The fewest letters to insert, delete, replace or swap with a neighbour to turn `a` into `b`.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  // Element j of `row` is the distance from the first i letters of a to the first j of b.
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  std::vector<std::size_t> above;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    const std::vector<std::size_t> two_above = std::exchange(above, row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, replaced});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

/// Letter case, and the marks between words, differ from one language to the next.
std::string letters_of(std::string_view name) {
  std::string letters = fold_spelling(name);
  std::erase_if(letters, [](char c) { return c == '-' || c == '_'; });
  return letters;
}

}  // namespace

std::string suggestion(std::string_view typed, std::span<const std::string_view> names) {
  const std::string given = letters_of(typed);
  std::string hint;
  std::size_t fewest_slips = given.size() / 3 + 1;
  for (const std::string_view name : names) {
    const std::string known = letters_of(name);
    const bool is_part = given.size() >= 3 && known.find(given) != std::string::npos;
    const std::size_t slips = is_part && given != known ? 1 : edit_distance(given, known);
    if (slips >= fewest_slips) continue;
    fewest_slips = slips;
    hint = fmt::format(" (did you mean '{}'?)", name);
  }
  return hint;
}

}  // namespace tilelife::detail
