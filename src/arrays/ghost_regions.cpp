#include "arrays/ghost_regions.hpp"

#include "base/fail.hpp"

namespace tilelife::detail {
namespace {

/// `rect` grown by `cells` on each side that faces a neighbour.
Rect grown_towards_neighbours(const Rect& rect, const Ghosts& ghosts, std::int64_t cells) noexcept {
  const auto on = [&](Side side) { return ghosts.is_wall(side) ? 0 : cells; };
  return {rect.left - on(Side::left), rect.top - on(Side::top), rect.right + on(Side::right),
          rect.bottom + on(Side::bottom)};
}

}  // namespace

GhostRegions ghost_regions(Size block, const Ghosts& ghosts, std::uint64_t generations,
                           unsigned radius, Region region) {
  if (generations > ghosts.depth() / radius) {
    fail(ErrorKind::bad_input,
         "a step of {} needs {}as many ghost cells on each side, but the block has {}", generations,
         radius == 1 ? "" : fmt::format("{} times ", radius), ghosts.depth());
  }
  if (ghosts.depth() > std::min(block.width, block.height) / 2) {
    fail(ErrorKind::bad_input,
         "a {}x{} block cannot have {} ghost cells on each side; its size must include them",
         block.width, block.height, ghosts.depth());
  }
  if (block.width == 0 || block.height == 0) return {};

  const auto depth = static_cast<std::int64_t>(ghosts.depth());
  const auto spread = static_cast<std::int64_t>(generations * radius);
  const Rect own{depth, depth, static_cast<std::int64_t>(block.width) - depth,
                 static_cast<std::int64_t>(block.height) - depth};
  const Rect known = grown_towards_neighbours(own, ghosts, depth);
  const Rect inner = grown_towards_neighbours(own, ghosts, -spread);
  const auto piece = [&](const Rect& cells) {
    return GhostRegion{cells, cells.grown(spread, spread).intersection(known)};
  };

  switch (region) {
    case Region::all: return {piece(own)};
    case Region::interior: return {piece(inner)};
    case Region::rim:
      if (inner.empty()) return {piece(own)};
      return {piece({own.left, own.top, own.right, inner.top}),
              piece({own.left, inner.top, inner.left, inner.bottom}),
              piece({inner.right, inner.top, own.right, inner.bottom}),
              piece({own.left, inner.bottom, own.right, own.bottom})};
  }
  fail(ErrorKind::bad_input, "unknown region number {}", static_cast<int>(region));
}

}  // namespace tilelife::detail
