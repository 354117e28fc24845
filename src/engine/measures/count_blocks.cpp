#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <vector>

#include "base/fail.hpp"
#include "cells/bitmap.hpp"
#include "cells/quadtree/quadtree.hpp"
#include "engine/bands.hpp"
#include "engine/measures/counts.hpp"
#include "engine/measures/number_rows.hpp"
#include "engine/tile_grid.hpp"

namespace tilelife::detail {
namespace {

/// Blocks up to this side are read as bits, a tile at a time.
constexpr std::uint64_t kLargestDenseSide = 64;

/// Row y of blocks in the bitmap. Small blocks are summed as bytes.
class BlockRowCounter {
 public:
  BlockRowCounter(const Kernels& kernels, const Bitmap& bits, std::size_t side)
      : kernels_(kernels),
        bits_(bits),
        side_(side),
        blocks_(static_cast<std::size_t>(bits.width()) / side),
        bytes_(side < 16 ? round_up(blocks_ * side, 64) + kSpareBytes : 0) {}

  void count(std::int64_t y, CellView out, Point first) {
    const auto* row = reinterpret_cast<const std::uint64_t*>(bits_.row(y * std::int64_t(side_)));
    if (!bytes_.empty()) {
      kernels_.counting->sum_strings(row, bits_.pitch() / 8, side_, /*is_binary=*/false,
                                     bytes_.data(), ceil_div(blocks_ * side_, 64));
      kernels_.counting->sum_runs(bytes_.data(), side_, blocks_);
      return store_numbers(kernels_, bytes_.data(), blocks_, out, first);
    }
    counts_.assign(blocks_, 0);
    for (std::size_t i = 0; i < side_; ++i, row += bits_.pitch() / 8) {
      kernels_.counting->add_run_counts(row, 0, blocks_ * side_, side_, side_, counts_.data());
    }
    store_numbers(kernels_, counts_.data(), blocks_, out, first);
  }

 private:
  const Kernels& kernels_;
  const Bitmap& bits_;
  std::size_t side_;
  std::size_t blocks_;
  std::vector<std::uint8_t> bytes_;
  std::vector<std::uint64_t> counts_;
};

void count_dense_blocks(const Context& context, const Backend& cells, Point origin,
                        std::int64_t side, CellView out) {
  constexpr std::int64_t kCellsInTile = std::int64_t{1} << 25;
  const std::int64_t most_blocks = kCellsInTile / (side * side);
  const std::int64_t across = std::min(cells_of(out).right, most_blocks);
  const TileGrid tiles(cells_of(out), across, most_blocks / across);
  for (std::size_t i = 0; i < tiles.count(); ++i) {
    const Rect tile = tiles[i];
    Bitmap bits(tile.width() * side, tile.height() * side);
    const Box size = bits.extent().box();
    cells.read({origin.x + tile.left * side, origin.y + tile.top * side},
               CellView(bits.row(0), CellType::bit_little, size.width, size.height, 1,
                        static_cast<std::ptrdiff_t>(bits.pitch())));
    const std::int64_t tasks =
        count_tasks(context.executor, tile.height(), kConversionWork * cells_in(bits.extent()));
    for_each_band(context.executor, {0, tile.height()}, tasks,
                  [&](Band rows, std::size_t /*task*/) {
                    BlockRowCounter counter(context.kernels, bits, static_cast<std::size_t>(side));
                    for (std::int64_t y = rows.top; y < rows.bottom; ++y) {
                      counter.count(y, out, {tile.left, tile.top + y});
                    }
                  });
  }
}

/// Visits only what is alive, which may be little of a vast window.
void count_spans(const Context& context, const CellSet& cells, const Rect& window,
                 std::uint64_t side, CellView out) {
  const Rect live = window.intersection(cells.extent());
  const double work =
      live.empty() ? 0
                   : static_cast<double>(live.box().width) * static_cast<double>(live.box().height);
  const Band all{0, cells_of(out).bottom};
  for_each_band(
      context.executor, all, count_tasks(context.executor, all.rows(), work),
      [&](Band rows, std::size_t /*task*/) {
        std::vector<std::uint64_t> counts;
        for (std::int64_t y = rows.top; y < rows.bottom; ++y) {
          const auto top = static_cast<std::int64_t>(Int128{window.top} + Int128{y} * side);
          counts.assign(out.width(), 0);
          cells.visit(
              {window.left, top, window.right, top + std::int64_t(side)}, [&](const RowSpan& span) {
                const std::int64_t left = std::max(span.x, window.left);
                const std::int64_t right = std::min(span.end_x(), window.right);
                if (left >= right) return;
                const auto offset = static_cast<std::uint64_t>(Int128{left} - window.left);
                context.kernels.counting->add_run_counts(span.words.data(), left - span.x,
                                                         right - span.x, side - offset % side, side,
                                                         &counts[offset / side]);
              });
          store_numbers(context.kernels, counts.data(), counts.size(), out, {0, y});
        }
      });
}

/// Counts a quadtree's cells in blocks of any size. A square that recurs within them is counted
/// once for each way in which their edges cut it.
class TreeCounter {
 public:
  TreeCounter(const Quadtree& tree, std::uint64_t side) : tree_(tree), side_(side) {}

