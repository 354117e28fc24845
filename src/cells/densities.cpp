#include "cells/queries.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include "base/bits.hpp"
#include "base/fail.hpp"
#include "cells/quadtree/quadtree.hpp"
#include "cells/quadtree/reduction.hpp"
#include "cells/view_access.hpp"

namespace tilelife::detail {
namespace {

/// The caller's array, as squares of the plane to which live cells are added.
class DensityGrid {
 public:
  DensityGrid(Point origin, int level, CellView out) : origin_(origin), level_(level), out_(out) {}

  [[nodiscard]] int level() const { return level_; }
  [[nodiscard]] Point origin() const { return origin_; }
  [[nodiscard]] Int128 column_of(Int128 x) const { return (x - origin_.x) >> level_; }
  [[nodiscard]] Int128 row_of(Int128 y) const { return (y - origin_.y) >> level_; }

  [[nodiscard]] Rect window() const {
    const auto end = [&](std::int64_t start, std::size_t count) {
      return static_cast<std::int64_t>(
          std::min<Int128>(start + (Int128{count} << level_), kPlane.right));
    };
    return {origin_.x, origin_.y, end(origin_.x, out_.width()), end(origin_.y, out_.height())};
  }

  void add(Int128 column, Int128 row, double cells) const {
    if (column < 0 || row < 0 || column >= out_.width() || row >= out_.height()) return;
    std::uint8_t* const element =
        address_of(out_, {static_cast<std::int64_t>(column), static_cast<std::int64_t>(row)});
    store_element(element, load_element<float>(element) + static_cast<float>(cells * share_));
  }

 private:
  Point origin_;
  int level_;
  CellView out_;
  double share_ = std::ldexp(1, -2 * level_);
};

void add_spans(const CellSet& cells, const DensityGrid& blocks, std::size_t width) {
  // Whole numbers until a row of blocks is complete, so that rounding cannot add up.
  std::vector<std::uint64_t> counts(width);
  Int128 row = 0;
  const auto close_row = [&] {
    for (std::size_t i = 0; i < width; ++i) {
      if (counts[i] != 0) blocks.add(i, row, static_cast<double>(std::exchange(counts[i], 0)));
    }
  };
  const int piece_level = std::min(blocks.level(), 6);
  const Rect window = blocks.window();
  cells.visit(window, [&](const RowSpan& span) {
    if (blocks.row_of(span.y) != row) close_row();
    row = blocks.row_of(span.y);
    // Pieces are counted from a corner of the blocks near (0, 0), where nothing can overflow.
    const std::int64_t skew = window.left & ((1 << piece_level) - 1);
    const std::int64_t first_piece = window.left >> piece_level;
    for_each_piece(span.x - skew, span.words, 1 << piece_level,
                   [&](std::int64_t piece, std::uint64_t bits) {
                     const auto column = static_cast<std::uint64_t>((Int128{piece} - first_piece) >>
                                                                    (blocks.level() - piece_level));
                     if (column < width)
                       counts[column] += static_cast<unsigned>(std::popcount(bits));
                   });
  });
  close_row();
}

/// A square as large as a block lies in four of them, and all such squares are cut alike. So it is
/// enough to know, for each distinct square, its live cells on each side of those cuts.
void add_tree(const Quadtree& tree, const DensityGrid& blocks) {
  using Parts = std::array<double, 4>;  // Indexed like Quarters.
  const Int128 cut_x = blocks.origin().x - tree.root().left;
  const Int128 cut_y = blocks.origin().y - tree.root().top;
  const auto of_leaf = [&](const Leaf& leaf) {
    const auto west = static_cast<std::uint32_t>(low_bits(static_cast<std::size_t>(cut_x & 31)));
    Parts parts{};
    for (std::size_t y = 0; y < kLeafSide; ++y) {
      const std::size_t first = y < static_cast<std::size_t>(cut_y & 31) ? 0 : 2;
      parts[first] += std::popcount(leaf.rows[y] & west);
      parts[first + 1] += std::popcount(leaf.rows[y] & ~west);
    }
    return parts;
  };
  const auto of_node = [&](const std::array<Parts, 4>& quarters, int level) {
    const auto cut =
        static_cast<std::size_t>((cut_x >> (level - 1) & 1) + 2 * (cut_y >> (level - 1) & 1));
    Parts parts{};
    for (std::size_t q = 0; q < 4; ++q) {
      const std::size_t uncut = q ^ cut;  // Along these axes all of the quarter is on its own side.
      for (std::size_t i = 0; i < 4; ++i) parts[(q & uncut) | (i & ~uncut)] += quarters[q][i];
    }
    return parts;
  };
  auto parts_of = make_reduction<Parts>(tree.store(), of_leaf, of_node);

  const Rect window = blocks.window();
  for (std::vector<Square> waiting{tree.root()}; !waiting.empty();) {
    const Square square = waiting.back();
    waiting.pop_back();
    const Int128 last = square.side() - 1;
    if (square.ref == kEmpty || square.left >= window.right || square.top >= window.bottom ||
        square.left + last < window.left || square.top + last < window.top) {
      continue;
    }
    if (square.level > blocks.level()) {
      const Quarters& quarters = tree.store().quarters(square.ref);
      for (std::size_t i = 0; i < 4; ++i) waiting.push_back(square.quarter(i, quarters[i]));
      continue;
    }
    const Parts parts = parts_of(square.ref, square.level);
    for (std::size_t i = 0; i < 4; ++i) {
      blocks.add(blocks.column_of(square.left + (i & 1) * last),
                 blocks.row_of(square.top + (i >> 1) * last), parts[i]);
    }
  }
}

}  // namespace

void read_densities(const CellSet& cells, Point origin, int log2_scale, CellView out) {
  check_view(out);
  if (out.type() != CellType::float32) fail(ErrorKind::bad_input, "densities need a float array");
  if (log2_scale < 0 || log2_scale > 63) {
    fail(ErrorKind::bad_input, "the scale lies between 2^0 and 2^63, unlike 2^{}", log2_scale);
  }
  if (out.empty()) return;
  clear_view(out);
  const DensityGrid blocks(origin, log2_scale, out);
  const Quadtree* const tree = cells.as_quadtree();
  if (tree != nullptr && log2_scale >= kLeafLevel) return add_tree(*tree, blocks);
  require_finite_soup(cells, blocks.window());
  add_spans(cells, blocks, out.width());
}

}  // namespace tilelife::detail
