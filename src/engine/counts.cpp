#include "engine/counts.hpp"

#include <algorithm>
#include <limits>
#include <type_traits>
#include <vector>

#include "base/fail.hpp"
#include "cells/queries.hpp"
#include "cells/view_access.hpp"
#include "engine/tile_grid.hpp"

namespace tilelife::detail {
namespace {

/// The cells that make a task worth starting.
constexpr std::int64_t kCellsToCount = 1 << 17;

/// A view does not say whether its integers are signed.
std::uint64_t largest_exact_count(ConstCellView view) noexcept {
  if (holds_bits(view)) return 0;
  return with_cell_type(view.type(), []<class T>(T /*zero*/) {
    constexpr int kDigits = std::numeric_limits<T>::digits;
    return std::is_integral_v<T> ? low_bits(kDigits - 1) : low_bits(kDigits) + 1;
  });
}

template <class Number>
void store_counts(CellView out, Point first, const std::vector<Number>& counts) noexcept {
  with_cell_type(out.type(), [&]<class T>(T /*zero*/) {
    std::uint8_t* const row = address_of(out, first);
    const auto store = [row, from = counts.data(), size = std::ssize(counts)](auto stride) {
      for (std::ptrdiff_t x = 0; x < size; ++x) {
        store_element(row + x * stride,
                      static_cast<T>(static_cast<std::make_signed_t<Number>>(from[x])));
      }
    };
    // A constant stride lets the compiler use vectors.
    constexpr std::integral_constant<std::ptrdiff_t, sizeof(T)> kAdjacent;
    out.x_stride() == kAdjacent ? store(kAdjacent) : store(out.x_stride());
  });
}

/// `area` and the cells that it sees around it, as bytes in rows without gaps.
std::vector<std::uint8_t> read_with_frame(const Topology& topology, const Backend& cells,
                                          const Rect& area) {
  const Rect framed = area.grown(1, 1);
  const Rect inside = framed.intersection(cells_of(topology));
  std::vector<std::uint8_t> bytes(static_cast<std::size_t>(framed.width() * framed.height()));
  const auto read = [&](Point from, const Rect& to) {
    std::uint8_t* const first =
        &bytes[(to.top - framed.top) * framed.width() + to.left - framed.left];
    cells.read(from, CellView(first, to.width(), to.height(), 1, framed.width()));
  };
  read({inside.left, inside.top}, inside);
  if (inside == framed) return bytes;

  for (std::int64_t y = framed.top; y < framed.bottom; ++y) {
    const bool is_inside = inside.top <= y && y < inside.bottom;
    for (std::int64_t x = framed.left; x < framed.right;) {
      // Only across a twisted edge must a row be fetched a cell at a time.
      const bool takes_row = x == inside.left && (is_inside || !is_twisted(topology));
      const Rect run{x, y, takes_row ? inside.right : x + 1, y + 1};
      if (!inside.contains(run) && kPlane.contains(run)) {
        if (const std::optional<Point> seen = cell_seen_at(topology, {x, y})) read(*seen, run);
      }
      x = run.right;
    }
  }
  return bytes;
}

}  // namespace

void count_blocks(const Context& context, const CellSet& cells, Point origin, std::uint64_t side,
                  CellView out) {
  check_view(out);
  if (side == 0) fail(ErrorKind::bad_input, "a block must have a side of at least 1");
  if (Uint128{side} * side > largest_exact_count(out)) {
    fail(ErrorKind::bad_input,
         "the array's elements cannot hold the count of a {0}x{0} block; use a wider type", side);
  }
  if (out.empty()) return;
  const auto length = [&](std::size_t blocks) {
    return static_cast<std::uint64_t>(std::min<Uint128>(Uint128{blocks} * side, ~std::uint64_t{0}));
  };
  const Rect window = checked_rect(origin.x, origin.y, length(out.width()), length(out.height()));
  const Uint128 row_cells = Uint128{window.box().width} * side;
  if (row_cells * out.height() / 8 > context.cap.bytes())
    require_expandable_tree(cells, context.cap);

  const auto rows_each = static_cast<std::size_t>(std::max<Uint128>(1, kCellsToCount / row_cells));
  context.executor.run(ceil_div(out.height(), rows_each), [&](std::size_t task, unsigned /*slot*/) {
    std::vector<std::uint64_t> counts;
    for (std::size_t j = task * rows_each; j < std::min(out.height(), (task + 1) * rows_each);
         ++j) {
      const auto top = static_cast<std::int64_t>(Int128{window.top} + Uint128{j} * side);
      counts.assign(out.width(), 0);
      cells.visit(
          {window.left, top, window.right, top + std::int64_t(side)}, [&](const RowSpan& span) {
            const std::int64_t left = std::max(span.x, window.left);
            const std::int64_t right = std::min(span.end_x(), window.right);
            if (left >= right) return;
            const auto offset = static_cast<std::uint64_t>(Int128{left} - window.left);
            context.kernels.add_run_counts(span.words.data(), left - span.x, right - span.x,
                                           side - offset % side, side, &counts[offset / side]);
          });
      store_counts(out, {0, static_cast<std::int64_t>(j)}, counts);
    }
  });
}

void count_neighbours(const Context& context, const Backend& cells, Point origin, CellView out) {
  if (holds_bits(out)) fail(ErrorKind::bad_input, "an array of bits cannot hold counts");
  const std::int64_t tile_width = std::min<std::int64_t>(cells_of(out).right, 4096);
  const TileGrid tiles(cells_of(out), tile_width, kCellsToCount / (tile_width + 2));
  context.executor.run(tiles.count(), [&](std::size_t task, unsigned /*slot*/) {
    const Rect tile = tiles[task];
    const std::vector<std::uint8_t> framed =
        read_with_frame(context.topology, cells, tile.moved(origin.x, origin.y));
    const std::int64_t width = tile.width();
    std::vector<std::uint8_t> counts(static_cast<std::size_t>(width));
    for (std::int64_t y = 0; y < tile.height(); ++y) {
      const std::uint8_t* const above = &framed[y * (width + 2)];
      const std::uint8_t* const row = above + width + 2;
      const std::uint8_t* const below = row + width + 2;
      std::uint8_t* const sums = counts.data();
      for (std::int64_t x = 0; x < width; ++x) {
        sums[x] = static_cast<std::uint8_t>(above[x] + above[x + 1] + above[x + 2] + row[x] +
                                            row[x + 2] + below[x] + below[x + 1] + below[x + 2]);
      }
      store_counts(out, {tile.left, tile.top + y}, counts);
    }
  });
}

}  // namespace tilelife::detail
