#pragma once

#include <cstdint>

#include "base/fail.hpp"

namespace tilelife::detail {

/// The groups of rows between a file's blank lines and comments. One such line may be a stray, but
/// groups that all have the same height are more likely the generations of a run.
class RowGroups {
 public:
  void add_row() noexcept { ++rows_; }

  void add_gap() noexcept {
    if (rows_ == 0) return;
    if (groups_++ == 0) height_ = rows_;
    alike_ &= rows_ == height_;
    rows_ = 0;
  }

  /// Call after the last row. Errors: bad_input.
  void require_one_board() {
    add_gap();
    if (groups_ < 2 || !alike_ || height_ < 2) return;
    fail(ErrorKind::bad_input,
         "the file seems to hold {} boards of {} rows each; keep one, or if they are one board, "
         "delete the lines between them",
         groups_, height_);
  }

 private:
  std::uint64_t rows_ = 0;
  std::uint64_t groups_ = 0;
  std::uint64_t height_ = 0;
  bool alike_ = true;
};

}  // namespace tilelife::detail
