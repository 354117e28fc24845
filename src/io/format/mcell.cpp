// MCell: `#KEY value` lines, of which the `#L` lines together are an RLE body.

#include "cells/queries.hpp"
#include "io/format/mcell_rule.hpp"
#include "io/format/rle_body.hpp"
#include "io/formats.hpp"
#include "io/text/tokens.hpp"

namespace tilelife::detail {
namespace {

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

/// The lines other than `#L`.
struct McellKeys {
  void read_line(Scanner& in) {
    if (in.take_word("#game")) {
      game = trim(in.take_rest_of_line());
    } else if (in.take_word("#golly")) {
      golly_rule = trim(in.take_rest_of_line());
    } else if (in.take_word("#rule")) {
      constexpr std::size_t kLongestRule = 1 << 14;
      rule += trim(in.take_rest_of_line());  // A long one takes several lines.
      if (rule.size() > kLongestRule) fail(ErrorKind::bad_input, "the rule is too long");
    } else if (in.take_word("#board")) {
      board = parse_board(in.take_rest_of_line());
    } else if (in.take_word("#wrap")) {
      wraps = trim(in.take_rest_of_line()) == "1";
    } else if (in.peek() != '#') {
      in.refuse_next("a line that starts with '#'");
    }
  }

  /// `#GOLLY` names the same rule as Golly knows it. Without that file, MCell's own will do.
  [[nodiscard]] RuleField rule_field(const FileSettings& settings) const {
    try {
      if (!golly_rule.empty()) return parse_rule_field(golly_rule, settings);
    } catch (const Error&) {
      if (fold_spelling(game) != "rulestable") throw;
    }
    return parse_mcell_rule(game, rule, settings);
  }

  std::string game;
  std::string golly_rule;
  std::string rule;
  std::optional<Size> board;
  bool wraps = false;
};

bool take_mark_of_cells(Scanner& in) { return in.take_word("#l ") || in.take_word("#l\t"); }

}  // namespace

Pattern read_mcell(Scanner& in, const FileSettings& settings) {
  in.skip_white_space();
  if (!in.take_word("#mcell")) in.refuse_next("#MCell");
  McellKeys keys;
  const auto find_cells = [&] {
    for (in.skip_line(), in.skip_white_space(); in.peek() != Scanner::kEnd;
         in.skip_line(), in.skip_white_space()) {
      if (take_mark_of_cells(in)) return true;
      keys.read_line(in);
    }
    return false;
  };
  bool has_cells = find_cells();
  RuleField field = keys.rule_field(settings);
  const McellKeys above_cells = keys;
  CellCursor cursor(0, 0, {}, settings.cap);
  RleBody body(cursor, field, Format::mcell);
  for (; has_cells; has_cells = find_cells()) {
    if (!body.read_line(in)) in.refuse_next("a count, '.', 'A' or '$'");
  }
  body.finish(in);
  if (keys.rule != above_cells.rule || keys.game != above_cells.game) {
    field = keys.rule_field(settings);
    if (field.states > 2) fail(ErrorKind::bad_input, "#RULE must come before the cells");
  }
  if (const std::optional<Size>& board = keys.board) {
    field.topology = golly_grid(
        keys.rule, {keys.wraps ? Boundary::torus : Boundary::dead, board->width, board->height});
  }
  Pattern pattern = PatternAccess::make(
      {.cells = centred(cursor.finish(), field.topology), .topology = field.topology});
  pattern.set_rule(field.rule);
  return keys.board ? pattern : floating(pattern);
}

}  // namespace tilelife::detail
