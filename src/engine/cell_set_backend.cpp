#include "engine/cell_set_backend.hpp"

#include <algorithm>

#include "cells/digest.hpp"
#include "cells/queries.hpp"
#include "cells/view_access.hpp"
#include "engine/array_copies.hpp"
#include "engine/engine_table.hpp"
#include "engine/parallel_scans.hpp"

namespace tilelife::detail {

bool CellSetBackend::scans_in_parallel() const {
  const EngineInfo& info = engine_info(engine());
  return info.uses_kernels && !info.skips_cells;
}

Uint128 CellSetBackend::population() const {
  if (scans_in_parallel()) return scan_population(context_, cells());
  if (!engine_info(engine()).uses_kernels) return count_live(cells(), kPlane);
  return count_live(cells(), kPlane, context_.kernels.count_bits);
}

Rect CellSetBackend::bounds() const {
  return scans_in_parallel() ? scan_bounds(context_, cells()) : live_bounds(cells(), kPlane);
}

std::uint64_t CellSetBackend::digest() const {
  return scans_in_parallel() ? scan_digest(context_, cells()) : digest_of(cells(), kPlane);
}

void CellSetBackend::read(Point origin, CellView out) const {
  if (!engine_info(engine()).uses_kernels) return read_cells(cells(), origin, out);
  copy_to_array(context_.kernels, &context_.executor, cells(), origin, out);
}

void CellSetBackend::write(Point origin, ConstCellView source) {
  const auto width = static_cast<std::int64_t>(source.width());
  for (std::int64_t y = 0; y < static_cast<std::int64_t>(source.height()); ++y) {
    for (std::int64_t x = 0; x < width; x += 64) {
      const auto count = static_cast<std::size_t>(std::min<std::int64_t>(64, width - x));
      std::uint64_t word = 0;
      read_view(source, {x, y}, count, bytes_of(&word), 0);
      set_cells({origin.x + x, origin.y + y}, low_bits(count), word);
    }
  }
}

void CellSetBackend::place(const CellSet& source) {
  for_each_word(source, [&](Point first, std::uint64_t word) { set_cells(first, word, word); });
}

}  // namespace tilelife::detail
