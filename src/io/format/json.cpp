// A JSON array of rows. The grammar is two loops, and scanning it here instead of with a JSON
// library gives errors their line and column and keeps the memory at a bit a cell.

#include "io/cell_builders.hpp"
#include "io/cell_walks.hpp"
#include "io/format/matrix.hpp"
#include "io/formats.hpp"
#include "io/words.hpp"

namespace tilelife::detail {
namespace {

/// Reads `[item, item]`, and stops at the closing bracket. A last comma is allowed, as in Python.
template <class ReadItem>
void read_array(Scanner& in, std::string_view opening, const ReadItem& read_item) {
  if (!in.take('[')) in.refuse_next(opening);
  for (in.skip_white_space(); in.peek() != ']'; in.skip_white_space()) {
    read_item();
    if (in.take(',')) continue;
    in.skip_white_space();
    if (!in.take(',') && in.peek() != ']') in.refuse_next("',' or ']'");
  }
}

}  // namespace

bool starts_like_json(std::string_view text) {
  while (cut_word(text, "//")) text.remove_prefix(std::min(text.find('\n'), text.size()));
  cut_word(text, "input:");
  if (cut_word(text, "board")) cut_word(text, "=");
  return cut_word(text, "[") && (cut_word(text, "[") || cut_word(text, "]"));
}

Pattern read_json(Scanner& in, const FileSettings& settings) {
  for (in.skip_white_space(); in.take('#') || in.take_word("//"); in.skip_white_space()) {
    in.skip_line();
  }
  for (const std::string_view word : {"input:", "board", "="}) {
    in.take_word(word);
    in.skip_white_space();
  }
  MatrixBuilder matrix(settings.cap);
  read_array(in, "'[' to open the matrix", [&] {
    read_array(in, "'[' to open a row", [&] { matrix.add(take_cell_value(in, ",[] \t")); });
    matrix.end_row();
    in.take(']');
  });
  in.take(']');
  require_end(in);
  return matrix.finish();
}

void write_json(Printer& out, const PatternState& pattern, const Rect& box) {
  for_each_row(*pattern.cells, box, [&](std::int64_t y, std::span<const std::uint64_t> row) {
    out.put(y == box.top ? "[[" : ",[");
    put_cells_with_commas(out, row, box.width());
    out.put(']');
  });
  out.put("]\n");
}

}  // namespace tilelife::detail
