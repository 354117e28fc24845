#include "kernel/folded/fold.hpp"

#include <bit>

#include "base/bits.hpp"

namespace tilelife::detail {
namespace {

/// One of the coordinates that a patch's number is made of: number / stride % count.
struct PatchField {
  std::int64_t stride;
  std::int64_t count;
};

PatchBits patches_with(PatchField field, std::int64_t first, std::int64_t end,
                       std::size_t lanes) noexcept {
  const int log2_lanes = std::countr_zero(lanes);
  const std::int64_t span = field.stride * field.count;
  const auto period = static_cast<std::size_t>(std::max<std::int64_t>(1, span >> log2_lanes));
  const std::uint64_t repeat = ~std::uint64_t{0} / low_bits(period);
  PatchBits bits{};
  for (std::size_t word = 0; word < lanes; ++word) {
    const auto before = [&](std::int64_t value) {
      const std::int64_t numbers = value * field.stride - (std::int64_t(word) & (span - 1));
      return low_bits(static_cast<std::size_t>(-(-numbers >> log2_lanes)));
    };
    bits[word] = (before(end) & ~before(first)) * repeat;
  }
  return bits;
}

/// `step` is -1 for the neighbour before, and 1 for the one after.
Hop hop_along(PatchField field, std::int64_t step, bool wraps, std::size_t lanes) noexcept {
  const std::int64_t outermost = step < 0 ? 0 : field.count - 1;
  const PatchBits at_edge = patches_with(field, outermost, outermost + 1, lanes);
  Hop hop{};
  for (std::size_t word = 0; word < lanes; ++word) {
    const auto take = [&](std::uint64_t patches, std::int64_t distance) {
      if (patches == 0) return;
      const std::int64_t from = static_cast<std::int64_t>(word) + distance;
      const std::int64_t shift = from >> std::countr_zero(lanes);
      const auto source = static_cast<std::uint32_t>(static_cast<std::size_t>(from) & (lanes - 1));
      hop.source[2 * word] = 2 * source;
      hop.source[2 * word + 1] = 2 * source + 1;
      (distance < 0 ? hop.left : hop.right)[word] = static_cast<std::uint64_t>(std::abs(shift));
      (distance < 0 ? hop.from_left : hop.from_right)[word] = patches;
    };
    // If a word has patches of both kinds, the two distances differ by whole vectors.
    take(~at_edge[word], step * field.stride);
    if (wraps) take(at_edge[word], -step * field.stride * (field.count - 1));
  }
  return hop;
}

/// Columns are stepped in pairs, and have a ghost at each end.
std::int64_t plane_pitch_for(FoldAxis columns, std::size_t words) noexcept {
  return (round_up(columns.length, 2) + 2) * static_cast<std::int64_t>(8 * words);
}

}  // namespace

Fold::Fold(FoldAxis columns, FoldAxis rows, std::size_t words, Wraps edges,
           std::int64_t state_bits) noexcept
    : FoldPlaces{.across = columns,
                 .down = rows,
                 .lines = static_cast<std::int64_t>(64 * words) / columns.patches,
                 .planes = state_bits,
                 .plane_pitch = plane_pitch_for(columns, words),
                 .pitch = state_bits * plane_pitch_for(columns, words),
                 .lanes = words},
      wraps(edges) {
  const PatchField column{lines, across.patches};
  const PatchField row{1, down.patches};
  west = hop_along(column, -1, wraps.sides, lanes);
  east = hop_along(column, 1, wraps.sides, lanes);
  north = hop_along(row, -1, wraps.ends, lanes);
  south = hop_along(row, 1, wraps.ends, lanes);
  wide = patches_with(column, 0, across.full, lanes);
  tall = patches_with(row, 0, down.full, lanes);
  first_board = patches_of(0);
}

PatchBits Fold::patches_in(const Rect& grid) const noexcept {
  PatchBits bits = patches_with({lines, across.patches}, grid.left, grid.right, lanes);
  const PatchBits in_lines = patches_with({1, lines}, grid.top, grid.bottom, lanes);
  for (std::size_t word = 0; word < lanes; ++word) bits[word] &= in_lines[word];
  return bits;
}

}  // namespace tilelife::detail
