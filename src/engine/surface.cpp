#include "engine/surface.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/bits.hpp"
#include "cells/view_access.hpp"
#include "engine/state_arrays.hpp"
#include "kernel/folded/folded_kernels.hpp"

namespace tilelife::detail {
namespace {

/// For an array of bits that lie as the library's own do.
std::optional<BitRows> rows_of_bits(CellView cells, std::int64_t x) noexcept {
  if (cells.type() != CellType::bit_little || cells.y_stride() < 0) return std::nullopt;
  return BitRows{static_cast<std::uint8_t*>(cells.data()),
                 static_cast<std::size_t>(cells.y_stride()), static_cast<std::size_t>(x)};
}

/// `next_row` is the distance to the row after each in the whole array.
ElementRows element_rows(CellView cells, std::int64_t x, std::size_t count, BitRows bits,
                         std::ptrdiff_t next_row) noexcept {
  constexpr std::ptrdiff_t kPage = 4096;
  constexpr std::ptrdiff_t kTwoLines = 128;
  const bool skips_rows = cells.y_stride() != next_row && next_row > 0 && cells.height() > 1;
  return {.elements = address_of(cells, {x, 0}),
          .stride = cells.y_stride(),
          .words = reinterpret_cast<std::uint64_t*>(bits.data) + bits.bit / 64,
          .pitch = bits.pitch / 8,
          .count = count,
          .rows = cells.height(),
          .ahead = skips_rows && next_row < kPage ? std::max(next_row, kTwoLines) : kPage};
}

/// Calls `convert(columns, bits)` for each square of an array whose columns are adjacent elements:
/// up to 64 columns, each as long as a vector has bits. `bits` is its place among the rows.
template <class Convert>
void for_each_square(const Kernels& kernels, CellView cells, std::int64_t left, std::size_t count,
                     BitRows rows, const Convert& convert) noexcept {
  alignas(64) std::array<std::uint64_t, 64 * kMostLanes> words{};
  for (std::size_t x = 0; x < count; x += 64) {
    for (std::size_t y = 0; y < cells.height(); y += 64 * kernels.lanes) {
      const Point corner{left + static_cast<std::int64_t>(x), static_cast<std::int64_t>(y)};
      convert(ElementRows{address_of(cells, corner), cells.x_stride(), words.data(), kernels.lanes,
                          std::min(64 * kernels.lanes, cells.height() - y),
                          std::min<std::size_t>(64, count - x)},
              BitRows{rows.data + y * rows.pitch + (rows.bit + x) / 8, rows.pitch});
    }
  }
}

CellView view_of(const ElementRows& rows, CellType type) noexcept {
  return {rows.elements, type, rows.count, rows.rows, cell_size(type), rows.stride};
}

void pack_rows(const Kernels& kernels, const ElementRows& rows, CellType type,
               std::optional<std::size_t> plane) noexcept {
  if (!plane) return kernels.pack[static_cast<std::size_t>(type)](rows);
  read_plane(kernels, view_of(rows, type), 0, rows.count, *plane,
             {bytes_of(rows.words), 8 * rows.pitch});
}

void unpack_rows(const Kernels& kernels, const ElementRows& rows, CellType type,
                 std::size_t plane) noexcept {
  if (plane == 0) return kernels.unpack[static_cast<std::size_t>(type)](rows);
  add_plane(kernels, view_of(rows, type), 0, rows.count, plane,
            {bytes_of(rows.words), 8 * rows.pitch});
}

void pack_columns(const Kernels& kernels, CellView cells, std::int64_t left, std::size_t count,
                  std::optional<std::size_t> plane, BitRows rows) noexcept {
  for_each_square(kernels, cells, left, count, rows, [&](const ElementRows& square, BitRows bits) {
    pack_rows(kernels, square, cells.type(), plane);
    kernels.folded->transpose(square.words);
    const std::uint64_t columns = low_bits(square.rows);
    for (std::size_t y = 0, lanes = kernels.lanes, end = square.count; y < end; ++y) {
      store_element(bits.data + y * bits.pitch, square.words[y % 64 * lanes + y / 64] & columns);
    }
  });
}

void unpack_columns(const Kernels& kernels, CellView cells, std::int64_t left, std::size_t count,
                    std::size_t plane, BitRows rows) noexcept {
  for_each_square(kernels, cells, left, count, rows, [&](const ElementRows& square, BitRows bits) {
    for (std::size_t y = 0, lanes = kernels.lanes, end = square.count; y < end; ++y) {
      square.words[y % 64 * lanes + y / 64] =
          load_element<std::uint64_t>(bits.data + y * bits.pitch);
    }
    kernels.folded->transpose(square.words);
    unpack_rows(kernels, square, cells.type(), plane);
  });
}

}  // namespace

void copy_rows(const Kernels& kernels, BitRows to, BitRows from, const Rect& size) noexcept {
  const auto rows = static_cast<std::size_t>(size.height());
  const auto count = static_cast<std::size_t>(size.width());
  if ((to.bit | from.bit) % 8 != 0) {
    for (std::size_t y = 0; y < rows; ++y) {
      copy_bits(to.data + y * to.pitch, to.bit, from.data + y * from.pitch, from.bit, count);
    }
    return;
  }
  kernels.copy_byte_rows(to.data + to.bit / 8, to.pitch, from.data + from.bit / 8, from.pitch,
                         count / 8, rows);
  const auto last_bits = static_cast<std::uint8_t>(low_bits(count % 8));
  for (std::size_t y = 0; y < rows && last_bits != 0; ++y) {
    std::uint8_t& last = to.data[y * to.pitch + (to.bit + count) / 8];
    last ^= (last ^ from.data[y * from.pitch + (from.bit + count) / 8]) & last_bits;
  }
}

BitRows BitSurface::rows_of(const Lines& lines) const noexcept {
  BitRows rows = rows_.within(area_, {lines.left, lines.top});
  rows.data += lines.plane.value_or(0) * plane_bytes_;
  rows.pitch *= static_cast<std::size_t>(lines.step);
  return rows;
}

void BitSurface::read(const Lines& lines, BitRows to) const noexcept {
  copy_rows(kernels_, to, rows_of(lines), lines.size());
}

void BitSurface::write(const Lines& lines, BitRows from) noexcept {
  copy_rows(kernels_, rows_of(lines), from, lines.size());
}

ArraySurface::ArraySurface(ConstCellView view, const Kernels& kernels) noexcept
    : ArraySurface(view, cells_of(view), cells_of(view), kernels) {}

ArraySurface::ArraySurface(std::vector<std::vector<int>>& rows, const Kernels& kernels) noexcept
    : view_(rows[0].data(), rows[0].size(), 1),
      nested_rows_(&rows),
      window_{0, 0, std::ssize(rows[0]), std::ssize(rows)},
      kernels_(kernels) {}

ArraySurface::ArraySurface(ConstCellView view, const Rect& window, const Rect& writable,
                           const Kernels& kernels) noexcept
    : view_(const_cast<void*>(view.data()), view.type(), view.width(), view.height(),
            view.x_stride(), view.y_stride()),
      window_(window),
      writable_(writable.moved(-window.left, -window.top)),
      kernels_(kernels) {}

ArraySurface::ArraySurface(ConstCellView view, Point origin, const Kernels& kernels) noexcept
    : ArraySurface(view, cells_of(view).moved(-origin.x, -origin.y), cells_of(view), kernels) {}

ArraySurface::ArraySurface(const ConstBatchView& boards, std::size_t first, const Rect& stack,
                           const Kernels& kernels) noexcept
    : ArraySurface(boards.first, kernels) {
  stack_stride_ = boards.stride;
  window_.top = static_cast<std::int64_t>(first * view_.height()) - stack.top;
  writable_ = stack;
}

CellView ArraySurface::row(std::int64_t y) const noexcept {
  y += window_.top;
  const auto height = static_cast<std::int64_t>(view_.height());
  void* const first = nested_rows_ != nullptr ? static_cast<void*>((*nested_rows_)[y].data())
                      : stack_stride_
                          ? address_of(view_, {0, y % height}) + y / height * *stack_stride_
                          : address_of(view_, {0, y});
  return {first, view_.type(), view_.width(), 1, view_.x_stride(), 0};
}

template <class Convert>
void ArraySurface::for_each_view(const Lines& lines, BitRows bits,
                                 const Convert& convert) const noexcept {
  const std::int64_t x = window_.left + lines.left;
  if (nested_rows_ != nullptr) {
    for (std::int64_t i = 0; i < lines.count; ++i, bits.data += bits.pitch) {
      convert(row(lines.top + i * lines.step), x, bits);
    }
    return;
  }
  const bool is_across_stack = stack_stride_ && std::cmp_equal(lines.step, view_.height());
  const std::ptrdiff_t stride = lines.count == 1  ? 0
                                : is_across_stack ? *stack_stride_
                                                  : lines.step * view_.y_stride();
  convert(CellView(row(lines.top).data(), view_.type(), view_.width(),
                   static_cast<std::size_t>(lines.count), view_.x_stride(), stride),
          x, bits);
}

void ArraySurface::read(const Lines& lines, BitRows to) const noexcept {
  const auto count = static_cast<std::size_t>((lines.right - lines.left) * lines.joined);
  for_each_view(lines, to, [&](CellView cells, std::int64_t x, BitRows bits) {
    if (has_adjacent_columns(cells))
      return pack_columns(kernels_, cells, x, count, lines.plane, bits);
    if (lines.plane && (*lines.plane != 0 || !holds_bits(cells))) {
      return read_plane(kernels_, cells, x, count, *lines.plane, bits);
    }
    if (has_adjacent_elements(cells)) {
      return kernels_.pack[static_cast<std::size_t>(cells.type())](
          element_rows(cells, x, count, bits, view_.y_stride()));
    }
    if (const std::optional<BitRows> own = rows_of_bits(cells, x)) {
      return copy_rows(kernels_, bits, *own,
                       {0, 0, lines.right - lines.left, cells_of(cells).bottom});
    }
    for (std::int64_t y = 0; std::cmp_less(y, cells.height()); ++y, bits.data += bits.pitch) {
      read_view(cells, {x, y}, count, bits.data, 0);
    }
  });
}

bool ArraySurface::wants_adjacent_rows() const noexcept {
  return !stack_stride_ && has_adjacent_columns(view_);
}

bool ArraySurface::joins_rows(const Rect& area) const noexcept {
  return nested_rows_ == nullptr && has_adjacent_elements(view_) &&
         view_.y_stride() == area.width() * view_.x_stride() && writable_.contains(area);
}

void ArraySurface::write(const Lines& lines, BitRows from) noexcept {
  const auto lines_above = [&](std::int64_t y) {
    if (y <= lines.top) return std::int64_t{0};
    if (y > lines.top + (lines.count - 1) * lines.step) return lines.count;
    return ceil_div(y - lines.top, lines.step);
  };
  const Rect whole{lines.left, 0, lines.right, lines.count};
  const Rect part = whole.intersection(
      {writable_.left, lines_above(writable_.top), writable_.right, lines_above(writable_.bottom)});
  if (part.empty()) return;
  const auto count = static_cast<std::size_t>(part.width() * lines.joined);
  const Lines kept(part.left, part.right, lines.top + part.top * lines.step, part.height(),
                   lines.step);
  for_each_view(kept, from.within(whole, part), [&](CellView cells, std::int64_t x, BitRows bits) {
    // The kernels start at a whole word.
    if (has_adjacent_columns(cells) && bits.bit % 64 == 0) {
      return unpack_columns(kernels_, cells, x, count, lines.plane.value_or(0), bits);
    }
    if (lines.plane > 0U) return add_plane(kernels_, cells, x, count, *lines.plane, bits);
    // Where other threads may write the rest of a byte, write_view must do it.
    const std::optional<BitRows> own = rows_of_bits(cells, x);
    if (own && count == cells.width()) {
      return copy_rows(kernels_, *own, bits, {0, 0, part.width(), cells_of(cells).bottom});
    }
    const std::size_t head = has_adjacent_elements(cells) ? std::min(count, -bits.bit % 64) : count;
    for (std::int64_t y = 0; head != 0 && std::cmp_less(y, cells.height()); ++y) {
      write_view(cells, {x, y}, head, bits.data + y * bits.pitch, bits.bit);
    }
    if (head == count) return;
    bits.bit += head;
    kernels_.unpack[static_cast<std::size_t>(cells.type())](element_rows(
        cells, x + static_cast<std::int64_t>(head), count - head, bits, view_.y_stride()));
  });
}

}  // namespace tilelife::detail
