// A tile in the narrow layout. It spans the board and fits in the cache, so it is stepped whole.

#include <algorithm>

#include "base/bits.hpp"
#include "engine/packed/tile.hpp"

namespace tilelife::detail {
namespace {

/// Calls `action(area, rows)` for each lane of each column, as far as it lies within `limit`.
template <class Action>
void for_each_lane(const NarrowLayout& layout, const Rect& with_halo, const Rect& limit,
                   std::uint64_t* words, const Action& action) noexcept {
  const auto band_rows = static_cast<std::int64_t>(layout.band_rows);
  for (std::int64_t x = 0; x < with_halo.right; x += 64, words += layout.column_words) {
    std::uint64_t* lane = words + layout.word_of_row(0);
    for (std::int64_t y = with_halo.top; y < with_halo.bottom; y += band_rows, ++lane) {
      const Rect whole{x, y, x + 64, y + band_rows};
      const Rect part = whole.intersection(limit);
      if (!part.empty())
        action(part, BitRows{bytes_of(lane), 8 * layout.lanes}.within(whole, part));
    }
  }
}

NarrowLayout layout_for(std::int64_t width, std::int64_t height, bool wrap_x, bool wrap_y,
                        std::size_t lanes) noexcept {
  return {static_cast<std::size_t>(width), static_cast<std::size_t>(height), wrap_x, wrap_y, lanes};
}

}  // namespace

void advance_narrow_tile(const Pass& pass, const Tile& tile, const CellSource& source,
                         std::uint8_t* scratch) noexcept {
  const Rect& with_halo = tile.with_halo;
  const NarrowLayout layout =
      layout_for(with_halo.width(), with_halo.height(), pass.edges.wraps_x,
                 pass.edges.wraps_y && with_halo == tile.cells, pass.kernels.lanes);
  auto* const cells = reinterpret_cast<std::uint64_t*>(scratch);
  std::uint64_t* const spare = cells + layout.total_words;

  // The bits past the width, and each copy's last column, must be zero.
  const std::size_t zeros = layout.columns * layout.column_words;
  std::fill(cells + zeros - layout.column_words, spare, 0);
  std::fill_n(spare + zeros, layout.column_words, 0);

  for_each_lane(layout, with_halo, with_halo, cells,
                [&](const Rect& area, BitRows rows) { source.read(area, rows); });
  std::uint64_t* const result = pass.kernels.step_narrow(
      layout, cells, spare, static_cast<std::uint64_t>(pass.generations), pass.rule);
  for_each_lane(layout, with_halo, tile.cells, result,
                [&](const Rect& area, BitRows rows) { pass.write(area, rows); });
}

std::size_t narrow_scratch_bytes(std::int64_t width, std::int64_t height,
                                 std::size_t lanes) noexcept {
  return 2 * layout_for(width, height, false, false, lanes).total_words * sizeof(std::uint64_t);
}

}  // namespace tilelife::detail
