#include "verify/runners/kernel_board.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/bits.hpp"
#include "cells/bitmap.hpp"
#include "cells/digest.hpp"
#include "cells/pattern_state.hpp"
#include "cells/view_access.hpp"
#include "engine/array_copies.hpp"

namespace tilelife::detail::verifier {
namespace {

constexpr std::uint8_t kUnwrittenByte = 0xA5;

/// Irregular, so that no real pattern has it.
constexpr std::uint64_t kUnwrittenWord = 0xA5C3'1E97'6B2D'F04B;

std::uint64_t bytes_in_row(std::uint64_t width, CellLayout layout) noexcept {
  return layout == CellLayout::bits ? 8 * ceil_div(width, 64) : width;
}

}  // namespace

KernelBoard::KernelBoard(Shape size, CellLayout layout, unsigned states, std::uint8_t margin_fill,
                         Guard guard)
    : size_(size),
      layout_(layout),
      has_states_(states > 2),
      margin_fill_(margin_fill),
      row_bytes_(bytes_in_row(width(), layout)) {
  const std::size_t unit = guard == Guard::none ? kCacheLine : page_size();
  const std::size_t margin = round_up(2 * row_bytes_ + 1024, unit);
  const std::size_t length = row_bytes_ * static_cast<std::size_t>(size.height);
  const std::size_t padded = round_up(length, kCacheLine);
  buffer_ = Buffer(2 * margin + padded + unit);

  // The edge of the board that is to be guarded goes on a page boundary.
  std::uint8_t* start = buffer_.data() + margin;
  const auto edge = reinterpret_cast<std::uintptr_t>(start + (guard == Guard::after ? padded : 0));
  start += round_up(edge, unit) - edge;
  bytes_ = {start, length};
  std::fill(buffer_.data(), start, margin_fill);
  std::fill(start + length, buffer_.data() + buffer_.size(), margin_fill);
  if (guard == Guard::none) return;
  fence_.emplace(std::span(guard == Guard::before ? start - margin : start + padded, margin));
}

Uint128 KernelBoard::bytes_needed(Size size, CellLayout layout) noexcept {
  return Uint128{bytes_in_row(size.width, layout)} * size.height;
}

void KernelBoard::write(const Grid& grid) {
  if (layout_ == CellLayout::bytes) {
    std::ranges::copy(grid.cells, bytes_.begin());
    return;
  }
  for (std::int64_t y = 0; y < size_.height; ++y) {
    read_view(grid.view(), {0, y}, width(), row(y), 0);
  }
}

void KernelBoard::write(const Pattern& pattern) {
  if (layout_ == CellLayout::bytes) return pattern.read({}, byte_view());
  Bitmap bitmap(size_.width, size_.height);
  bitmap.paint(*PatternAccess::state(pattern).cells, bitmap.extent());
  for (std::int64_t y = 0; y < size_.height; ++y) copy_bits(row(y), 0, bitmap.row(y), 0, width());
}

void KernelBoard::mark_unwritten() {
  if (layout_ == CellLayout::bytes) {
    std::ranges::fill(bytes_, has_states_ ? kUnwritten : kUnwrittenByte);
    return;
  }
  for (std::size_t at = 0; at < bytes_.size(); at += 8) store_element(&bytes_[at], kUnwrittenWord);
}

Grid KernelBoard::read() const {
  Grid grid(size_);
  if (layout_ == CellLayout::bytes) {
    std::ranges::transform(bytes_, grid.cells.begin(), [&](std::uint8_t cell) {
      if (has_states_) return cell;
      return cell == kUnwrittenByte ? kUnwritten : static_cast<std::uint8_t>(cell != 0);
    });
    return grid;
  }
  for (std::int64_t y = 0; y < size_.height; ++y) {
    write_view(grid.view(), {0, y}, width(), row(y), 0);
    // The few cells in a row's last word may match by chance, so only whole words count.
    for (std::int64_t x = 0; x + 64 <= size_.width; x += 64) {
      if (load_element<std::uint64_t>(row(y) + x / 8) != kUnwrittenWord) continue;
      std::fill_n(&grid.at(x, y), 64, kUnwritten);
    }
  }
  return grid;
}

std::uint64_t KernelBoard::digest() const {
  if (layout_ == CellLayout::bytes) {
    const unsigned states = has_states_ ? Rule::kMaxStates : 2;  // A wrong kernel may give any.
    return digest_of(*copy_of_array(kernels_for({}), byte_view(), states), kPlane);
  }
  Bitmap bitmap(size_.width, size_.height);
  for (std::int64_t y = 0; y < size_.height; ++y) copy_bits(bitmap.row(y), 0, row(y), 0, width());
  return digest_of(bitmap, bitmap.extent());
}

const std::uint8_t* KernelBoard::damage() const noexcept {
  const std::array<std::span<std::uint8_t>, 2> margins{
      {{buffer_.data(), bytes_.data()},
       {bytes_.data() + bytes_.size(), buffer_.data() + buffer_.size()}}};
  for (const std::span<std::uint8_t> margin : margins) {
    const auto changed =
        std::ranges::find_if(margin, [&](std::uint8_t byte) { return byte != margin_fill_; });
    if (changed != margin.end()) return &*changed;
  }
  return nullptr;
}

}  // namespace tilelife::detail::verifier
