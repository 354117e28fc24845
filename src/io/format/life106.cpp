// Life 1.06: an `X Y` line for each live cell.

#include "io/cell_builders.hpp"
#include "io/cell_walks.hpp"
#include "io/formats.hpp"
#include "io/golly.hpp"
#include "io/text/tokens.hpp"

namespace tilelife::detail {
namespace {

/// Lists with no header often start with the board's size, which looks like one more cell.
class PossibleSize {
 public:
  void add(Point cell) {
    if (!first_) {
      first_ = cell;
      return;
    }
    others_ = others_.hull({cell.x, cell.y, cell.x + 1, cell.y + 1});
  }

  /// The two numbers may come in either order, and the cells may be counted from 0 or from 1.
  void refuse_if_it_holds_the_others() const {
    if (!first_ || others_.empty()) return;
    for (const Rect board : {Rect{0, 0, first_->x, first_->y}, Rect{0, 0, first_->y, first_->x}}) {
      if (!board.contains(others_) && !board.moved(1, 1).contains(others_)) continue;
      fail(ErrorKind::bad_input,
           "the first line, {} {}, may be a cell or the board's size; if it is the size, delete it "
           "and use --size, or else put the line '#Life 1.06' above it",
           first_->x, first_->y);
    }
  }

 private:
  std::optional<Point> first_;
  Rect others_;
};

}  // namespace

Point take_cell_coordinates(Scanner& in) {
  const std::string_view line = in.take_rest_of_line();
  const std::optional<Point> cell = parse_point(line);
  if (!cell) fail(ErrorKind::bad_input, "expected a cell's X Y, but found {}", quote(line));
  return *cell;
}

Pattern read_life106(Scanner& in, const FileSettings& settings) {
  CellHeap heap(settings.cap);
  RuleField field;
  PossibleSize size;
  bool has_header = false;
  in.skip_white_space();
  if (in.peek() == Scanner::kEnd) in.refuse_next("#Life 1.06");
  for (; in.peek() != Scanner::kEnd; in.skip_white_space()) {
    // Borrowed from Life 1.05; Golly honours it too.
    if (is_rule_comment(in.ahead(4), "#R") || is_rule_comment(in.ahead(4), "#r")) {
      field = parse_rule_field(in.take_rest_of_line().substr(2), settings);
    } else if (in.peek() == '#') {
      has_header |= in.take_word("#life");
    } else {
      const Point cell = take_cell_coordinates(in);
      heap.add(cell.x, cell.y);
      size.add(cell);
    }
    in.skip_line();
  }
  if (!has_header) size.refuse_if_it_holds_the_others();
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
