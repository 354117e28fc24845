#pragma once

// How a topology joins a board's edges.

#include <cstdint>
#include <optional>

#include "base/function_ref.hpp"
#include "tilelife/geometry.hpp"
#include "tilelife/topology.hpp"

namespace tilelife::detail {

/// What happens to a position along a pair of opposite edges as it crosses from one to the other.
struct Join {
  bool mirrored = false;
  std::int64_t shift = 0;  ///< As in Golly's suffix, but less than the edges' length.
};

struct Joins {
  Join top_and_bottom;
  Join left_and_right;
};

Joins joins_of(const Topology& topology) noexcept;

/// Whether the edges are anything but dead or joined straight across. Such a board is bounded.
bool is_twisted(const Topology& topology) noexcept;

/// The cell seen at a position on the board or one step outside it; nothing at a dead edge.
std::optional<Point> cell_seen_at(const Topology& topology, Point position) noexcept;

/// The nine cells that `cell` sees, as Rule::next_state takes them.
unsigned neighbourhood_of(Point cell, const Topology& topology, FunctionRef<bool(Point)> is_alive);

bool is_plain_torus(const Topology& topology) noexcept;

/// `topology` with this boundary and size, in which 0 is unbounded. If the boundary stays the same,
/// so do the twist and the shift. Errors: those of Topology.
Topology reshaped(const Topology& topology, Boundary boundary, Size size);

}  // namespace tilelife::detail
