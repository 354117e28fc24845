#include "engine/byte_array_board.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

#include "core/bits.hpp"
#include "core/view_access.hpp"
#include "engine/copy_cells.hpp"
#include "engine/surface.hpp"

namespace tilelife::detail {

ByteArrayBoard::ByteArrayBoard(Context& context, const Rect& board, const CellSet& source,
                               bool two_copies)
    : context_(context), board_(board) {
  const Uint128 bytes = Uint128(board.right) * board.bottom;
  context.cap.require(bytes * (two_copies ? 2 : 1) + source.bytes_held(),
                      fmt::format("a {}x{} board at one byte a cell", board.right, board.bottom));
  front_ = Buffer(static_cast<std::size_t>(bytes));
  if (two_copies) back_ = Buffer(static_cast<std::size_t>(bytes));
}

CellView ByteArrayBoard::view_of(const Buffer& buffer) const noexcept {
  return {buffer.data(), static_cast<std::size_t>(board_.right),
          static_cast<std::size_t>(board_.bottom)};
}

void ByteArrayBoard::paint(const CellSet& cells, const Rect& area) {
  ArraySurface surface(front(), context_.kernels);
  cells.visit(area, [&](const RowSpan& span) {
    const Rect whole{span.x, span.y, span.end_x(), span.y + 1};
    const Rect part = whole.intersection(area);
    const BitRows bits{const_cast<std::uint8_t*>(bytes_of(span.words.data())), 0};
    if (!part.empty()) surface.write(part, bits.within(whole, part));
  });
}

void ByteArrayBoard::visit(const Rect& window, SpanVisitor visitor) const {
  const Rect part = window.intersection(board_);
  if (part.empty()) return;
  const ArraySurface surface(front(), context_.kernels);
  std::array<std::uint64_t, 256> words;
  constexpr std::int64_t kChunk = 64 * words.size();
  for (std::int64_t y = part.top; y < part.bottom; ++y) {
    for (std::int64_t x = part.left / 64 * 64; x < part.right; x += kChunk) {
      const Rect chunk{x, y, std::min(x + kChunk, part.right), y + 1};
      const auto count = static_cast<std::size_t>(ceil_div(chunk.width(), 64));
      words[count - 1] = 0;
      surface.read(chunk, {bytes_of(words.data()), 0});
      visitor({x, y, {words.data(), count}});
    }
  }
}

std::shared_ptr<const CellSet> ByteArrayBoard::snapshot() const {
  return copy_to_bitmap(context_, *this, front_.size() + back_.size());
}

void ByteArrayBoard::set_cells(Point first, std::uint64_t mask, std::uint64_t bits) {
  for (; mask != 0; mask &= mask - 1) {
    const int i = std::countr_zero(mask);
    *address_of(front(), {first.x + i, first.y}) = bits >> i & 1;
  }
}

}  // namespace tilelife::detail
