// Life 1.06: an `X Y` line for each live cell.

#include "io/cell_builders.hpp"
#include "io/cell_walks.hpp"
#include "io/formats.hpp"
#include "io/golly.hpp"
#include "io/text/tokens.hpp"

namespace tilelife::detail {

Pattern read_life106(Scanner& in, const FileSettings& settings) {
  CellHeap heap(settings.cap);
  RuleField field;
  in.skip_white_space();
  if (in.peek() == Scanner::kEnd) in.refuse_next("#Life 1.06");
  for (; in.peek() != Scanner::kEnd; in.skip_white_space()) {
    // Borrowed from Life 1.05; Golly honours it too.
    if (is_rule_comment(in.ahead(4), "#R") || is_rule_comment(in.ahead(4), "#r")) {
      field = parse_rule_field(in.take_rest_of_line().substr(2), settings);
    } else if (in.peek() != '#') {
      const std::string_view line = in.take_rest_of_line();
      const std::optional<Point> cell = parse_point(line);
      if (!cell) fail(ErrorKind::bad_input, "expected a cell's X Y, but found {}", quote(line));
      heap.add(cell->x, cell->y);
    }
    in.skip_line();
  }
  return centred_cells_pattern(heap.finish(), field);
}

void write_life106(Printer& out, const PatternState& pattern, const Rect& /*box*/) {
  out.put("#Life 1.06\n");
  const Point origin = file_origin(pattern.topology);
  for_each_run(*pattern.cells, [&](Point first, std::int64_t length) {
    for (std::int64_t x = first.x; x < first.x + length; ++x) {
      out.put(fmt::format("{} {}\n", x - origin.x, first.y - origin.y));
    }
  });
}

}  // namespace tilelife::detail
