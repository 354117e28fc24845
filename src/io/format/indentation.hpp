#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "base/fail.hpp"
#include "io/text/scanner.hpp"

namespace tilelife::detail {

/// The blanks before the rows of a drawing. If all rows have the same, they mean nothing. Otherwise
/// they could stand for dead cells, and a guess would move the row.
class Indentation {
 public:
  /// Call at each row's first cell. Errors: bad_input.
  void require_aligned(Scanner& in) {
    // A pasted drawing often starts with a stray blank, and this one has dots for its dead cells.
    if (std::exchange(first_row_, false) && in.peek() == '.') return;
    if (!column_) column_ = in.column();
    if (column_ == in.column()) return;
    fail(ErrorKind::bad_input, "the rows are not indented alike; write '.' for each dead cell");
  }

 private:
  bool first_row_ = true;
  std::optional<std::uint64_t> column_;
};

}  // namespace tilelife::detail
