// Life 1.05: blocks of `.` and `*`, each placed by a `#P X Y` line. Under the name 1.05b, it also
// has the `X Y` lines of Life 1.06.

#include "io/cell_builders.hpp"
#include "io/cell_walks.hpp"
#include "io/format/indentation.hpp"
#include "io/formats.hpp"
#include "io/golly.hpp"
#include "io/text/tokens.hpp"

namespace tilelife::detail {
namespace {

Point parse_corner(std::string_view text) {
  if (trim(text).empty()) return {};
  const std::optional<Point> corner = parse_point(text);
  if (!corner) fail(ErrorKind::bad_input, "expected X Y after #P, but found {}", quote(trim(text)));
  return *corner;
}

void read_row(Scanner& in, Point first, CellHeap& heap) {
  Int128 x = first.x;
  for (int c = in.peek(); c == '.' || c == '*' || c == 'O' || c == 'o'; c = in.peek()) {
    if (c != '.') heap.add(x, first.y);
    ++x;
    in.skip(1);
  }
  in.skip_blanks();
  if (!in.at_line_end()) in.refuse_next("an unbroken row of '.' and '*'");
}

std::string rule_line(const PatternState& pattern) {
  if (pattern.rule == Rule() && pattern.topology == Topology()) return "#N\n";
  // Programs of the time know only survival/birth, and none of the later kinds of rule.
  const std::string rule = rule_label(pattern.rule);
  if (!pattern.rule.is_table() || !consists_only_of(rule, "B/S012345678")) {
    return fmt::format("#R {}{}\n", rule, to_string(pattern.topology));
  }
  const std::size_t slash = rule.find("/S");
  return fmt::format("#R {}/{}{}\n", rule.substr(slash + 2), rule.substr(1, slash - 1),
                     to_string(pattern.topology));
}

}  // namespace

Pattern read_life105(Scanner& in, const FileSettings& settings) {
  CellHeap heap(settings.cap);
  RuleField field;
  Point row_start;
  bool has_block = false;
  Indentation indentation;
  in.skip_white_space();
  if (in.peek() == Scanner::kEnd) in.refuse_next("#Life 1.05");
  for (; in.peek() != Scanner::kEnd; in.skip_white_space()) {
    if (in.take_word("#p")) {
      row_start = parse_corner(in.take_rest_of_line());
      has_block = row_start != Point{};
    } else if (in.take_word("#r")) {
      field = parse_rule_field(in.take_rest_of_line(), settings);
    } else if (in.peek() == '-' || is_digit(in.peek())) {
      if (has_block)
        fail(ErrorKind::bad_input,
             "coordinates follow #P, and may or may not count from it; delete one of them");
      const Point cell = take_cell_coordinates(in);
      heap.add(cell.x, cell.y);
    } else if (in.peek() != '#') {
      indentation.require_aligned(in);
      read_row(in, row_start, heap);
      ++row_start.y;
    }
    in.skip_line();
  }
  return centred_cells_pattern(heap.finish(), field);
}

void write_life105(Printer& out, const PatternState& pattern, const Rect& box) {
  constexpr std::int64_t kLongestRow = 80;
  constexpr std::int64_t kLongestGap = 8;  // In rows; a new block is shorter than more of them.
  out.put("#Life 1.05\n" + rule_line(pattern));
  const Point origin = file_origin(pattern.topology);
  bool in_block = false;
  std::int64_t left = 0;
  Point next;
  const auto put_cell = [&](Point cell) {
    if (!in_block || cell.x < left || cell.x >= left + kLongestRow ||
        cell.y > next.y + kLongestGap) {
      left = cell.x < box.left + kLongestRow ? box.left : cell.x;
      next = {left, cell.y};
      out.put(
          fmt::format("{}#P {} {}\n", in_block ? "\n" : "", left - origin.x, cell.y - origin.y));
      in_block = true;
    }
    for (; next.y < cell.y; next = {left, next.y + 1}) out.put(next.x == left ? ".\n" : "\n");
    out.repeat('.', cell.x - next.x);
    out.put('*');
    next.x = cell.x + 1;
  };
  for_each_run(*pattern.cells, [&](Point first, std::int64_t length) {
    for (std::int64_t i = 0; i < length; ++i) put_cell({first.x + i, first.y});
  });
  if (in_block) out.put('\n');
}

}  // namespace tilelife::detail
