#pragma once

// The geometry of stepping a block with ghost cells.

#include <array>
#include <cstdint>

#include "base/rect.hpp"
#include "tilelife/ghosts.hpp"

namespace tilelife::detail {

/// Cells to compute, and the board with dead edges that is stepped to get them. Each of its edges
/// either is a wall, or lies too far away for its being dead to matter.
struct GhostRegion {
  Rect cells;
  Rect with_halo;
};

/// The interior is one piece, and the rim four. Pieces that are not needed have no cells.
using GhostRegions = std::array<GhostRegion, 4>;

/// Errors: bad_input if the generations reach past the ghost cells, or for a block smaller than its
/// frame.
GhostRegions ghost_regions(Size block, const Ghosts& ghosts, std::uint64_t generations,
                           unsigned radius, Region region);

}  // namespace tilelife::detail
