#include <algorithm>
#include <array>
#include <optional>

#include "base/fail.hpp"
#include "cells/bitmap.hpp"
#include "engine/bands.hpp"
#include "engine/measures/counts.hpp"
#include "engine/measures/number_rows.hpp"
#include "engine/surface.hpp"
#include "engine/tile_grid.hpp"

namespace tilelife::detail {
namespace {

/// Some cells and those that they see around them. The first cell is the bitmap's (64, 1).
class FramedBits {
 public:
  FramedBits(const Topology& topology, const Backend& cells, const Rect& area)
      : topology_(topology),
        cells_(cells),
        area_(area),
        bits_(64 + area.width() + 1, area.height() + 2) {
    read({area.left, area.top}, area);
    for (const std::int64_t y : {area.top - 1, area.bottom})
      read_side({area.left, y, area.right, y + 1});
    for (const std::int64_t x : {area.left - 1, area.right}) {
      read_side({x, area.top, x + 1, area.bottom});
      for (const std::int64_t y : {area.top - 1, area.bottom}) read_side({x, y, x + 1, y + 1});
    }
  }

  /// From 64 cells before the area's column x, in the row above its row y.
  [[nodiscard]] BitRows around(std::int64_t x, std::int64_t y) noexcept {
    return {bits_.row(y) + x / 8, bits_.pitch()};
  }

 private:
  [[nodiscard]] std::size_t bit_of(std::int64_t x) const noexcept {
    return static_cast<std::size_t>(x - area_.left + 64);
  }
  [[nodiscard]] std::uint8_t* row_of(std::int64_t y) noexcept {
    return bits_.row(y - area_.top + 1);
  }

  /// `place` has the area's columns.
  void read(Point from, const Rect& place) {
    cells_.read(from, CellView(row_of(place.top) + 8, CellType::bit_little, place.box().width,
                               place.box().height, 1, static_cast<std::ptrdiff_t>(bits_.pitch())));
  }

  void read_side(const Rect& side) {
    if (!kPlane.contains(side)) return;
    const std::optional<Point> first = cell_seen_at(topology_, {side.left, side.top});
    if (!first) return;
    // Only across a twisted edge do the cells that are seen lie otherwise than the side does.
    const bool is_straight = !is_twisted(topology_) || cells_of(topology_).contains(side);
    if (is_straight && side.left == area_.left) {
      if (!area_.contains(*first)) return read(*first, side);
      return copy_bits(row_of(side.top), 64, row_of(first->y), 64, side.box().width);
    }
    for (std::int64_t y = side.top; y < side.bottom; ++y) {
      for (std::int64_t x = side.left; x < side.right; ++x) {
        const Point seen = is_straight ? Point{first->x, first->y + y - side.top}
                                       : cell_seen_at(topology_, {x, y}).value_or(Point{});
        const bool alive =
            area_.contains(seen) ? test_bit(row_of(seen.y), bit_of(seen.x)) : cells_.get(seen);
        row_of(y)[bit_of(x) / 8] |= static_cast<std::uint8_t>(int{alive} << bit_of(x) % 8);
      }
    }
  }

  const Topology& topology_;
  const Backend& cells_;
  Rect area_;
  Bitmap bits_;
};

/// Counts a band of the framed cells, in pieces whose bytes stay in the level 1 cache.
void count_band(const Kernels& kernels, FramedBits& bits, const Rect& tile, Band rows,
                CellView out) {
  constexpr std::int64_t kMostColumns = 1024;
  constexpr std::int64_t kBytes = 16 << 10;
  alignas(kCacheLine) std::array<std::uint8_t, kBytes> cells;
  alignas(kCacheLine) std::array<std::uint8_t, kBytes> sums;
  const std::int64_t pitch = round_up(std::min(tile.width(), kMostColumns), 64) + 128;
  const std::int64_t most_rows = kBytes / pitch - 2;
  for (std::int64_t y = rows.top; y < rows.bottom; y += most_rows) {
    const auto height = static_cast<std::size_t>(std::min(most_rows, rows.bottom - y));
    for (std::int64_t x = 0; x < tile.width(); x += kMostColumns) {
      const auto width = static_cast<std::size_t>(std::min(kMostColumns, tile.width() - x));
      const BitRows from = bits.around(x, y);
      kernels.unpack[static_cast<std::size_t>(CellType::int8)](
          {cells.data(), pitch, reinterpret_cast<std::uint64_t*>(from.data), from.pitch / 8,
           round_up(64 + width + 1, 64), height + 2});
      kernels.counting->sum_neighbours(&cells[pitch + 64], sums.data(), pitch, width, height);
      for (std::size_t i = 0; i < height; ++i) {
        store_numbers(kernels, &sums[i * pitch], width, out,
                      {tile.left + x, tile.top + y + static_cast<std::int64_t>(i)});
      }
    }
  }
}

}  // namespace

void count_neighbours(const Context& context, const Backend& cells, Point origin, CellView out) {
  if (holds_bits(out)) fail(ErrorKind::bad_input, "an array of bits cannot hold counts");
  const TileGrid tiles = TileGrid::for_bits(cells_of(out));
  for (std::size_t i = 0; i < tiles.count(); ++i) {
    const Rect tile = tiles[i];
    FramedBits bits(context.topology, cells, tile.moved(origin.x, origin.y));
    const std::int64_t tasks =
        count_tasks(context.executor, tile.height(), kConversionWork * cells_in(tile));
    for_each_band(context.executor, {0, tile.height()}, tasks,
                  [&](Band rows, std::size_t /*task*/) {
                    count_band(context.kernels, bits, tile, rows, out);
                  });
  }
}

}  // namespace tilelife::detail
