// Rows of 0 and 1, one a line: packed (`0110`), or split by blanks, commas or semicolons.

#include "io/cell_builders.hpp"
#include "io/cell_walks.hpp"
#include "io/format/matrix.hpp"
#include "io/formats.hpp"
#include "io/words.hpp"

namespace tilelife::detail {
namespace {

constexpr std::string_view kSeparators = ", \t;";

constexpr bool is_bit(char c) noexcept { return (c | 1) == '1'; }

bool take_delimiter(Scanner& in) {
  in.skip_blanks();
  const bool found = in.take(',') || in.take(';');
  in.skip_blanks();
  return found;
}

/// Whether the line ends after nothing but separators, which are consumed either way.
bool skip_separators(Scanner& in) {
  while (take_delimiter(in)) continue;
  return in.at_line_end();
}

void read_packed_row(Scanner& in, MatrixBuilder& matrix) {
  for (std::size_t count = 1; count != 0; in.skip(count)) {
    const std::string_view text = in.ahead();
    for (count = 0; count < text.size() && is_bit(text[count]); ++count) {
      matrix.add(text[count] == '1');
    }
  }
  if (is_digit(in.peek())) {
    fail(ErrorKind::bad_input, "a cell is 0 or 1, not {}", quote(in.ahead().substr(0, 1)));
  }
  if (!skip_separators(in)) in.refuse_next("the end of a row of 0 and 1 with no separators");
}

/// Reads on while each value is one digit, followed by one separator and another such digit.
void read_plain_values(Scanner& in, char separator, MatrixBuilder& matrix) {
  const std::string_view text = in.ahead();
  std::size_t used = 0;
  for (; used + 2 < text.size(); used += 2) {
    if (!is_bit(text[used]) || text[used + 1] != separator || !is_bit(text[used + 2])) break;
    matrix.add(text[used] == '1');
  }
  in.skip(used);
}

void read_separated_row(Scanner& in, std::string_view stops, MatrixBuilder& matrix) {
  bool blank_field = take_delimiter(in);
  while (!skip_separators(in)) {
    // Skipping it would move the rest of the row to the left.
    if (blank_field) fail(ErrorKind::bad_input, "the cell before this one is blank; write 0 or 1");
    read_plain_values(in, stops[0], matrix);
    matrix.add(take_cell_value(in, stops));
    take_delimiter(in);
    blank_field = take_delimiter(in);
  }
}

/// What ends a value in the row that `text` starts with, the likeliest first. If something other
/// than a comma splits two values, as in `1,0;0,0`, then commas are decimal marks.
std::string_view value_stops(std::string_view text) {
  const std::string_view row = text.substr(0, text.find('\n'));
  const std::size_t gap = row.find_first_of(" \t;");
  const std::size_t next = row.find_first_not_of(" \t;", gap);
  if (next == std::string_view::npos || gap == 0 || row[gap - 1] == ',' || row[next] == ',') {
    return kSeparators;
  }
  if (row[gap] == '\t') return "\t; ";
  return row[gap] == ' ' ? " \t;" : ";\t ";
}

/// A comment, as NumPy writes one, or Excel's `sep=;`. A cell such as `#N/A` is neither.
bool at_remark(Scanner& in) {
  const std::string_view text = in.ahead(4);
  if (!text.starts_with('#')) return starts_with_word(text, "sep=");
  return text.size() == 1 || is_white_space(text[1]) || (text[1] >= 'a' && text[1] <= 'z');
}

}  // namespace

Pattern read_rows(Scanner& in, const FileSettings& settings) {
  constexpr std::size_t kRowStart = 256;
  MatrixBuilder matrix(settings.cap);
  for (in.skip_white_space(); in.peek() != Scanner::kEnd; in.skip_white_space()) {
    if (at_remark(in)) {
      in.skip_line();
      continue;
    }
    const std::string_view start = in.ahead(kRowStart).substr(0, kRowStart);
    if (start.size() >= 2 && is_digit(start[0]) && is_digit(start[1])) {
      read_packed_row(in, matrix);
    } else {
      read_separated_row(in, value_stops(start), matrix);
    }
    if (matrix.row_length() != 0) matrix.end_row();
  }
  return matrix.finish();
}

void write_text(Printer& out, const PatternState& pattern, const Rect& box) {
  for_each_row(*pattern.cells, box, [&](std::int64_t /*y*/, std::span<const std::uint64_t> row) {
    put_cells(out, row, box.width(), '0', '1');
    out.put('\n');
  });
}

void write_csv(Printer& out, const PatternState& pattern, const Rect& box) {
  for_each_row(*pattern.cells, box, [&](std::int64_t /*y*/, std::span<const std::uint64_t> row) {
    put_cells_with_commas(out, row, box.width());
    out.put('\n');
  });
}

}  // namespace tilelife::detail
