// Rows of states, one a line: packed (`0110`), or split by blanks, commas, semicolons or bars.

#include <algorithm>
#include <string>
#include <tuple>
#include <utility>

#include "io/cell_builders.hpp"
#include "io/format/drawing.hpp"
#include "io/format/legend.hpp"
#include "io/format/matrix.hpp"
#include "io/format/row_groups.hpp"
#include "io/format/stated_size.hpp"
#include "io/formats.hpp"
#include "io/text/tokens.hpp"

namespace tilelife::detail {
namespace {

constexpr std::string_view kSeparators = ", \t;|";
constexpr std::size_t kRowStart = 256;

constexpr unsigned digit_value(char c) noexcept { return static_cast<unsigned char>(c - '0'); }

/// The digits that are states.
unsigned digits_of(const MatrixBuilder& matrix) noexcept { return std::min(matrix.states(), 10U); }

/// A row such as `12` is packed unless the rule has that state, or another value follows.
bool is_packed(std::string_view text, const MatrixBuilder& matrix) {
  if (text.size() < 2 || !is_digit(text[0]) || !is_digit(text[1])) return false;
  if (matrix.holds_bits()) return true;
  const std::string_view row = trim(text.substr(0, text.find('\n')));
  const std::size_t end = std::min(row.find_first_not_of("0123456789"), row.size());
  if (!consists_only_of(row.substr(end), kSeparators)) return false;
  return row[0] == '0' || end > 3 || parse_number<unsigned>(row.substr(0, end)) >= matrix.states();
}

bool take_delimiter(Scanner& in) {
  in.skip_blanks();
  if (in.peek() == '"') in.take_word(R"("")");  // An empty field, where all are quoted.
  const bool found = in.take(',') || in.take(';') || in.take('|');
  in.skip_blanks();
  return found;
}

/// Whether the line ends after nothing but separators, which are consumed either way.
bool skip_separators(Scanner& in) {
  while (take_delimiter(in)) continue;
  return in.at_line_end();
}

void read_packed_row(Scanner& in, MatrixBuilder& matrix) {
  const unsigned digits = digits_of(matrix);
  for (std::size_t count = 1; count != 0; in.skip(count)) {
    const std::string_view text = in.ahead();
    for (count = 0; count < text.size() && digit_value(text[count]) < digits; ++count) {
      matrix.add(digit_value(text[count]));
    }
  }
  if (is_digit(in.peek())) {
    if (matrix.holds_bits()) refuse_bit("not " + quote(in.ahead().substr(0, 1)));
    matrix.add_number(digit_value(in.ahead()[0]));  // It refuses.
  }
  if (!skip_separators(in)) in.refuse_next("the end of a row of 0 and 1 with no separators");
}

/// Reads on while each value is one digit, followed by one separator and another such digit.
void read_plain_values(Scanner& in, char separator, MatrixBuilder& matrix) {
  const std::string_view text = in.ahead();
  const auto is_state = [digits = digits_of(matrix)](char c) { return digit_value(c) < digits; };
  std::size_t used = 0;
  for (; used + 2 < text.size(); used += 2) {
    if (!is_state(text[used]) || text[used + 1] != separator || !is_state(text[used + 2])) break;
    matrix.add(digit_value(text[used]));
  }
  in.skip(used);
}

/// Returns whether the row ends in blank fields, apart from a separator after its last value.
bool read_separated_row(Scanner& in, std::string_view stops, MatrixBuilder& matrix) {
  bool blank_field = take_delimiter(in);
  while (!skip_separators(in)) {
    // Skipping it would move the rest of the row to the left.
    if (blank_field) fail(ErrorKind::bad_input, "the cell before this one is blank; write 0 or 1");
    read_plain_values(in, stops[0], matrix);
    take_cell_value(in, stops, matrix);
    take_delimiter(in);
    blank_field = take_delimiter(in);
  }
  return blank_field;
}

/// What ends a value in the row that `text` starts with, the likeliest first. If something other
/// than a comma splits two values, as in `1,0;0,0`, then commas are decimal marks.
std::string_view value_stops(std::string_view text) {
  const std::string_view row = text.substr(0, text.find('\n'));
  // Not find_first_of, which would call memchr for each character of each row.
  const auto is_gap = [](char c) { return c == ' ' || c == '\t' || c == ';' || c == '|'; };
  const auto gap = static_cast<std::size_t>(std::ranges::find_if(row, is_gap) - row.begin());
  const std::size_t next = row.find_first_not_of(" \t;|", gap);
  if (next == std::string_view::npos || gap == 0 || row[gap - 1] == ',' || row[next] == ',') {
    return kSeparators;
  }
  if (row[gap] == '\t') return "\t;| ";
  if (row[gap] == '|') return "|;\t ";
  return row[gap] == ' ' ? " \t;|" : ";\t| ";
}

/// A comment, or Excel's `sep=;`. A spreadsheet's `#N/A` or `#REF!` is neither, nor is a drawn
/// `##.`.
bool at_remark(std::string_view text) {
  if (!text.starts_with('#')) return starts_with_word(text, "sep=") || text.starts_with("//");
  const std::string_view line = text.substr(0, text.find('\n'));
  const std::string_view field = line.substr(0, line.find_first_of(kSeparators));
  if (field == "#N/A" || field.ends_with('!') || field.ends_with('?')) return false;
  return field == "#" || std::any_of(line.begin(), line.end(), is_letter);
}

bool is_all_alive(const Pattern& board) {
  return board.population() == board.topology().width() * board.topology().height();
}

/// Spreadsheets pad a table with blank fields. Leaving them out is safe only around a board that
/// spells out its dead cells.
class BlankFields {
 public:
  void add_blank_row(bool is_below_cells) noexcept {
    found_ = true;
    has_open_row_ |= is_below_cells;
  }

