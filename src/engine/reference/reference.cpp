// The reference. Every other engine is judged by it, so it is written to be checked by eye. It uses
// nothing but the standard library and the public Rule and Topology.

#include "engine/reference/reference.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

namespace tilelife::detail::reference {
namespace {

std::int64_t wrap(std::int64_t value, std::int64_t length) {
  return (value % length + length) % length;
}

}  // namespace

Edges::Seam::Seam(const std::string& size, Boundary boundary)
    : mirrored(size.find('*') != std::string::npos || boundary == Boundary::cross) {
  const std::size_t sign = size.find_first_of("+-");
  shift = sign == std::string::npos ? 0 : std::stoll(size.substr(sign));
}

Edges::Edges(const Topology& topology) : Edges(topology, to_string(topology)) {}

Edges::Edges(const Topology& topology, const std::string& suffix)
    : width_(static_cast<std::int64_t>(topology.width())),
      height_(static_cast<std::int64_t>(topology.height())),
      boundary_(topology.boundary()),
      across_(suffix.substr(0, suffix.find(',')), boundary_),
      down_(suffix.substr(suffix.find(',') + 1), boundary_) {}

std::optional<Point> Edges::seen_outside(std::int64_t x, std::int64_t y) const {
  const std::int64_t w = width_;
  const std::int64_t h = height_;
  const bool left = x < 0;
  const bool right = x >= w;
  const bool above = y < 0;
  const bool below = y >= h;

  if (boundary_ == Boundary::dead) return std::nullopt;
  if ((boundary_ == Boundary::cross || boundary_ == Boundary::sphere) && (left || right) &&
      (above || below)) {
    return Point{std::clamp<std::int64_t>(x, 0, w - 1), std::clamp<std::int64_t>(y, 0, h - 1)};
  }
  if (boundary_ == Boundary::sphere) {
    if (above) return Point{0, x};
    if (below) return Point{w - 1, x};
    return Point{y, left ? 0 : w - 1};
  }
  if (above) x = across_.mirrored ? w - 1 - across_.shift - x : x - across_.shift;
  if (below) x = across_.mirrored ? w - 1 - across_.shift - x : x + across_.shift;
  if (left) y = down_.mirrored ? h - 1 - down_.shift - y : y - down_.shift;
  if (right) y = down_.mirrored ? h - 1 - down_.shift - y : y + down_.shift;
  return Point{wrap(x, w), wrap(y, h)};
}

std::optional<Point> seen_on_strip(const Topology& topology, std::int64_t x, std::int64_t y) {
  const auto bring_on = [&](std::int64_t& coordinate, std::uint64_t side) {
    const auto length = static_cast<std::int64_t>(side);
    if (length == 0 || (coordinate >= 0 && coordinate < length)) return true;
    coordinate = wrap(coordinate, length);
    return topology.boundary() == Boundary::torus;
  };
  if (bring_on(x, topology.width()) && bring_on(y, topology.height())) return Point{x, y};
  return std::nullopt;
}

bool step_board(const Rule& rule, const Topology& topology, const std::vector<std::uint8_t>& now,
                std::vector<std::uint8_t>& next, const std::function<bool()>& should_stop) {
  const auto width = static_cast<std::int64_t>(topology.width());
  const auto height = static_cast<std::int64_t>(topology.height());
  const Edges edges(topology);
  const auto cell = [&, cells = now.data()](std::int64_t x, std::int64_t y) -> unsigned {
    const std::optional<Point> seen = edges.seen_at(x, y);
    return seen ? cells[seen->y * width + seen->x] : 0;
  };

  for (std::int64_t y = 0; y < height; ++y) {
    if (should_stop()) return false;
    for (std::int64_t x = 0; x < width; ++x) {
      unsigned neighbourhood = 0;
      // Left to itself, GCC keeps these loops and the reference takes twice as long.
#pragma GCC unroll 3
      for (int dy = -1; dy <= 1; ++dy) {
#pragma GCC unroll 3
        for (int dx = -1; dx <= 1; ++dx) {
          neighbourhood = neighbourhood << 1 | cell(x + dx, y + dy);
        }
      }
      next[y * width + x] = rule.next_state(neighbourhood) ? 1 : 0;
    }
  }
  return true;
}

Plane step_plane(const Rule& rule, const Topology& topology, const Plane& now,
                 const std::function<void(Point cell)>& grow) {
  // Each listed cell is one bit in the neighbourhoods of nine cells.
  using Sighting = std::pair<Point, unsigned>;
  std::vector<Sighting> sightings;
  sightings.reserve(9 * now.cells.size());
  unsigned bit = 1U << 8;
  for (int dy = -1; dy <= 1; ++dy) {
    for (int dx = -1; dx <= 1; ++dx, bit >>= 1) {
      for (const Point listed : now.cells) {
        const std::optional<Point> cell = seen_on_strip(topology, listed.x - dx, listed.y - dy);
        if (cell) sightings.emplace_back(*cell, bit);
      }
    }
  }
  std::ranges::sort(sightings, ReadingOrder(), &Sighting::first);

  const unsigned empty_space = now.background ? 0b111'111'111 : 0;
  Plane next{.background = rule.next_state(empty_space)};
  for (auto sighting = sightings.begin(); sighting != sightings.end();) {
    const Point cell = sighting->first;
    unsigned neighbourhood = 0;
    for (; sighting != sightings.end() && sighting->first == cell; ++sighting) {
      neighbourhood |= sighting->second;
    }
    if (rule.next_state(neighbourhood ^ empty_space) == next.background) continue;
    grow(cell);
    next.cells.insert(next.cells.end(), cell);
  }
  return next;
}

}  // namespace tilelife::detail::reference
