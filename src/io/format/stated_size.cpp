#include "io/format/stated_size.hpp"

#include <string>
#include <vector>

#include "io/format/matrix.hpp"
#include "io/text/tokens.hpp"

namespace tilelife::detail {
namespace {

/// A leading zero, or a 1 alone, is more likely a cell.
std::optional<std::uint64_t> cut_stated_side(std::string_view& rest) {
  const bool padded = trim_front(rest).starts_with('0');
  const std::optional<std::uint64_t> side = cut_number(rest);
  return padded || side < 2U ? std::nullopt : side;
}

std::optional<std::uint64_t> parse_stated_side(std::string_view line) {
  const std::optional<std::uint64_t> side = cut_stated_side(line);
  return line.empty() ? side : std::nullopt;
}

/// The next line that is no comment. A drawn row may start with `#` too, but has only two symbols.
std::string_view cut_data_line(std::string_view& rest) {
  for (;;) {
    const std::string_view line = cut_line(rest);
    if (!line.starts_with('#') && !line.starts_with("//")) return line;
    const std::size_t other = line.find_first_not_of("# \t");
    const bool is_drawn =
        other == line.npos || consists_only_of(line, std::string("# \t") + line[other]);
    if (is_drawn && line[0] == '#') return line;
  }
}

}  // namespace

std::optional<Size> cut_stated_size(std::string_view& text) {
  std::string_view after_first = text;
  const std::string_view first = cut_line(after_first);
  std::string_view rest = first;
  const std::optional<std::uint64_t> side = cut_stated_side(rest);
  if (!side) return std::nullopt;
  if (!rest.empty()) {
    if (!cut_word(rest, "x")) cut_comma(rest);
    const std::optional<std::uint64_t> other = parse_stated_side(rest);
    if (other) text = after_first;
    return other ? std::optional(Size{*side, *other}) : std::nullopt;
  }

  // `10` could be a row of cells too, but not above a longer one.
  std::string_view after_second = after_first;
  const std::string_view second = cut_data_line(after_second);
  const std::string_view third = cut_data_line(rest = after_second);
  const auto is_no_row = [](std::string_view line, std::string_view below) {
    return line.size() < below.size() || (!consists_only_of(line, "01") && !below.empty());
  };
  const std::optional<std::uint64_t> other = parse_stated_side(second);
  if (other && is_no_row(first, third) && is_no_row(second, third)) {
    text = after_second;
    return Size{*side, *other};
  }
  if (first.size() >= second.size() || *side > second.size()) return std::nullopt;
  text = after_first;
  return Size{*side, *side};
}

void refuse_stray_numbers(std::string_view text) {
  constexpr std::size_t kLongest = 40;
  const std::string_view first = cut_line(text);
  if (first.size() > kLongest || !consists_only_of(first, "0123456789 \t,;x")) return;
  const std::vector<std::string_view> numbers = fields_of(first);
  const std::vector<std::string_view> below = fields_of(cut_data_line(text));
  const auto is_no_cell = [](std::string_view field) { return field != "1" && field[0] != '0'; };
  if (below.empty() || std::ranges::none_of(numbers, is_no_cell)) return;
  const bool is_like_below = numbers.size() == below.size() && is_digit(below[0][0]) &&
                             (numbers.size() > 1 || numbers[0].size() == below[0].size());
  if (is_like_below) return;
  fail(ErrorKind::bad_input,
       "{} is neither the board's size nor a row like the next; delete the line, or start it with "
       "'# '",
       quote(first));
}

void require_stated_size(Size stated, Size found) {
  if (found == stated || found == Size{stated.height, stated.width}) return;
  fail(ErrorKind::bad_input,
       "the file gives the size {} by {}, but {} rows of {} cells follow; correct or delete the "
       "size",
       stated.width, stated.height, found.height, found.width);
}

}  // namespace tilelife::detail
