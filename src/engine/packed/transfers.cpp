#include "engine/packed/transfers.hpp"

#include <algorithm>
#include <array>

#include "cells/view_access.hpp"
#include "engine/packed/surface.hpp"

namespace tilelife::detail {
namespace {

/// The cells that are copied at once. Their bytes in the strided layout stay in the level 1 cache
/// while each band takes its turn.
constexpr std::int64_t kPieceCells = 16384;

/// The words of a piece in reading order.
struct Piece {
  explicit Piece(const Rect& area) noexcept
      : pitch(static_cast<std::size_t>(ceil_div(area.width(), 64))) {}

  BitRows rows() noexcept { return {bytes_of(words.data()), 8 * pitch}; }

  std::size_t pitch;
  std::array<std::uint64_t, kPieceCells / 64> words;
};

/// Calls `copy(top, bottom)` for runs of the rows [0, rows), which stand for this many bytes in
/// all.
void share_rows(const Context& context, std::int64_t rows, Uint128 bytes,
                FunctionRef<void(std::int64_t top, std::int64_t bottom)> copy) {
  constexpr unsigned kLeastBytesInTask = 1 << 18;
  if (bytes < Uint128{2} * kLeastBytesInTask) return copy(0, rows);
  const auto tasks = static_cast<std::int64_t>(
      std::min<Uint128>({bytes / kLeastBytesInTask, context.executor.threads(), Uint128(rows)}));
  context.executor.run(tasks, [&](std::size_t task, unsigned /*slot*/) {
    const auto index = static_cast<std::int64_t>(task);
    copy(rows * index / tasks, rows * (index + 1) / tasks);
  });
}

/// Cuts `area` into pieces such that those of different threads share no stored row.
void for_each_strided_piece(const Context& context, const StridedLayout& layout, const Rect& area,
                            Uint128 bytes, FunctionRef<void(const Rect&)> copy) {
  const std::int64_t width = std::min(round_up(area.width(), 64), kPieceCells);
  const std::int64_t height = kPieceCells / width;
  // No two rows of a low area share a stored row, so it can be taken as a single band.
  const bool is_low = area.height() < static_cast<std::int64_t>(layout.rows);
  const auto top_of = [&](std::size_t band) {
    if (is_low) return band == 0 ? area.top : area.bottom;
    return static_cast<std::int64_t>(layout.top_of(band));
  };
  share_rows(context, top_of(1) - top_of(0), bytes, [&](std::int64_t top, std::int64_t bottom) {
    for (std::int64_t y = top; y < bottom; y += height) {
      for (std::int64_t x = area.left; x < area.right; x += width) {
        for (std::size_t band = 0; band < (is_low ? 1 : StridedLayout::kBands); ++band) {
          const std::int64_t end = top_of(band) + std::min(y + height, bottom);
          const Rect piece =
              area.intersection({x, top_of(band) + y, x + width, std::min(end, top_of(band + 1))});
          if (!piece.empty()) copy(piece);
        }
      }
    }
  });
}

Uint128 bytes_in(const Rect& area, ConstCellView array) noexcept {
  const Uint128 cells = Uint128(area.width()) * area.height();
  return holds_bits(array) ? cells / 8 : cells * cell_size(array.type());
}

void for_each_band_of_rows(const Context& context, const Rect& area, ConstCellView array,
                           FunctionRef<void(const Rect&)> copy) {
  share_rows(context, area.height(), bytes_in(area, array),
             [&](std::int64_t top, std::int64_t bottom) {
               copy({area.left, area.top + top, area.right, area.top + bottom});
             });
}

BitRows rows_in(const Bitmap& bitmap, const Rect& area) noexcept {
  return BitRows{const_cast<std::uint8_t*>(bitmap.row(0)), bitmap.pitch()}.within(bitmap.extent(),
                                                                                  area);
}

std::uint64_t* words_in(const Bitmap& bitmap, const Rect& piece) noexcept {
  return reinterpret_cast<std::uint64_t*>(rows_in(bitmap, piece).data) + piece.left / 64;
}

}  // namespace

void transfer(const Context& context, const Bitmap& from, const Rect& area, Point origin,
              CellView to) {
  ArraySurface array(to, context.kernels);
  for_each_band_of_rows(context, area, to, [&](const Rect& rows) {
    array.write(rows.moved(-origin.x, -origin.y), rows_in(from, rows));
  });
}

void transfer(const Context& context, ConstCellView from, const Rect& area, Point origin,
              Bitmap& to) {
  const ArraySurface array(from, context.kernels);
  for_each_band_of_rows(context, area, from, [&](const Rect& rows) {
    array.read(rows.moved(-origin.x, -origin.y), rows_in(to, rows));
  });
}

void transfer(const Context& context, const StridedBoard& from, const Rect& area, Point origin,
              CellView to) {
  ArraySurface array(to, context.kernels);
  for_each_strided_piece(context, from.layout(), area, bytes_in(area, to), [&](const Rect& part) {
    Piece piece(part);
    from.read(part, piece.words.data(), piece.pitch);
    array.write(part.moved(-origin.x, -origin.y), piece.rows());
  });
}

void transfer(const Context& context, ConstCellView from, const Rect& area, Point origin,
              StridedBoard& to) {
  const ArraySurface array(from, context.kernels);
  for_each_strided_piece(context, to.layout(), area, bytes_in(area, from), [&](const Rect& part) {
    Piece piece(part);
    array.read(part.moved(-origin.x, -origin.y), piece.rows());
    to.write(part, piece.words.data(), piece.pitch);
  });
}

void transfer(const Context& context, const Bitmap& from, StridedBoard& to) {
  for_each_strided_piece(context, to.layout(), to.extent(), to.bytes_held(), [&](const Rect& part) {
    to.write(part, words_in(from, part), from.pitch() / 8);
  });
}

void transfer(const Context& context, const StridedBoard& from, Bitmap& to) {
  for_each_strided_piece(
      context, from.layout(), to.extent(), to.bytes_held(),
      [&](const Rect& part) { from.read(part, words_in(to, part), to.pitch() / 8); });
}

}  // namespace tilelife::detail
