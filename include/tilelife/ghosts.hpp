#pragma once

// For codes that divide a board into blocks and exchange the edges themselves. See Stepper::step.
//
//     g g g g g g g g     g  ghost cells: copies of the neighbours' cells
//     g r r r r r r g     r  the rim, whose future depends on them
//     g r i i i i r g     i  the interior, whose future does not
//     g r r r r r r g
//     g g g g g g g g     The rim and the interior are the block's own cells.

#include <cstddef>

namespace tilelife {

/// Left and right are the ends of the x axis, and top and bottom those of the y axis.
enum class Side { left, right, top, bottom };

/// Which of a block's own cells to compute.
enum class Region {
  all,
  interior,  ///< Those that the generations asked for cannot reach from a ghost cell.
  rim,       ///< The others.
};

/// The frame around a block's own cells. A plain value that never allocates.
class Ghosts {
 public:
  /// `depth` cells on all four sides, each side facing a neighbour.
  constexpr explicit Ghosts(std::size_t depth) noexcept : depth_(depth) {}

  /// Beyond a wall the cells are dead at every generation. Its ghost cells, corners included, take
  /// up their room in the array but are never read.
  constexpr Ghosts& set_wall(Side side, bool wall = true) noexcept {
    walls_ = wall ? walls_ | bit(side) : walls_ & ~bit(side);
    return *this;
  }

  [[nodiscard]] constexpr std::size_t depth() const noexcept { return depth_; }
  [[nodiscard]] constexpr bool is_wall(Side side) const noexcept {
    return (walls_ & bit(side)) != 0;
  }

 private:
  static constexpr unsigned bit(Side side) noexcept { return 1U << static_cast<unsigned>(side); }

  std::size_t depth_;
  unsigned walls_ = 0;
};

}  // namespace tilelife
