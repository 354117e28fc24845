#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "cells/cell_set.hpp"
#include "kernel/tiles/register_kernels.hpp"
#include "platform/buffer.hpp"

namespace tilelife::detail {

using TileIndex = std::uint32_t;

/// An empty tile that stands in for all those that do not exist.
inline constexpr TileIndex kNoTile = 0;

/// Some of the 3 x 3 tiles around one: bit 3 * (dy + 1) + (dx + 1).
using Sides = std::uint16_t;

inline constexpr unsigned kOwnSide = 4;
inline constexpr Sides kAllSides = 0b111'111'111;

struct SparseTile {
  std::array<TileCells, 2> cells;  ///< After the last pass and the one before, in turns.
  std::array<TileIndex, 9> around;
  Point place;     ///< In tiles.
  Sides on_board;  ///< Those that may exist.
  Sides to_add;    ///< Those that must exist before the next pass.
  bool at_edge;    ///< Whether its register tile reaches past an edge of the board.

  [[nodiscard]] Rect area() const noexcept {
    return {place.x * TileCells::kSide, place.y * TileCells::kSide,
            (place.x + 1) * TileCells::kSide, (place.y + 1) * TileCells::kSide};
  }
};

inline bool is_empty(const TileCells& cells) noexcept {
  return std::ranges::all_of(cells.rows, [](std::uint64_t row) { return row == 0; });
}

/// The tile that holds a cell.
inline Point place_of(Point cell) noexcept {
  return {(cell.x - floor_mod(cell.x, TileCells::kSide)) / TileCells::kSide,
          (cell.y - floor_mod(cell.y, TileCells::kSide)) / TileCells::kSide};
}

inline Point place_beside(Point place, unsigned side) noexcept {
  return {place.x + side % 3 - 1, place.y + side / 3 - 1};
}

/// The tiles that exist, each linked to those around it.
class TileMap final : public CellSet {
 public:
  /// With its entry in the map, and the engine's few words about it.
  static constexpr std::size_t kBytesPerTile = sizeof(SparseTile) + 80;

  explicit TileMap(const Topology& topology);

  [[nodiscard]] SparseTile& operator[](TileIndex index) const noexcept {
    return reinterpret_cast<SparseTile*>(tiles_.data())[index];
  }

  /// Which of each tile's cells are the present ones.
  [[nodiscard]] unsigned front() const noexcept { return front_; }
  void flip() noexcept { front_ ^= 1; }

  [[nodiscard]] std::size_t size() const noexcept { return places_.size(); }
  [[nodiscard]] std::size_t capacity() const noexcept { return capacity_; }
  [[nodiscard]] bool is_full() const noexcept { return free_.empty(); }
  [[nodiscard]] bool is_in_use(TileIndex index) const noexcept {
    return (*this)[index].around[kOwnSide] != kNoTile;
  }

  /// Moves the tiles, but keeps their indices. Errors: out_of_memory, with nothing changed.
  void grow(std::size_t capacity);

  [[nodiscard]] TileIndex find(Point place) const noexcept;

  /// An empty tile at a place that has none. Needs room.
  TileIndex add(Point place);

  /// The tile must be empty.
  void remove(TileIndex index) noexcept;

  /// Calls visit(tile, its present cells), in no particular order.
  template <class Visit>
  void for_each_tile(const Visit& visit) const {
    for (TileIndex index = 0; index < capacity_; ++index) {
      if (is_in_use(index)) visit((*this)[index], (*this)[index].cells[front_]);
    }
  }

  /// The tightest rectangle around the live cells.
  [[nodiscard]] Rect bounds() const noexcept;

  [[nodiscard]] Rect extent() const noexcept override { return board_; }
  void visit(const Rect& window, SpanVisitor visitor) const override;
  [[nodiscard]] std::uint64_t bytes_held() const noexcept override {
    return capacity_ * kBytesPerTile;
  }

 private:
  void visit_band(const std::vector<const SparseTile*>& band, const Rect& window,
                  SpanVisitor visitor) const;

  Rect board_;
  Rect reach_;  // The board, without end where it has no edge.
  Buffer tiles_;
  std::size_t capacity_ = 0;
  std::vector<TileIndex> free_;
  std::map<std::pair<std::int64_t, std::int64_t>, TileIndex> places_;  // By y, then x.
  unsigned front_ = 0;
};

}  // namespace tilelife::detail