  /// Call before each row of cells is ended.
  void add_row(bool ends_in_blanks) {
    found_ |= ends_in_blanks;
    if (!has_open_row_) return;
    fail(ErrorKind::bad_input,
         "the row above this one has only blank fields; write 0 for each dead cell, or delete it");
  }

  void check(const Pattern& board) const {
    if (!found_ || !is_all_alive(board)) return;
    fail(ErrorKind::bad_input,
         "the table has no 0, so its blank fields may be dead cells or padding; write 0 for each "
         "dead cell, and delete the others");
  }

 private:
  bool found_ = false;
  bool has_open_row_ = false;
};

/// Whether `text` starts with a row of `width` blank fields that are split by tabs.
bool at_row_of_tabs(std::string_view text, std::int64_t width) {
  const std::size_t tabs = text.find_first_not_of('\t');
  return tabs != text.npos && tabs != 0 && text[tabs] == '\n' && std::cmp_equal(tabs + 1, width);
}

/// With no 0 in sight, white space may stand for dead cells, and skipping it would move the others.
class RowsOfOnes {
 public:
  /// Call at the start of each row.
  void add(std::uint64_t column, std::string_view text) {
    if (!only_ones_) return;
    const std::string_view row = trim(text.substr(0, text.find('\n')));
    only_ones_ = consists_only_of(row, "1 \t");
    if (first_.empty()) std::tie(first_, column_) = std::pair(row, column);
    alike_ &= row == first_ && column == column_;
  }

  void check(const Pattern& board, const FileSettings& settings) const {
    constexpr std::string_view kAdvice = "if blanks are dead cells, write 0 or use --alive 1";
    if (!only_ones_ || !is_all_alive(board)) return;
    if (!alike_)
      fail(ErrorKind::bad_input, "the rows hold only 1, and are spaced unalike; {}", kAdvice);
    const auto is_wide_gap = [](char a, char b) { return is_blank(a) && is_blank(b); };
    if (std::ranges::adjacent_find(first_, is_wide_gap) != first_.end()) {
      fail(ErrorKind::bad_input, "the rows hold only 1, with several blanks between; {}", kAdvice);
    }
    if (!consists_only_of(first_, "1"))
      settings.warn(fmt::format("every cell is alive; {}", kAdvice));
  }