  std::uint64_t count(const Rect& block) {
    constexpr std::size_t kMostKnown = 1 << 18;
    if (known_.size() > kMostKnown) known_.clear();
    return count(tree_.root(), block);
  }

 private:
  std::uint64_t count(const Square& square, const Rect& block) {
    if (square.ref == kEmpty) return 0;
    const auto within = [&](Int128 offset) { return std::clamp<Int128>(offset, 0, square.side()); };
    const Int128 left = within(block.left - square.left);
    const Int128 top = within(block.top - square.top);
    const Int128 right = within(block.right - square.left);
    const Int128 bottom = within(block.bottom - square.top);
    if (left == right || top == bottom) return 0;
    if (square.side() > side_) return count_quarters(square, block);

    const Rect part{std::int64_t(left), std::int64_t(top), std::int64_t(right),
                    std::int64_t(bottom)};
    if (square.level == kLeafLevel) return count_leaf(tree_.store().leaf(square.ref), part);
    const auto [entry, is_new] =
        known_.try_emplace({square.ref, part.left, part.top, part.right, part.bottom});
    if (is_new) entry->second = count_quarters(square, block);
    return entry->second;
  }

  std::uint64_t count_quarters(const Square& square, const Rect& block) {
    std::uint64_t total = 0;
    for (std::size_t i = 0; i < 4; ++i) {
      total += count(square.quarter(i, tree_.store().quarters(square.ref)[i]), block);
    }
    return total;
  }

  static std::uint64_t count_leaf(const Leaf& leaf, const Rect& part) noexcept {
    const std::uint64_t columns = low_bits(static_cast<std::size_t>(part.width())) << part.left;
    std::uint64_t total = 0;
    for (std::int64_t y = part.top; y < part.bottom; ++y) {
      const std::uint64_t cells = leaf.rows[static_cast<std::size_t>(y)] & columns;
      if (cells != 0) total += static_cast<unsigned>(std::popcount(cells));
    }
    return total;
  }

  const Quadtree& tree_;
  std::uint64_t side_;                                          // Larger than a leaf's.
  std::map<std::array<std::int64_t, 5>, std::uint64_t> known_;  // By the square and its part.
};

void count_tree(const Kernels& kernels, const Quadtree& tree, Point origin, std::uint64_t side,
                CellView out) {
  const auto edge = [&](std::int64_t first, std::size_t blocks) {
    return static_cast<std::int64_t>(first + Int128{side} * blocks);
  };
  TreeCounter counter(tree, side);
  std::vector<std::uint64_t> counts(out.width());
  for (std::size_t y = 0; y < out.height(); ++y) {
    for (std::size_t x = 0; x < out.width(); ++x) {
      counts[x] = counter.count(
          {edge(origin.x, x), edge(origin.y, y), edge(origin.x, x + 1), edge(origin.y, y + 1)});
    }
    store_numbers(kernels, counts.data(), counts.size(), out, {0, static_cast<std::int64_t>(y)});
  }
}

}  // namespace

void count_blocks(const Context& context, const Backend& cells, Point origin, std::uint64_t side,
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
  if (side <= kLargestDenseSide) {
    return count_dense_blocks(context, cells, origin, static_cast<std::int64_t>(side), out);
  }
  const std::shared_ptr<const CellSet> stored = cells.borrow();
  if (const Quadtree* const tree = stored->as_quadtree()) {
    return count_tree(context.kernels, *tree, origin, side, out);
  }
  count_spans(context, *stored, window, side, out);
}

}  // namespace tilelife::detail
