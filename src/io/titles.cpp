#include "io/detect.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "io/format/matrix.hpp"
#include "io/text/tokens.hpp"

namespace tilelife::detail {
namespace {

/// Every byte beyond ASCII counts, so that a title may be in any language.
constexpr bool is_title_letter(char c) noexcept { return is_letter(c) || (c & 0x80) != 0; }

/// Three letters in a row, in a field that is not mostly drawn cells.
bool has_word(std::string_view field) {
  const auto is_drawn = [](char c) {
    return std::string_view("01.*Oob").find(c) != std::string::npos;
  };
  const auto letter = [](char c, int /*unused*/) { return is_title_letter(c); };
  return std::search_n(field.begin(), field.end(), 3, 0, letter) != field.end() &&
         std::count_if(field.begin(), field.end(), is_drawn) * 2 <= std::ssize(field);
}

bool is_cell(std::string_view field) { return parse_cell_value(field).has_value(); }

/// Whether there is all or nearly all of a row like the `next` among the fields.
bool holds_a_row(const std::vector<std::string_view>& fields,
                 const std::vector<std::string_view>& next) {
  if (next.size() > 1 && is_cell(next[0]))
    return std::ranges::count_if(fields, is_cell) + 1 >= std::ssize(next);
  return std::ranges::any_of(fields, [&](std::string_view field) {
    return (field.size() == next[0].size() && consists_only_of(field, "01")) ||
           (field.size() > 1 && consists_only_of(field, ".O*"));
  });
}

bool are_column_names(std::vector<std::string_view> fields) {
  std::sort(fields.begin(), fields.end());
  return std::adjacent_find(fields.begin(), fields.end()) == fields.end() &&
         std::all_of(fields.begin(), fields.end(), [](std::string_view name) {
           return is_title_letter(name[0]) && !is_cell(name);
         });
}

}  // namespace

bool is_title(std::string_view line, std::string_view below) {
  const auto is_control = [](char c) { return (c & 0xE0) == 0 && c != '\t'; };
  if (std::any_of(line.begin(), line.end(), is_control) ||
      line.find_first_of("=$") != std::string_view::npos || line.starts_with('[')) {
    return false;
  }
  const std::vector<std::string_view> fields = fields_of(line);
  const auto names_rule = [](std::string_view field) { return starts_with_word(field, "rule"); };
  if (fields.empty() || is_cell(fields[0]) || std::ranges::any_of(fields, names_rule)) return false;

  const std::vector<std::string_view> next = fields_of(below);
  if (next.empty() || holds_a_row(fields, next)) return false;
  const bool is_value = parse_cell_number(next[0]) || consists_only_of(next[0], "-0123456789");
  const bool heads_columns = fields.size() > 1 && fields.size() == next.size() && is_value;
  return heads_columns ? are_column_names(fields) : std::ranges::any_of(fields, has_word);
}

}  // namespace tilelife::detail