 private:
  bool only_ones_ = true;
  bool alike_ = true;
  std::string first_;
  std::uint64_t column_ = 0;
};

/// Column numbers cannot be told from cells that are wrong, and usually come with row numbers.
/// Among more states than two, they may also be cells that are right.
void check_for_column_numbers(std::string_view text, const FileSettings& settings) {
  std::string row(text.substr(0, text.find('\n')));
  std::replace_if(
      row.begin(), row.end(), [](char c) { return c == ';' || c == '\t'; }, ',');
  if (!settings.holds_bits()) {
    if (!row.starts_with("0,1,2,3")) return;
    settings.warn("read the first row as cells; if it numbers the columns, delete it");
  } else if (row.starts_with("0,1,2") || row.starts_with(",0,1,2")) {
    fail(ErrorKind::bad_input,
         "a cell is 0 or 1, not '2'; if {} numbers the columns, save the table with no header or "
         "index; a matrix of more states needs its rule (--rule)",
         quote(text.substr(0, row.size())));
  }
}

/// Passes any size above the rows. Among more states than two, a size would look like a row.
std::optional<Size> take_stated_size(Scanner& in, const FileSettings& settings) {
  std::string_view rest = in.ahead(Scanner::kWindow);
  check_for_column_numbers(rest.substr(0, kRowStart), settings);
  if (!settings.holds_bits()) return std::nullopt;
  const std::optional<Size> stated = cut_stated_size(rest);
  in.skip_text(in.ahead().size() - rest.size());
  return stated;
}

}  // namespace

Pattern read_rows(Scanner& in, const FileSettings& settings) {
  for (in.skip_white_space(); at_remark(in.ahead(kRowStart).substr(0, kRowStart));
       in.skip_white_space()) {
    in.skip_line();
  }
  const std::optional<Size> stated = take_stated_size(in, settings);
  if (stated && (!settings.alive.empty() || could_be_drawn(in.ahead(), {})))
    return read_drawing(in, settings, stated);

  in.skip_white_space();
  if (settings.holds_bits()) refuse_stray_numbers(in.ahead(Scanner::kWindow));

  MatrixBuilder matrix(settings);
  RowsOfOnes ones;
  BlankFields blanks;
  RowGroups groups;
  for (; in.peek() != Scanner::kEnd; in.skip_line()) {
    if (at_row_of_tabs(in.ahead(kRowStart), matrix.width())) blanks.add_blank_row(true);
    in.skip_blanks();
    const std::string_view start = in.ahead(kRowStart).substr(0, kRowStart);
    if (in.at_line_end() || at_remark(start)) {
      groups.add_gap();
      continue;
    }
    ones.add(in.column(), start);
    bool ends_in_blanks = false;
    if (is_packed(start, matrix)) {
      read_packed_row(in, matrix);
    } else {
      ends_in_blanks = read_separated_row(in, value_stops(start), matrix);
    }
    if (matrix.row_length() == 0) {
      blanks.add_blank_row(matrix.width() != 0);
      continue;
    }
    blanks.add_row(ends_in_blanks);
    groups.add_row();
    matrix.end_row();
  }
  Pattern board = matrix.finish();
  if (stated) {
    require_stated_size(*stated, {board.topology().width(), board.topology().height()});
  } else {
    groups.require_one_board();
    blanks.check(board);
  }
  ones.check(board, settings);
  return board;
}

void write_text(Printer& out, const PatternState& pattern, const Rect& box) {
  put_rows(out, *pattern.cells, box, {.separator = pattern.rule.states() > 10 ? ' ' : '\0'});
}

void write_csv(Printer& out, const PatternState& pattern, const Rect& box) {
  put_rows(out, *pattern.cells, box, {.separator = ','});
}

void write_spaced(Printer& out, const PatternState& pattern, const Rect& box) {
  put_rows(out, *pattern.cells, box, {.separator = ' '});
}

}  // namespace tilelife::detail
