#include "engine/array_copies.hpp"

#include <memory>

#include "cells/bitmap.hpp"
#include "cells/pattern_state.hpp"
#include "cells/queries.hpp"
#include "cells/view_access.hpp"
#include "engine/packed/board/folding.hpp"
#include "engine/tile_grid.hpp"

namespace tilelife {
namespace detail {

void copy_to_array(const Kernels& kernels, const Executor* executor, const CellSet& cells,
                   Point origin, CellView out) {
  check_view(out);
  if (out.empty()) return;
  const Rect window = checked_rect(origin.x, origin.y, out.width(), out.height());
  const Rect area = window.intersection(cells.extent());
  const FoldedBoard* const folded = FoldedBoard::of(cells);
  // A few cells, or a few in a large window, are quicker one span at a time.
  if (area.empty() || (folded == nullptr && cells_in(area) < 256))
    return read_cells(cells, origin, out);
  if (area != window) clear_view(out);
  ArraySurface array(out, origin, kernels);
  if (folded != nullptr) return Folder(executor).unfold(*folded, area, array);
  const TileGrid tiles = TileGrid::for_bits(area.moved(-area.left, -area.top));
  for (std::size_t i = 0; i < tiles.count(); ++i) {
    const Rect tile = tiles[i].moved(area.left, area.top);
    Bitmap bits(tile.width(), tile.height());
    const BitRows rows{bits.row(0), bits.pitch()};
    bits.paint(cells, tile, {tile.left, tile.top});
    convert_in_bands(executor, tile,
                     [&](const Rect& band) { array.write(band, rows.within(tile, band)); });
  }
}

}  // namespace detail

// These two members are here because the folder of patterns lies below the kernels.

Pattern::Pattern(ConstCellView cells) {
  detail::check_view(cells);
  const detail::Rect board =
      detail::cells_of(Topology(Boundary::dead, cells.width(), cells.height()));
  detail::require_default_room(detail::Bitmap::bytes_needed(board.right, board.bottom),
                               "a copy of the array");
  auto bitmap = std::make_shared<detail::Bitmap>(board.right, board.bottom);
  detail::ArraySurface(cells, detail::kernels_for({}))
      .read(board, {bitmap->row(0), bitmap->pitch()});
  *this = detail::matrix_pattern(std::move(bitmap), cells.width(), cells.height());
}

void Pattern::read(Point origin, CellView out) const {
  detail::copy_to_array(detail::kernels_for({}), nullptr,
                        *detail::PatternAccess::state(*this).cells, origin, out);
}

}  // namespace tilelife
