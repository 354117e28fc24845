#include "engine/packed/stepping/twisted_ghosts.hpp"

#include "topology/edges.hpp"

namespace tilelife::detail {

TwistedGhosts::TwistedGhosts(const Fold& fold, const Topology& topology) {
  copies_.reserve(static_cast<std::size_t>(count(fold)));
  const auto add = [&](std::int64_t column, std::int64_t line, Point ghost) {
    const Point corner{fold.across.start_of(column), fold.down.start_of(line)};
    if (const std::optional<Point> seen = cell_seen_at(topology, ghost)) {
      const std::int64_t to = fold.bit_of(column, line, {ghost.x - corner.x, ghost.y - corner.y});
      for (std::int64_t plane = 0; plane < 8 * fold.pitch; plane += 8 * fold.plane_pitch) {
        copies_.push_back({plane + fold.bit_of(*seen), plane + to});
      }
    }
  };
  // A patch's frame reaches one cell into its neighbours, so some cells have several ghosts.
  for (std::int64_t column = 0; column < fold.across.patches && !fold.wraps.ends; ++column) {
    for (auto x = fold.across.start_of(column) - 1; x <= fold.across.start_of(column + 1); ++x) {
      add(column, 0, {x, -1});
      add(column, fold.down.patches - 1, {x, fold.down.cells});
    }
  }
  for (std::int64_t line = 0; line < fold.down.patches && !fold.wraps.sides; ++line) {
    for (auto y = fold.down.start_of(line) - 1; y <= fold.down.start_of(line + 1); ++y) {
      add(0, line, {-1, y});
      add(fold.across.patches - 1, line, {fold.across.cells, y});
    }
  }
}

Uint128 TwistedGhosts::count(const Fold& fold) noexcept {
  return Uint128{2} * fold.planes *
         (Uint128(fold.across.cells) + fold.down.cells +
          Uint128{2} * (fold.across.patches + fold.down.patches));
}

Uint128 TwistedGhosts::bytes_needed(const Fold& fold) noexcept {
  return count(fold) * sizeof(BitCopy);
}

}  // namespace tilelife::detail
