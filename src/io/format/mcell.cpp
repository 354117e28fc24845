// MCell: `#KEY value` lines, of which the `#L` lines together are an RLE body.

#include "cells/queries.hpp"
#include "io/format/rle_body.hpp"
#include "io/formats.hpp"
#include "io/golly.hpp"
#include "io/text/tokens.hpp"

namespace tilelife::detail {
namespace {

void require_life(std::string_view game) {
  if (fold_spelling(game) == "life") return;
  fail(ErrorKind::unsupported, "the MCell game is {}, and tilelife runs only 'Life'",
       quote(trim(game)));
}

Size parse_board(std::string_view text) {
  std::string_view rest = text;
  const std::optional<std::uint64_t> width = cut_number(rest);
  cut_word(rest, "x");
  const std::optional<std::uint64_t> height = cut_number(rest);
  if (!width || !height || !trim(rest).empty()) {
    fail(ErrorKind::bad_input, "expected WxH after #BOARD, but found {}", quote(trim(text)));
  }
  return {*width, *height};
}

/// The cells, which start at (0, 0), where Golly puts them on the board.
std::shared_ptr<const CellSet> centred(const std::shared_ptr<const CellSet>& cells,
                                       const Topology& board) {
  if (!board.is_bounded()) return cells;
  const Box live = cells->extent().box();
  std::shared_ptr<const CellSet> moved =
      move_cells(cells, (Int128{board.width()} + 1 - live.width) / 2,
                 (Int128{board.height()} + 1 - live.height) / 2);
  require_on_board(*moved, board);
  return moved;
}

}  // namespace

Pattern read_mcell(Scanner& in, const FileSettings& settings) {
  in.skip_white_space();
  if (!in.take_word("#mcell")) in.refuse_next("#MCell");
  in.skip_line();
  CellCursor cursor(0, 0, {}, settings.cap);
  RleBody body(cursor, {});
  RuleField field;
  std::optional<Size> board;
  bool wraps = false;
  for (in.skip_white_space(); in.peek() != Scanner::kEnd; in.skip_white_space()) {
    if (in.take_word("#l ") || in.take_word("#l\t")) {
      if (!body.read_line(in)) in.refuse_next("a count, '.', 'A' or '$'");
    } else if (in.take_word("#game")) {
      require_life(in.take_rest_of_line());
    } else if (in.take_word("#rule")) {
      field = parse_rule_field(in.take_rest_of_line(), settings);
    } else if (in.take_word("#board")) {
      board = parse_board(in.take_rest_of_line());
    } else if (in.take_word("#wrap")) {
      wraps = trim(in.take_rest_of_line()) == "1";
    } else if (in.peek() != '#') {
      in.refuse_next("a line that starts with '#'");
    }
    in.skip_line();
  }
  body.finish(in);
  if (board)
    field.topology = {wraps ? Boundary::torus : Boundary::dead, board->width, board->height};
  const Pattern pattern = PatternAccess::make({.cells = centred(cursor.cells(), field.topology),
                                               .rule = field.rule,
                                               .topology = field.topology});
  return board ? pattern : floating(pattern);
}

}  // namespace tilelife::detail
