#include "cells/bitmap.hpp"

#include <algorithm>
#include <limits>

#include "base/bits.hpp"

namespace tilelife::detail {
namespace {

std::size_t pitch_for(std::int64_t width) noexcept {
  const std::size_t bytes = ceil_div(static_cast<std::size_t>(width), 64) * 8;
  if (bytes < 8 * kCacheLine) return bytes;
  // At a large power of two, a column of rows would compete for a few cache sets.
  const std::size_t aligned = round_up(bytes, kCacheLine);
  return aligned % 2048 == 0 ? aligned + kCacheLine : aligned;
}

}  // namespace

Bitmap::Bitmap(std::int64_t width, std::int64_t height)
    : width_(width),
      height_(height),
      pitch_(pitch_for(width)),
      buffer_(static_cast<std::size_t>(std::min<Uint128>(
          bytes_needed(width, height), std::numeric_limits<std::size_t>::max()))) {}

Uint128 Bitmap::bytes_needed(std::int64_t width, std::int64_t height) noexcept {
  return Uint128{pitch_for(width)} * static_cast<std::uint64_t>(height);
}

void Bitmap::paint(const CellSet& source, const Rect& window, Point origin) {
  source.visit(window, [&](const RowSpan& span) {
    const std::int64_t left = std::max(span.x, window.left);
    const std::int64_t right = std::min(span.end_x(), window.right);
    if (left >= right) return;
    copy_bits(row(span.y - origin.y), static_cast<std::size_t>(left - origin.x),
              bytes_of(span.words.data()), static_cast<std::size_t>(left - span.x),
              static_cast<std::size_t>(right - left));
  });
}

void Bitmap::visit(const Rect& window, SpanVisitor visitor) const {
  const Rect part = window.intersection(extent());
  if (part.empty()) return;
  const std::int64_t first_word = part.left / 64;
  const auto words = static_cast<std::size_t>(ceil_div(part.right, 64) - first_word);
  for (std::int64_t y = part.top; y < part.bottom; ++y) {
    const auto* const start = reinterpret_cast<const std::uint64_t*>(row(y)) + first_word;
    visitor({first_word * 64, y, {start, words}});
  }
}

}  // namespace tilelife::detail
