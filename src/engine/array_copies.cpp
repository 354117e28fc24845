#include "engine/array_copies.hpp"

#include <memory>

#include "cells/bitmap.hpp"
#include "cells/pattern_state.hpp"
#include "cells/queries.hpp"
#include "cells/states.hpp"
#include "cells/view_access.hpp"
#include "engine/measures/number_rows.hpp"
#include "engine/packed/board/folding.hpp"
#include "engine/state_arrays.hpp"
#include "engine/tile_grid.hpp"

namespace tilelife {
namespace detail {

void copy_to_array(const Kernels& kernels, const Executor* executor, const CellSet& cells,
                   Point origin, CellView out) {
  check_view(out);
  if (out.empty()) return;
  const Rect window = checked_rect(origin.x, origin.y, out.width(), out.height());
  const Rect area = window.intersection(cells.extent());
  const std::size_t planes = holds_bits(out) ? 1 : cells.planes();
  const FoldedBoard* const folded = planes == cells.planes() ? FoldedBoard::of(cells) : nullptr;
  // A few cells, or a few in a large window, are quicker one span at a time.
  if (area.empty() || (folded == nullptr && cells_in(area) < 256))
    return read_cells(cells, origin, out);
  if (area != window) clear_view(out);
  ArraySurface array(out, origin, kernels);
  if (folded != nullptr) return Folder(executor).unfold(*folded, area, array);
  const TileGrid tiles = TileGrid::for_bits(area.moved(-area.left, -area.top));
  for (std::size_t i = 0; i < tiles.count(); ++i) {
    const Rect tile = tiles[i].moved(area.left, area.top);
    for (std::size_t plane = 0; plane < planes; ++plane) {
      Bitmap bits(tile.width(), tile.height());
      const BitRows rows{bits.row(0), bits.pitch()};
      bits.paint(*plane_for(cells, plane, planes), tile, {tile.left, tile.top});
      PlaneSurface to(array, plane);
      convert_in_bands(executor, tile,
                       [&](const Rect& band) { to.write(band, rows.within(tile, band)); });
    }
  }
}

SharedCells copy_of_array(const Kernels& kernels, ConstCellView cells, unsigned states) {
  const Rect board = cells_of(cells);
  const std::size_t count = states == 2 ? 0 : planes_for(states);
  require_default_room((count + 1) * Bitmap::bytes_needed(board.right, board.bottom),
                       "a copy of the array");
  const auto copy = [&](const CellSource& from) {
    auto bitmap = std::make_shared<Bitmap>(board.right, board.bottom);
    from.read(board, {bitmap->row(0), bitmap->pitch()});
    return bitmap;
  };
  const ArraySurface array(cells, kernels);
  std::vector<SharedCells> planes;
  for (std::size_t i = 0; i < count; ++i) planes.push_back(copy(PlaneSurface(array, i)));
  return with_states(copy(array), std::move(planes));
}

}  // namespace detail

// These members are here because the folder of patterns lies below the kernels.

Pattern::Pattern(ConstCellView cells) : Pattern(cells, Rule()) {
  if (detail::holds_bits(cells) ||
      !detail::find_misfit(detail::kernels_for({}), cells, /*most=*/1, /*are_whole=*/true))
    return;
  detail::PatternState state = detail::PatternAccess::state(*this);
  state.lost_values = true;
  *this = detail::PatternAccess::make(std::move(state));
}

Pattern::Pattern(ConstCellView cells, const Rule& rule) {
  detail::check_view(cells);
  const Topology board(Boundary::dead, cells.width(), cells.height());
  const detail::Kernels& kernels = detail::kernels_for({});
  detail::require_states(kernels, cells, rule);
  detail::PatternState state = detail::PatternAccess::state(detail::matrix_pattern(
      detail::copy_of_array(kernels, cells, rule.states()), board.width(), board.height()));
  state.rule = rule;  // set_rule() would check the states again.
  *this = detail::PatternAccess::make(std::move(state));
}

void Pattern::read(Point origin, CellView out) const {
  detail::copy_to_array(detail::kernels_for({}), nullptr,
                        *detail::PatternAccess::state(*this).cells, origin, out);
}

}  // namespace tilelife
