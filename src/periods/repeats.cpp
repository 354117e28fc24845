#include "periods/repeats.hpp"

#include <cstring>

#include "cells/bitmap.hpp"
#include "cells/digest.hpp"
#include "cells/pattern_state.hpp"
#include "cells/queries.hpp"
#include "diff/tally.hpp"
#include "rule/rule_table.hpp"

namespace tilelife::detail {
namespace {

const Bitmap* bitmap_in(const Pattern& pattern) {
  return dynamic_cast<const Bitmap*>(PatternAccess::state(pattern).cells.get());
}

/// The sum of the aligned words, each times a key for its place, modulo 2^64 - 1. Being linear, it
/// is the same however the cells are stored and cut, which `auto` may change in mid-run. At one
/// multiplication a word, it is several times as fast as the digest.
std::uint64_t hash_board(const Pattern& board) {
  constexpr std::uint64_t kColumnStep = 0x9E3779B97F4A7C15;
  constexpr std::uint64_t kRowStep = 0xD1B54A32D192ED03;
  const auto term = [](std::uint64_t word, std::uint64_t place) {
    const Uint128 product = Uint128{word} * (place ^ place >> 29);
    return (product >> 64) + static_cast<std::uint64_t>(product);
  };
  Uint128 total = 0;
  PatternAccess::state(board).cells->visit(kPlane, [&](const RowSpan& span) {
    const auto shift = static_cast<unsigned>(span.x & 63);
    std::uint64_t place = ((span.x >> 6) + 1) * kColumnStep + span.y * kRowStep;
    Uint128 sum = 0;
    for (const std::uint64_t word : span.words) {
      sum += term(word << shift, place);
      place += kColumnStep;
      if (shift != 0) sum += term(word >> (64 - shift), place);
    }
    total += sum;
  });
  return static_cast<std::uint64_t>(total % ~std::uint64_t{0});
}

/// What positions are measured from: the live cells' corner along the axes that have no edges.
template <class Cells>
Point anchor_of(const Cells& cells) {
  const Topology topology = cells.topology();
  if (topology.is_bounded()) return {};
  const Box bounds = cells.bounds().value_or(Box{});
  return {topology.width() == 0 ? bounds.x : 0, topology.height() == 0 ? bounds.y : 0};
}

/// A bounded board holds its background among its cells.
template <class Cells>
bool on_live_background(const Cells& cells) {
  return !cells.topology().is_bounded() && has_live_background(cells.rule(), cells.generation());
}

/// Never expands a quadtree.
template <class Cells>
std::uint64_t anchored_digest(const Cells& cells, Point anchor) {
  return move_digest(cells.digest(), cell_digest(-Int128{anchor.x}, -Int128{anchor.y}));
}

bool equal_bitmaps(const Bitmap& a, const Bitmap& b) {
  const auto bytes = static_cast<std::size_t>(ceil_div(a.width(), 8));
  for (std::int64_t y = 0; y < a.height(); ++y) {
    if (std::memcmp(a.row(y), b.row(y), bytes) != 0) return false;
  }
  return true;
}

bool equal_cells(const Pattern& a, const Pattern& b) {
  const Bitmap* const bitmap_a = bitmap_in(a);
  const Bitmap* const bitmap_b = bitmap_in(b);
  if (bitmap_a != nullptr && bitmap_b != nullptr && bitmap_a->extent() == bitmap_b->extent()) {
    return equal_bitmaps(*bitmap_a, *bitmap_b);
  }
  const Tally tally = tally_words(WordList(*PatternAccess::state(a).cells),
                                  WordList(*PatternAccess::state(b).cells), 0);
  return tally.only_in_a + tally.only_in_b == 0;
}

}  // namespace

std::uint64_t fingerprint(const Universe& universe) {
  if (universe.topology().is_bounded()) return hash_board(universe.snapshot());
  return anchored_digest(universe, anchor_of(universe)) + (on_live_background(universe) ? 1 : 0);
}

std::optional<Point> displacement_between(const Pattern& earlier, const Pattern& later) {
  if (earlier.topology().is_bounded()) {
    return equal_cells(earlier, later) ? std::optional(Point{}) : std::nullopt;
  }
  const Point from = anchor_of(earlier);
  const Point to = anchor_of(later);
  if (on_live_background(earlier) != on_live_background(later) ||
      anchored_digest(earlier, from) != anchored_digest(later, to)) {
    return std::nullopt;
  }
  const Int128 dx = Int128{to.x} - from.x;
  const Int128 dy = Int128{to.y} - from.y;
  PatternState moved = PatternAccess::state(earlier);
  moved.cells = move_cells(std::move(moved.cells), dx, dy);
  if (!equal_cells(PatternAccess::make(std::move(moved)), later)) return std::nullopt;
  return Point{static_cast<std::int64_t>(dx), static_cast<std::int64_t>(dy)};
}

}  // namespace tilelife::detail
