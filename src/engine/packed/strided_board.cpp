#include "engine/packed/strided_board.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <numeric>

namespace tilelife::detail {

StridedBoard::StridedBoard(const StridedLayout& layout, const Kernels& kernels,
                           const StridedBoard* twin)
    : layout_(layout),
      kernels_(kernels),
      buffer_(static_cast<std::size_t>(bytes_needed(layout))),
      cells_(buffer_.data() + StridedLayout::kMargin + layout.pitch) {
  if (twin == nullptr) return;
  const auto address = [](const std::uint8_t* cells) {
    return reinterpret_cast<std::uintptr_t>(cells);
  };
  cells_ += (address(twin->cells_) + kPage / 2 - address(cells_)) % kPage;
}

template <class Action>
void StridedBoard::for_each_row(const Rect& area, const Action& action) const noexcept {
  const auto top = static_cast<std::size_t>(area.top);
  std::size_t band = layout_.band_of(top);
  for (std::size_t y = top; y < static_cast<std::size_t>(area.bottom); ++y) {
    if (y == layout_.top_of(band + 1)) ++band;
    action(stored_row(y - layout_.top_of(band)) + area.left, static_cast<std::uint8_t>(1U << band),
           y - top);
  }
}

void StridedBoard::read(const Rect& area, std::uint64_t* words,
                        std::size_t pitch_words) const noexcept {
  const auto width = static_cast<std::size_t>(area.width());
  const std::size_t count = ceil_div(width, 64);
  for_each_row(area, [&](const std::uint8_t* bytes, std::uint8_t band, std::size_t i) {
    std::uint64_t* const row = words + i * pitch_words;
    kernels_.extract_band(bytes, band, row, count);  // The last word may reach into the margin.
    row[count - 1] &= low_bits(width - 64 * (count - 1));
  });
}

void StridedBoard::write(const Rect& area, const std::uint64_t* words,
                         std::size_t pitch_words) noexcept {
  const auto width = static_cast<std::size_t>(area.width());
  const std::size_t rest = width % 64;
  for_each_row(area, [&](std::uint8_t* bytes, std::uint8_t band, std::size_t i) {
    const std::uint64_t* const row = words + i * pitch_words;
    kernels_.insert_band(row, band, bytes, width / 64);
    if (rest == 0) return;
    if (width > 64) {  // The last 64 cells, which overlap the word before.
      const std::uint64_t last = row[width / 64] << (64 - rest) | row[width / 64 - 1] >> rest;
      return kernels_.insert_band(&last, band, bytes + width - 64, 1);
    }
    for (std::size_t x = 0; x < width; ++x) {
      bytes[x] = static_cast<std::uint8_t>((bytes[x] & ~band) | (row[0] >> x & 1) * band);
    }
  });
}

void StridedBoard::fill_ghosts(bool wrap) noexcept {
  kernels_.fill_strided_ghosts(layout_, stored_row(0), wrap);
  ghosts_wrap_ = wrap;
}

Rect StridedBoard::bounds() const noexcept {
  Rect bounds;
  for (std::size_t index = 0; index < layout_.rows; ++index) {
    const std::uint64_t mask =
        index + 1 < layout_.rows ? ~std::uint64_t{0} : layout_.last_row_mask();
    const auto* const row = reinterpret_cast<const std::uint64_t*>(stored_row(index));
    const std::uint64_t* last = row + ceil_div(layout_.width, 8);
    std::uint64_t bands = std::reduce(row, last, std::uint64_t{0}, std::bit_or()) & mask;
    if (bands == 0) continue;
    for (const int shift : {32, 16, 8}) bands = (bands | bands >> shift) & low_bits(shift);
    const std::uint64_t* first = row;
    while ((*first & mask) == 0) ++first;
    while ((*--last & mask) == 0) continue;
    const auto y_of = [&](std::size_t band) {
      return static_cast<std::int64_t>(layout_.top_of(band) + index);
    };
    bounds = bounds.hull({8 * (first - row) + std::countr_zero(*first & mask) / 8,
                          y_of(std::countr_zero(bands)),
                          8 * (last - row + 1) - std::countl_zero(*last & mask) / 8,
                          y_of(std::bit_width(bands) - 1) + 1});
  }
  return bounds;
}

void StridedBoard::visit(const Rect& window, SpanVisitor visitor) const {
  const Rect part = window.intersection(extent());
  if (part.empty()) return;
  std::array<std::uint64_t, 256> words;
  constexpr std::int64_t kLongestSpan = 64 * words.size();
  for (std::int64_t y = part.top; y < part.bottom; ++y) {
    for (std::int64_t x = part.left / 64 * 64; x < part.right; x += kLongestSpan) {
      const Rect span = extent().intersection(
          {x, y, std::min(x + kLongestSpan, round_up(part.right, 64)), y + 1});
      read(span, words.data(), 0);
      visitor({x, y, {words.data(), static_cast<std::size_t>(ceil_div(span.width(), 64))}});
    }
  }
}

}  // namespace tilelife::detail
