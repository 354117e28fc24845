#include "engine/packed/stepping/twisted_ghosts.hpp"

#include "topology/edges.hpp"

namespace tilelife::detail {

TwistedGhosts::TwistedGhosts(const Fold& fold, const Topology& topology) {
  // A patch's frame reaches one cell into its neighbours, so some cells have several ghosts.
  const auto add_side = [&](std::int64_t column, std::int64_t line, const Rect& ghosts) {
    const Point corner{fold.across.start_of(column), fold.down.start_of(line)};
    for (std::int64_t y = ghosts.top; y < ghosts.bottom; ++y) {
      for (std::int64_t x = ghosts.left; x < ghosts.right; ++x) {
        if (const std::optional<Point> seen = cell_seen_at(topology, {x, y}))
          append(fold.bit_of(*seen), fold.bit_of(column, line, {x - corner.x, y - corner.y}));
      }
    }
  };
  const std::int64_t width = fold.across.cells;
  const std::int64_t height = fold.down.cells;
  for (std::int64_t column = 0; column < fold.across.patches && !fold.wraps.ends; ++column) {
    const std::int64_t left = fold.across.start_of(column) - 1;
    const std::int64_t right = fold.across.start_of(column + 1) + 1;
    add_side(column, 0, {left, -1, right, 0});
    add_side(column, fold.down.patches - 1, {left, height, right, height + 1});
  }
  for (std::int64_t line = 0; line < fold.down.patches && !fold.wraps.sides; ++line) {
    const std::int64_t top = fold.down.start_of(line) - 1;
    const std::int64_t bottom = fold.down.start_of(line + 1) + 1;
    add_side(0, line, {-1, top, 0, bottom});
    add_side(fold.across.patches - 1, line, {width, top, width + 1, bottom});
  }

  const std::size_t in_first_plane = copies_.size();
  for (std::int64_t plane = 1; plane < fold.planes; ++plane) {
    const std::int64_t words = plane * fold.plane_pitch / 8;
    for (std::size_t i = 0; i < in_first_plane; ++i) {
      BitCopy copy = copies_[i];
      copy.from += words;
      copy.to += words;
      copies_.push_back(copy);
    }
  }
}

void TwistedGhosts::append(std::int64_t from_bit, std::int64_t to_bit) {
  const BitCopy next{from_bit >> 6, to_bit >> 6, std::uint64_t{1} << (to_bit & 63),
                     static_cast<int>((to_bit - from_bit) & 63)};
  if (!copies_.empty() && copies_.back().bit == next.bit && copies_.back().turn == next.turn) {
    BitCopy& last = copies_.back();
    if (last.count == 1) {
      last.from_step = next.from - last.from;
      last.to_step = next.to - last.to;
    }
    if (next.from == last.from + last.count * last.from_step &&
        next.to == last.to + last.count * last.to_step) {
      ++last.count;
      return;
    }
  }
  copies_.push_back(next);
}

}  // namespace tilelife::detail
