#include "engine/packed/surface.hpp"

#include <algorithm>

#include "base/bits.hpp"
#include "cells/view_access.hpp"
#include "platform/buffer.hpp"
#include "platform/hardware.hpp"

namespace tilelife::detail {
namespace {

void prefetch_bytes(const std::uint8_t* begin, std::size_t count) noexcept {
  constexpr int kToLevel2 = 2;
  for (std::size_t i = 0; i < count; i += kCacheLine) __builtin_prefetch(begin + i, 0, kToLevel2);
  __builtin_prefetch(begin + count - 1, 0, kToLevel2);
}

/// The cells [begin, end) of a row, which the vector kernels can convert.
struct WholeWords {
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// They start on a whole byte of bits, given that the first of `count` cells goes to `bit`.
WholeWords convertible_words(CellView row, std::size_t count, std::size_t bit) noexcept {
  const std::ptrdiff_t size = cell_size(row.type());
  const bool aligned = (reinterpret_cast<std::uintptr_t>(row.data()) & (size - 1)) == 0;
  const std::size_t begin = -bit % 8;
  if (holds_bits(row) || row.x_stride() != size || !aligned || count < begin + 64) return {};
  return {begin, begin + (count - begin) / 64 * 64};
}

}  // namespace

void copy_rows(const Kernels& kernels, BitRows to, BitRows from, const Rect& size) noexcept {
  const auto rows = static_cast<std::size_t>(size.height());
  auto count = static_cast<std::size_t>(size.width());
  if ((to.bit | from.bit) % 8 == 0) {
    kernels.copy_byte_rows(to.data + to.bit / 8, to.pitch, from.data + from.bit / 8, from.pitch,
                           count / 8, rows);
    to.bit += count - count % 8;
    from.bit += count - count % 8;
    count %= 8;
  }
  for (std::size_t y = 0; y < rows && count != 0; ++y) {
    copy_bits(to.data + y * to.pitch, to.bit, from.data + y * from.pitch, from.bit, count);
  }
}

void BitmapSurface::read(const Rect& area, BitRows to) const noexcept {
  copy_rows(kernels_, to, rows_.within(extent_, area), area);
}

void BitmapSurface::write(const Rect& area, BitRows from) noexcept {
  copy_rows(kernels_, rows_.within(extent_, area), from, area);
}

void BitmapSurface::prefetch(const Rect& area) const noexcept {
  BitRows rows = rows_.within(extent_, area);
  for (std::int64_t y = area.top; y < area.bottom; ++y, rows.data += rows.pitch) {
    prefetch_bytes(rows.data + rows.bit / 8, ceil_div(static_cast<std::size_t>(area.width()), 8));
  }
}

void BitmapSurface::move_to_node(const Rect& rows, unsigned node) const noexcept {
  // A huge page goes to the node that has its first byte. A large bitmap starts on one.
  const auto offset_of = [&](std::int64_t y) {
    return round_up(static_cast<std::size_t>(y) * rows_.pitch, kHugePage);
  };
  const std::size_t bytes = offset_of(rows.bottom) - offset_of(rows.top);
  if (bytes == 0 || offset_of(extent_.bottom) == kHugePage) return;
  Hardware::here().move_to_node(rows_.data + offset_of(rows.top), bytes, node);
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

CellView ArraySurface::row(std::int64_t y) const noexcept {
  void* const first = nested_rows_ != nullptr ? static_cast<void*>((*nested_rows_)[y].data())
                                              : address_of(view_, {0, window_.top + y});
  return {first, view_.type(), view_.width(), 1, view_.x_stride(), 0};
}

void ArraySurface::read(const Rect& area, BitRows to) const noexcept {
  const auto count = static_cast<std::size_t>(area.width());
  const auto at = [&](std::size_t x) {
    return Point{window_.left + area.left + std::int64_t(x), 0};
  };
  for (std::int64_t y = area.top; y < area.bottom; ++y, to.data += to.pitch) {
    const CellView cells = row(y);
    const auto [begin, end] = convertible_words(cells, count, to.bit);
    if (begin != 0) read_view(cells, at(0), begin, to.data, to.bit);
    if (begin != end) {
      kernels_.pack[static_cast<std::size_t>(view_.type())](
          address_of(cells, at(begin)), to.data + (to.bit + begin) / 8, (end - begin) / 64);
    }
    if (end != count) read_view(cells, at(end), count - end, to.data, to.bit + end);
  }
}

void ArraySurface::write(const Rect& area, BitRows from) noexcept {
  const Rect part = area.intersection(writable_);
  if (part.empty()) return;
  from = from.within(area, part);
  const auto count = static_cast<std::size_t>(part.width());
  const auto at = [&](std::size_t x) {
    return Point{window_.left + part.left + std::int64_t(x), 0};
  };
  for (std::int64_t y = part.top; y < part.bottom; ++y, from.data += from.pitch) {
    const CellView cells = row(y);
    const auto [begin, end] = convertible_words(cells, count, from.bit);
    if (begin != 0) write_view(cells, at(0), begin, from.data, from.bit);
    if (begin != end) {
      kernels_.unpack[static_cast<std::size_t>(view_.type())](
          from.data + (from.bit + begin) / 8, address_of(cells, at(begin)), (end - begin) / 64);
    }
    if (end != count) write_view(cells, at(end), count - end, from.data, from.bit + end);
  }
}

void ArraySurface::prefetch(const Rect& area) const noexcept {
  if (view_.x_stride() != cell_size(view_.type())) return;
  const int shift = holds_bits(view_) ? 3 : 0;
  const std::int64_t first = (window_.left + area.left) >> shift;
  // The start of a row is enough to set the hardware going, and all of it would stall the core.
  const auto bytes =
      std::clamp<std::size_t>((area.width() * view_.x_stride()) >> shift, 1, 8 * kCacheLine);
  for (std::int64_t y = area.top; y < area.bottom; ++y) {
    prefetch_bytes(address_of(row(y), {first, 0}), bytes);
  }
}

void TorusSource::read(const Rect& area, BitRows to) const noexcept {
  for (std::int64_t y = area.top; y < area.bottom;) {
    const std::int64_t top = floor_mod(y, board_.bottom);
    const std::int64_t height = std::min(area.bottom - y, board_.bottom - top);
    for (std::int64_t x = area.left; x < area.right;) {
      const std::int64_t left = floor_mod(x, board_.right);
      const std::int64_t width = std::min(area.right - x, board_.right - left);
      surface_.read({left, top, left + width, top + height},
                    to.within(area, {x, y, x + width, y + height}));
      x += width;
    }
    y += height;
  }
}

}  // namespace tilelife::detail
