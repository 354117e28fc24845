#include "engine/packed/surface.hpp"

#include <algorithm>

#include "base/bits.hpp"
#include "cells/view_access.hpp"
#include "platform/buffer.hpp"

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

/// They start on a whole byte of bits, given that the row starts at `bit`.
WholeWords convertible_words(CellView row, std::size_t bit) noexcept {
  const std::ptrdiff_t size = cell_size(row.type());
  const bool aligned = (reinterpret_cast<std::uintptr_t>(row.data()) & (size - 1)) == 0;
  const std::size_t begin = -bit % 8;
  if (row.x_stride() != size || !aligned || row.width() < begin + 64) return {};
  return {begin, begin + (row.width() - begin) / 64 * 64};
}

Point in_row(std::size_t x) noexcept { return {static_cast<std::int64_t>(x), 0}; }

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

ArraySurface::ArraySurface(ConstCellView view, const Kernels& kernels) noexcept
    : view_(const_cast<void*>(view.data()), view.type(), view.width(), view.height(),
            view.x_stride(), view.y_stride()),
      kernels_(kernels) {}

ArraySurface::ArraySurface(std::vector<std::vector<int>>& rows, const Kernels& kernels) noexcept
    : view_(rows[0].data(), rows[0].size(), 1), nested_rows_(&rows), kernels_(kernels) {}

ArraySurface::ArraySurface(CellView view, const Rect& writable, const Kernels& kernels) noexcept
    : view_(view), writable_(writable), kernels_(kernels) {}

Rect ArraySurface::extent() const noexcept {
  const std::size_t height = nested_rows_ != nullptr ? nested_rows_->size() : view_.height();
  return {0, 0, static_cast<std::int64_t>(view_.width()), static_cast<std::int64_t>(height)};
}

CellView ArraySurface::row_of(const Rect& area, std::int64_t y) const noexcept {
  void* const first = nested_rows_ != nullptr
                          ? static_cast<void*>((*nested_rows_)[y].data() + area.left)
                          : address_of(view_, {area.left, y});
  return {first, view_.type(), static_cast<std::size_t>(area.width()), 1, view_.x_stride(), 0};
}

void ArraySurface::read(const Rect& area, BitRows to) const noexcept {
  const Kernels::Pack pack = kernels_.pack[static_cast<std::size_t>(view_.type())];
  for (std::int64_t y = area.top; y < area.bottom; ++y, to.data += to.pitch) {
    const CellView row = row_of(area, y);
    const auto [begin, end] = convertible_words(row, to.bit);
    if (begin != 0) read_view(row, {}, begin, to.data, to.bit);
    if (begin != end) {
      pack(address_of(row, in_row(begin)), to.data + (to.bit + begin) / 8, (end - begin) / 64);
    }
    read_view(row, in_row(end), row.width() - end, to.data, to.bit + end);
  }
}

void ArraySurface::write(const Rect& area, BitRows from) noexcept {
  const Rect part = area.intersection(writable_);
  if (part.empty()) return;
  from = from.within(area, part);
  const Kernels::Unpack unpack = kernels_.unpack[static_cast<std::size_t>(view_.type())];
  for (std::int64_t y = part.top; y < part.bottom; ++y, from.data += from.pitch) {
    const CellView row = row_of(part, y);
    const auto [begin, end] = convertible_words(row, from.bit);
    if (begin != 0) write_view(row, {}, begin, from.data, from.bit);
    if (begin != end) {
      unpack(from.data + (from.bit + begin) / 8, address_of(row, in_row(begin)),
             (end - begin) / 64);
    }
    write_view(row, in_row(end), row.width() - end, from.data, from.bit + end);
  }
}

void ArraySurface::prefetch(const Rect& area) const noexcept {
  if (view_.x_stride() != cell_size(view_.type())) return;
  // The start of a row is enough to set the hardware going, and all of it would stall the core.
  const auto bytes = std::min<std::size_t>(8 * kCacheLine, area.width() * view_.x_stride());
  for (std::int64_t y = area.top; y < area.bottom; ++y) {
    prefetch_bytes(static_cast<const std::uint8_t*>(row_of(area, y).data()), bytes);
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
