// Plaintext (.cells): `!` comments, and rows of `.` and `O` that may be short or empty.

#include <array>

#include "io/cell_builders.hpp"
#include "io/cell_walks.hpp"
#include "io/format/margin.hpp"
#include "io/formats.hpp"
#include "io/words.hpp"

namespace tilelife::detail {
namespace {

/// `#` also starts a comment, unless it could be a live cell in a drawing, which must not be lost.
bool at_comment(Scanner& in) {
  const std::string_view text = in.ahead(2);
  if (!text.starts_with('#')) return text.starts_with('!');
  return text.size() > 1 && !consists_only_of(text.substr(1, 1), "#.\n");
}

/// 0 for a dead cell, 1 for a live one and 2 for neither. A table, since a soup defeats branches.
constexpr auto kDrawnStates = [] {
  std::array<std::uint8_t, 256> states{};
  states.fill(2);
  states['.'] = 0;
  states['O'] = states['o'] = states['*'] = 1;
  return states;
}();

void read_row(Scanner& in, CellCursor& cursor) {
  for (std::size_t count = 1; count != 0; in.skip(count)) {
    const std::string_view text = in.ahead().substr(0, 64);
    std::uint64_t bits = 0;
    for (count = 0; count < text.size(); ++count) {
      const std::uint8_t state = kDrawnStates[static_cast<unsigned char>(text[count])];
      if (state > 1) break;
      bits |= std::uint64_t{state} << count;
    }
    cursor.add_bits(bits, count);
  }
  in.skip_blanks();
  if (!in.at_line_end()) in.refuse_next("an unbroken row of '.' and 'O'");
  cursor.next_row();
}

}  // namespace

Pattern read_plaintext(Scanner& in, const FileSettings& settings) {
  for (in.skip_white_space(); at_comment(in); in.skip_white_space()) in.skip_line();
  if (in.peek() == Scanner::kEnd) in.refuse_next("a row of '.' and 'O' after the comments");

  CellCursor cursor(0, 0, {}, settings.cap);
  Margin margin;
  for (; in.peek() != Scanner::kEnd; in.skip_line(), in.skip_blanks()) {
    if (at_comment(in)) continue;
    if (!in.at_line_end()) margin.require_aligned(in);
    read_row(in, cursor);
  }
  return PatternAccess::make({.cells = cursor.cells()});
}

void write_plaintext(Printer& out, const PatternState& pattern, const Rect& box) {
  if (box.empty()) out.put('.');
  Point next{box.left, box.top};
  for_each_run(*pattern.cells, [&](Point first, std::int64_t length) {
    for (; next.y < first.y; next = {box.left, next.y + 1}) {
      out.put(next.x == box.left ? ".\n" : "\n");  // Some programs skip an empty line.
    }
    out.repeat('.', first.x - next.x);
    out.repeat('O', length);
    next.x = first.x + length;
  });
  out.put('\n');
}

}  // namespace tilelife::detail
