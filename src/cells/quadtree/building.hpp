#pragma once

// Making quadtrees. Errors, for all: limit past the store's memory cap.

#include <cstdint>
#include <optional>

#include "cells/quadtree/quadtree.hpp"

namespace tilelife::detail {

/// Where a macrocell file has the first cell of its root's south-east quarter. Trees that are built
/// around this point can be written without being expanded.
inline constexpr Point kMacrocellCentre{0, 1};

/// The square whose south-east quarter starts at `centre`.
inline Square centred_on(Point centre, Ref ref, int level) noexcept {
  const Int128 half = Int128{1} << (level - 1);
  return {ref, level, centre.x - half, centre.y - half};
}

/// The cells as a tree whose south-east quarter starts at `centre`. Only a tree that is centred
/// there already is not expanded on the way.
Square build_tree(NodeStore& store, const CellSet& cells, Point centre);

/// The same tree in another store.
Square copy_tree(NodeStore& store, const Quadtree& tree);

/// The same cells in a square of twice the side.
Square with_margin(NodeStore& store, const Square& square);

/// The middle of a node whose quarters are nodes, unless there is life around it.
std::optional<Ref> only_middle(NodeStore& store, Ref ref);

/// The same cells in the smallest node with the same centre.
Square without_margin(NodeStore& store, Square square);

/// The tree with cell (first.x + i, first.y) made bit i of `bits`, for each bit i set in `mask`.
Square with_cells(NodeStore& store, Square square, Point first, std::uint64_t mask,
                  std::uint64_t bits);

}  // namespace tilelife::detail
