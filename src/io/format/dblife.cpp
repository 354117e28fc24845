// dblife: `!` comments, and then rows of `.` and `O`, each of which may have a count: `2.3O`.
//
// A line such as `4k7h@!` above the rows moves the cursor of the program that wrote them. Golly
// takes no position from it, and neither does this.

#include "io/cell_builders.hpp"
#include "io/formats.hpp"
#include "io/text/tokens.hpp"

namespace tilelife::detail {
namespace {

bool is_cursor_command(std::string_view line) {
  return line.ends_with("@!") && consists_only_of(line, "0123456789hjklHJKL@!");
}

void read_counted_row(Scanner& in, CellCursor& cursor) {
  for (; !in.at_line_end(); in.skip_blanks()) {
    std::string_view text = in.ahead(32);
    const std::uint64_t count = is_digit(text[0]) ? cut_number(text).value_or(1) : 1;
    in.skip(in.ahead().size() - text.size());
    if (count > kMaxCoordinate) fail(ErrorKind::limit, "a run's count is past the limit of 2^62");
    const bool alive = in.take_word("o") || in.take('*');
    if (count == 0 || (!alive && !in.take('.'))) in.refuse_next("a count, '.' or 'O'");
    cursor.add_run(alive ? 1 : 0, count);
  }
}

}  // namespace

bool starts_like_dblife(std::string_view text) {
  if (!trim_front(text).starts_with('!')) return false;
  for (std::string_view line = cut_line(text); !line.empty(); line = cut_line(text)) {
    if (line.starts_with('!') || consists_only_of(line, ".Oo*")) continue;
    return is_cursor_command(line) ||
           (consists_only_of(line, "0123456789.Oo*") && !is_digit(line.back()) &&
            line.find_first_of("23456789") != std::string_view::npos);
  }
  return false;
}

Pattern read_dblife(Scanner& in, const FileSettings& settings) {
  constexpr std::size_t kLongestCommand = 64;
  CellCursor cursor(0, 0, {}, settings.cap);
  for (; in.peek() != Scanner::kEnd; in.skip_line()) {
    in.skip_blanks();
    if (in.peek() == '!' || in.peek() == '#') continue;
    if (cursor.y() == 0) {
      std::string_view start = in.ahead(kLongestCommand).substr(0, kLongestCommand);
      if (in.at_line_end() || is_cursor_command(cut_line(start))) continue;
    }
    read_counted_row(in, cursor);
    cursor.next_row();
  }
  if (cursor.y() == 0) in.refuse_next("a row of '.' and 'O' after the comments");
  return floating(PatternAccess::make({.cells = cursor.finish()}));
}

}  // namespace tilelife::detail
