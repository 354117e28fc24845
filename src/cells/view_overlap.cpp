// A valid view is a sorted sequence of lines that do not meet, and each line is such a sequence of
// elements. Two views are compared as sorted lists are merged: by line, and then by element.

#include "cells/view_overlap.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "base/integers.hpp"
#include "cells/view_access.hpp"

namespace tilelife::detail {
namespace {

/// `count` runs of `length` bytes that start `stride` apart, where stride >= length.
struct ByteRuns {
  std::int64_t count;
  std::int64_t stride;
  std::int64_t length;

  [[nodiscard]] std::int64_t span() const noexcept { return (count - 1) * stride + length; }
};

struct SortedView {
  explicit SortedView(ConstCellView view) noexcept {
    if (is_column_major(view)) view = transposed(view);
    const auto width = static_cast<std::int64_t>(view.width());
    const auto height = static_cast<std::int64_t>(view.height());
    const std::int64_t size = cell_size(view.type());
    elements = {width, width > 1 ? std::abs(view.x_stride()) : size, size};
    lines = {height, height > 1 ? std::abs(view.y_stride()) : elements.span(), elements.span()};
    const Point lowest{view.x_stride() < 0 ? width - 1 : 0, view.y_stride() < 0 ? height - 1 : 0};
    start = reinterpret_cast<std::uintptr_t>(address_of(view, lowest));
  }

  Int128 start;
  ByteRuns lines;
  ByteRuns elements;
};

/// Whether `meet(distance)` holds for some run of `a` and some run of `b` that have bytes in
/// common. Distances, like `offset`, go from the start of the former to that of the latter.
template <class Meet>
bool any_runs_meet(const ByteRuns& a, const ByteRuns& b, std::int64_t offset,
                   const Meet& meet) noexcept {
  // Skip the runs that end before the other sequence starts.
  std::int64_t i = offset >= a.length ? (offset - a.length) / a.stride + 1 : 0;
  std::int64_t j = -offset >= b.length ? (-offset - b.length) / b.stride + 1 : 0;
  // With equal strides, the distances repeat once both sequences have moved on.
  const std::int64_t a_end = a.stride == b.stride ? std::min(a.count, i + 2) : a.count;
  while (i < a_end && j < b.count) {
    const std::int64_t distance = offset - i * a.stride + j * b.stride;
    if (distance < a.length && -distance < b.length && meet(distance)) return true;
    ++(a.length - b.length <= distance ? i : j);
  }
  return false;
}

}  // namespace

bool views_overlap(ConstCellView a, ConstCellView b) noexcept {
  const SortedView first(elements_of(a));
  const SortedView second(elements_of(b));
  const Int128 offset = second.start - first.start;
  if (offset >= first.lines.span() || -offset >= second.lines.span()) return false;
  return any_runs_meet(first.lines, second.lines, static_cast<std::int64_t>(offset),
                       [&](std::int64_t distance) {
                         return any_runs_meet(first.elements, second.elements, distance,
                                              [](std::int64_t /*distance*/) { return true; });
                       });
}

}  // namespace tilelife::detail
