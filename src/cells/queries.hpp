#pragma once

// What can be asked of any CellSet.

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/memory_cap.hpp"
#include "cells/cell_set.hpp"
#include "tilelife/cell_view.hpp"

namespace tilelife::detail {

// Measures of the spans that visit(window) gives. Parts can be measured in parallel if they share
// no span: bands of whole rows never do, nor do tiles of a Bitmap cut at multiples of 64.

using CountBits = std::uint64_t(std::span<const std::uint64_t> words) noexcept;

/// For those who have no kernel for it.
CountBits count_bits_portably;

Uint128 count_live(const CellSet& cells, const Rect& window,
                   CountBits* count = count_bits_portably);

/// The tightest rectangle around the live cells; empty if there are none.
Rect live_bounds(const CellSet& cells, const Rect& window);
Rect bounds_of(const RowSpan& span) noexcept;

/// The cells as a quadtree, if they are one and `window` holds it all.
const Quadtree* whole_quadtree(const CellSet& cells, const Rect& window);

/// For those who must visit every cell of what may be a soup or a quadtree of any size.
/// Errors: limit, at once, if the cells would pass the cap at one bit each.
void require_expandable(const CellSet& cells, const MemoryCap& cap);

/// The same for a soup alone, of which only the part in `window` will be visited. The cap is the
/// default one.
void require_finite_soup(const CellSet& cells, const Rect& window = kPlane);

/// The same for an engine's own cells, which are never a soup.
void require_expandable_tree(const CellSet& cells, const MemoryCap& cap);

/// The live cells in reading order. Errors: limit past the cap.
std::vector<Point> list_live(const CellSet& cells, const MemoryCap& cap);

/// As Pattern::read. Errors: bad_input for an invalid view.
void read_cells(const CellSet& cells, Point origin, CellView out);

/// As Pattern::densities.
void read_densities(const CellSet& cells, Point origin, int log2_scale, CellView out);

/// `cells` moved by (dx, dy), without a copy. Errors: limit if a live cell would leave the plane.
std::shared_ptr<const CellSet> move_cells(std::shared_ptr<const CellSet> cells, Int128 dx,
                                          Int128 dy);

}  // namespace tilelife::detail
