#include "engine/sparse/tile_map.hpp"

#include <algorithm>
#include <bit>

#include "engine/sparse/across_edges.hpp"

namespace tilelife::detail {

TileMap::TileMap(const Topology& topology)
    : board_(cells_of(topology)), reach_(within_edges(topology)) {}

void TileMap::grow(std::size_t capacity) {
  free_.reserve(capacity);
  tiles_.grow(capacity * sizeof(SparseTile));
  // Backwards, so that tiles that are added one after another lie so in memory.
  for (std::size_t index = capacity - 1; index >= capacity_ && index != kNoTile; --index) {
    free_.push_back(static_cast<TileIndex>(index));
  }
  capacity_ = capacity;
}

TileIndex TileMap::find(Point place) const noexcept {
  const auto entry = places_.find({place.y, place.x});
  return entry == places_.end() ? kNoTile : entry->second;
}

TileIndex TileMap::add(Point place) {
  const TileIndex index = free_.back();
  places_.emplace(std::pair(place.y, place.x), index);
  free_.pop_back();

  SparseTile& tile = (*this)[index];
  tile.place = place;
  tile.at_edge = !reach_.contains(tile.area().grown(TileCells::kHalo, TileCells::kHalo));
  tile.on_board = 0;
  tile.to_add = 0;
  for (unsigned row = 0; row < 9; row += 3) {
    const Point first = place_beside(place, row);
    auto entry = places_.lower_bound({first.y, first.x});
    for (unsigned side = row; side < row + 3; ++side) {
      const auto [x, y] = place_beside(place, side);
      if (reach_.contains(Point{x * TileCells::kSide, y * TileCells::kSide})) {
        tile.on_board |= static_cast<Sides>(1U << side);
      }
      if (entry == places_.end() || entry->first != std::pair(y, x)) continue;
      tile.around[side] = entry++->second;
      (*this)[tile.around[side]].around[8 - side] = index;
    }
  }
  return index;
}

void TileMap::remove(TileIndex index) noexcept {
  SparseTile& tile = (*this)[index];
  for (unsigned side = 0; side < 9; ++side) {
    const TileIndex other = std::exchange(tile.around[side], kNoTile);
    if (other != kNoTile) (*this)[other].around[8 - side] = kNoTile;
  }
  places_.erase({tile.place.y, tile.place.x});
  free_.push_back(index);
}

Rect TileMap::bounds() const noexcept {
  Rect bounds;
  for_each_tile([&](const SparseTile& tile, const TileCells& cells) {
    const Rect area = tile.area();
    if (bounds.contains(area)) return;
    std::uint64_t columns = 0;
    for (const std::uint64_t row : cells.rows) columns |= row >> TileCells::kHalo;
    if (columns == 0) return;
    const auto has_life = [](std::uint64_t row) { return row != 0; };
    const auto& rows = cells.rows;
    bounds = bounds.hull(
        {area.left + std::countr_zero(columns),
         area.top + (std::ranges::find_if(rows, has_life) - rows.begin()),
         area.left + 64 - std::countl_zero(columns),
         area.bottom - (std::find_if(rows.rbegin(), rows.rend(), has_life) - rows.rbegin())});
  });
  return bounds;
}

void TileMap::visit(const Rect& window, SpanVisitor visitor) const {
  if (window.empty()) return;
  const Point first = place_of({window.left, window.top});
  const Point last = place_of({window.right - 1, window.bottom - 1});
  std::vector<const SparseTile*> band;
  auto entry = places_.lower_bound({first.y, first.x});
  while (entry != places_.end() && entry->first.first <= last.y) {
    const std::int64_t y = entry->first.first;
    band.clear();
    const auto end = places_.upper_bound({y, last.x});
    for (entry = places_.lower_bound({y, first.x}); entry != end; ++entry) {
      const SparseTile& tile = (*this)[entry->second];
      if (!is_empty(tile.cells[front_])) band.push_back(&tile);
    }
    if (!band.empty()) visit_band(band, window, visitor);
    entry = places_.lower_bound({y + 1, first.x});
  }
}

// A span ends at most one tile's width after its last tile, so those of a row never overlap.
void TileMap::visit_band(const std::vector<const SparseTile*>& band, const Rect& window,
                         SpanVisitor visitor) const {
  constexpr std::size_t kSide = TileCells::kSide;
  const Rect rows = band[0]->area();
  std::vector<std::uint64_t> words(kSide * band.size() / 64 + 2);
  for (std::int64_t y = std::max(rows.top, window.top); y < std::min(rows.bottom, window.bottom);
       ++y) {
    std::int64_t x = 0;
    std::size_t bits = 0;
    const auto flush = [&] {
      if (bits != 0) visitor({x, y, std::span(words).first(ceil_div<std::size_t>(bits, 64))});
      bits = 0;
    };
    for (const SparseTile* const tile : band) {
      const std::uint64_t cells =
          tile->cells[front_].rows[static_cast<std::size_t>(y - rows.top)] >> TileCells::kHalo;
      if (cells == 0) continue;
      if (tile->area().left != x + static_cast<std::int64_t>(bits)) flush();
      if (bits == 0) x = tile->area().left;
      const std::size_t offset = bits % 64;
      words[bits / 64] = (offset == 0 ? 0 : words[bits / 64]) | cells << offset;
      if (offset != 0) words[bits / 64 + 1] = cells >> (64 - offset);
      bits += kSide;
    }
    flush();
  }
}

}  // namespace tilelife::detail
