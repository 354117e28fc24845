#include "engine/packed/twisted_source.hpp"

#include <algorithm>
#include <array>

#include "base/bits.hpp"
#include "engine/packed/tiling.hpp"

namespace tilelife::detail {
namespace {

/// Whether the rule is unchanged when the neighbours under `low` trade places with those that lie
/// `distance` bits higher.
bool survives_swap(const Rule& rule, unsigned low, unsigned distance) noexcept {
  for (unsigned cells = 0; cells < 512; ++cells) {
    const unsigned differing = (cells ^ cells >> distance) & low;
    if (rule.next_state(cells) != rule.next_state(cells ^ differing ^ differing << distance))
      return false;
  }
  return true;
}

bool is_straight(Join join) noexcept { return !join.mirrored && join.shift == 0; }

/// Where a position along a pair of edges lies after crossing them this many times, not yet
/// wrapped.
std::int64_t after_crossings(Join join, std::int64_t along, std::int64_t length,
                             std::int64_t crossings) noexcept {
  if (!join.mirrored)
    return along + static_cast<std::int64_t>(Int128{crossings} * join.shift % length);
  return crossings % 2 != 0 ? length - 1 - join.shift - along : along;
}

}  // namespace

std::optional<Edges> unfolded_edges(const Topology& topology, const Rule& rule) noexcept {
  if (!is_twisted(topology) || topology.boundary() == Boundary::sphere) return std::nullopt;
  const auto [top_and_bottom, left_and_right] = joins_of(topology);
  const Edges edges{true, is_straight(left_and_right), is_straight(top_and_bottom)};
  const bool is_too_narrow = !edges.wraps_x && topology.width() <= kNarrowWidth;  // For side halos.
  if (is_too_narrow || (top_and_bottom.mirrored && !survives_swap(rule, 0b001'001'001, 2)) ||
      (left_and_right.mirrored && !survives_swap(rule, 0b000'000'111, 6))) {
    return std::nullopt;
  }
  return edges;
}

void TwistedSource::read(const Rect& area, BitRows to) const noexcept {
  const Rect inside = area.intersection(board_);
  if (!inside.empty()) surface_.read(inside, to.within(area, inside));
  for (std::int64_t y = area.top; y < area.bottom; ++y) {
    const auto read_between = [&](std::int64_t left, std::int64_t right) {
      if (left < right) read_run({left, y}, right - left, to.within(area, {left, y, right, y + 1}));
    };
    const bool crosses_board = inside.contains(Point{inside.left, y});
    read_between(area.left, crosses_board ? inside.left : area.right);
    if (crosses_board) read_between(inside.right, area.right);
  }
}

void TwistedSource::read_run(Point first, std::int64_t count, BitRows to) const noexcept {
  const std::int64_t width = board_.right;
  const std::int64_t height = board_.bottom;
  const std::int64_t row = floor_mod(first.y, height);
  const std::int64_t downs = (first.y - row) / height;
  const bool is_reversed = joins_.top_and_bottom.mirrored && downs % 2 != 0;

  std::array<std::uint64_t, 64> words{};
  for (std::int64_t done = 0, length = 0; done < count; done += length, to.bit += length) {
    const std::int64_t along = after_crossings(joins_.top_and_bottom, first.x + done, width, downs);
    const std::int64_t x = floor_mod(along, width);
    const std::int64_t y =
        floor_mod(after_crossings(joins_.left_and_right, row, height, (along - x) / width), height);
    if (!is_reversed) {
      length = std::min(count - done, width - x);
      surface_.read({x, y, x + length, y + 1}, to);
      continue;
    }
    length = std::min({count - done, x + 1, 64 * std::ssize(words)});
    surface_.read({x + 1 - length, y, x + 1, y + 1}, {bytes_of(words.data()), 0});
    const std::int64_t used = ceil_div(length, 64);
    std::reverse(words.begin(), words.begin() + used);
    for (std::int64_t i = 0; i < used; ++i) words[i] = __builtin_bswap64(mirror_bytes(words[i]));
    copy_bits(to.data, to.bit, bytes_of(words.data()), 64 * used - length, length);
  }
}

}  // namespace tilelife::detail
