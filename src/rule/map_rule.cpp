#include "rule/notations.hpp"

#include <algorithm>
#include <array>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "rule/rule_table.hpp"

namespace tilelife::detail {
namespace {

constexpr std::string_view kBase64 =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// The length of a MAP says which neighbours it sees.
struct MapShape {
  std::size_t length;
  unsigned neighbours;
};

constexpr MapShape kMooreMap{86, around::kMoore};
constexpr MapShape kVonNeumannMap{6, around::kVonNeumann};
constexpr std::array kMapShapes{kMooreMap, MapShape{22, around::kHexagonal}, kVonNeumannMap};

const MapShape* find_map_shape(std::size_t length) {
  const auto* const shape = std::ranges::find(kMapShapes, length, &MapShape::length);
  return shape != kMapShapes.end() ? shape : nullptr;
}

/// Which bit of the MAP is for this neighbourhood: the cells that it sees, in reading order.
unsigned map_position(unsigned cells, const MapShape& shape) {
  unsigned position = 0;
  for (unsigned cell = around::kNorthWest; cell != 0; cell >>= 1) {
    if (((shape.neighbours | around::kCentre) & cell) == 0) continue;
    position = 2 * position + ((cells & cell) != 0 ? 1 : 0);
  }
  return position;
}

unsigned base64_bit(unsigned position) { return 0b100000U >> position % 6; }

std::string_view without_padding(std::string_view digits) {
  return digits.ends_with("==") ? digits.substr(0, digits.size() - 2) : digits;
}

/// Where the slash before a number of states is, or npos. Slashes and digits are base64 too, but no
/// MAP is another one with a slash and up to three digits added.
std::size_t find_state_count(std::string_view digits) {
  const std::size_t slash = digits.find_last_not_of("0123456789");
  const bool is_there = slash != std::string_view::npos && digits[slash] == '/' &&
                        find_map_shape(without_padding(digits).size()) == nullptr &&
                        find_map_shape(without_padding(digits.substr(0, slash)).size()) != nullptr;
  return is_there ? slash : std::string_view::npos;
}

}  // namespace

Rule parse_map_rule(std::string_view text) {
  const std::string compact = without_spaces(text);
  const std::string_view body = std::string_view(compact).substr(3);
  const std::size_t slash = find_state_count(body);
  const unsigned states =
      slash == std::string_view::npos ? 2 : parse_state_count(body.substr(slash + 1), text);
  const std::string_view digits = without_padding(body.substr(0, slash));
  const MapShape* const shape = find_map_shape(digits.size());
  if (const std::size_t stray = digits.find_first_not_of(kBase64); stray != std::string::npos) {
    fail(ErrorKind::bad_input, "the MAP rule {} has {}, which is not base64", quote(text),
         quote(digits.substr(stray, 1)));
  }
  if (shape == nullptr) {
    fail(ErrorKind::bad_input, "the MAP rule {} has {} characters after MAP, not 86, 22 or 6",
         quote(text), digits.size());
  }
  const Rule table = make_rule([&](unsigned cells) {
    const unsigned position = map_position(cells, *shape);
    return (kBase64.find(digits[position / 6]) & base64_bit(position)) != 0;
  });
  return generations_rule(table, states);
}

std::string spell_map_rule(const Rule& table) {
  // Never 22 characters, whose order Golly's engines do not agree on.
  const MapShape shape = sees_only(table, around::kVonNeumann) ? kVonNeumannMap : kMooreMap;
  std::array<unsigned, kMooreMap.length> digits{};
  for (unsigned cells = 0; cells <= around::kAll; ++cells) {
    const unsigned position = map_position(cells, shape);
    if (table.next_state(cells)) digits[position / 6] |= base64_bit(position);
  }
  std::string text = "MAP";
  for (std::size_t i = 0; i < shape.length; ++i) text += kBase64[digits[i]];
  return text;
}

}  // namespace tilelife::detail
