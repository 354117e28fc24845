#pragma once

// What a tile at an edge of the board sees across it. Seeing is mutual, so these are also the tiles
// that it wakes.

#include "base/function_ref.hpp"
#include "engine/sparse/tile_map.hpp"

namespace tilelife::detail {

/// The topology's cells, but with room for any tile in a direction that has no edges.
Rect within_edges(const Topology& topology) noexcept;

/// The most generations in one pass. A twisted edge is defined only one cell deep.
unsigned deepest_pass(const Topology& topology) noexcept;

/// Passes on the places of the tiles that this one sees across the edges, perhaps more than once.
void for_each_place_across(const Topology& topology, const SparseTile& tile,
                           FunctionRef<void(Point place)> visit);

EdgeCells edge_cells_of(const Topology& topology, const TileMap& tiles,
                        const SparseTile& tile) noexcept;

}  // namespace tilelife::detail
