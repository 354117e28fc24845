// Plaintext (.cells): `!` comments, and rows of `.` and `O` that may be short or empty.

#include "io/cell_walks.hpp"
#include "io/format/drawing.hpp"
#include "io/formats.hpp"

namespace tilelife::detail {

Pattern read_plaintext(Scanner& in, const FileSettings& settings) {
  return read_drawing(in, settings, std::nullopt);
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
