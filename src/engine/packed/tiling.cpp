#include "engine/packed/tiling.hpp"

#include <algorithm>
#include <bit>

#include "engine/packed/fold.hpp"

namespace tilelife::detail {
namespace {

constexpr std::int64_t kSegment = sliced::kSegmentCells;

/// Whether one strip is exactly as wide as the board, so that its seams can close a torus.
bool fills_one_strip(std::int64_t width, int most_segments) noexcept {
  return width >= kSegment && width <= most_segments * kSegment &&
         std::has_single_bit(static_cast<std::uint64_t>(width));
}

/// The segments of the next strip, when `span` cells are still to be covered.
int segments_for(std::int64_t span, std::int64_t halo, int most_segments) noexcept {
  const std::int64_t needed = ceil_div(span, kSegment);
  if (needed >= most_segments) return most_segments;
  const auto segments = static_cast<int>(std::bit_floor(static_cast<unsigned>(needed)));
  if (segments == needed) return segments;
  // Twice as many are better than leaving almost as many again to further strips.
  const std::int64_t further = ceil_div(span - segments * kSegment + 2 * halo, kSegment);
  return 4 * further >= std::int64_t{3} * segments ? 2 * segments : segments;
}

}  // namespace

Strips::Strips(std::int64_t width, const Edges& edges, std::int64_t halo,
               int most_segments) noexcept
    : width_(width),
      halo_(halo),
      overhang_(edges.has_halo && !(edges.wraps_x && fills_one_strip(width, most_segments)) ? halo
                                                                                            : 0),
      most_segments_(most_segments),
      stride_(most_segments * kSegment - 2 * halo),
      regular_(std::max<std::int64_t>(0, width + 2 * overhang_ - most_segments * kSegment) /
               stride_) {
  for (std::int64_t left = regular_ * stride_ - overhang_;;) {
    const Tile strip = strip_at(left, segments_for(width + overhang_ - left, halo, most_segments));
    last_[last_count_++] = strip;
    if (strip.cells.right == width) break;
    left = strip.cells.right - halo;
  }
}

Tile Strips::strip_at(std::int64_t left, int segments) const noexcept {
  const std::int64_t right = std::min(left + segments * kSegment, width_ + overhang_);
  return {.cells = {left == -overhang_ ? 0 : left + halo_, 0,
                    right == width_ + overhang_ ? width_ : right - halo_, 0},
          .with_halo = {left, 0, right, 0},
          .segments_across = segments};
}

Tile Strips::operator[](std::int64_t index) const noexcept {
  return index < regular_ ? strip_at(index * stride_ - overhang_, most_segments_)
                          : last_[index - regular_];
}

std::int64_t Strips::widest_count() const noexcept {
  return regular_ +
         std::count_if(last_.begin(), last_.begin() + last_count_,
                       [&](const Tile& strip) { return strip.segments_across == most_segments_; });
}

Tiling::Tiling(const Rect& board, const Edges& edges, const TilingShape& shape) noexcept
    : board_(board),
      edges_(edges),
      shape_(shape),
      halo_(is_single_tile() ? 0 : round_up(shape.depth, 8)),
      strips_(board.right, edges, is_narrow() ? 0 : halo_, shape.most_segments) {}

bool Tiling::is_single_tile() const noexcept {
  return is_narrow() && shape_.bands == 1 && shape_.narrow_tile_rows >= board_.bottom &&
         edges_.has_halo == edges_.wraps_y;
}

Rect Tiling::band(std::size_t task) const noexcept {
  const std::int64_t index = static_cast<std::int64_t>(task) / shape_.groups;
  return {0, even_split(board_.bottom, shape_.bands, index), board_.right,
          even_split(board_.bottom, shape_.bands, index + 1)};
}

// The narrower strips at the end all go to the last group, which even_split makes a short one.
std::int64_t Tiling::first_strip(std::int64_t group) const noexcept {
  if (group == 0) return 0;
  if (group == shape_.groups) return strips_.count();
  return even_split(strips_.widest_count(), shape_.groups, group);
}

std::int64_t Tiling::tile_count(std::size_t task) const noexcept {
  if (is_narrow()) return ceil_div(band(task).height(), shape_.narrow_tile_rows);
  const std::int64_t group = static_cast<std::int64_t>(task) % shape_.groups;
  return first_strip(group + 1) - first_strip(group);
}

std::int64_t Tiling::strip_of(std::size_t task, std::int64_t index) const noexcept {
  return is_narrow() ? 0 : first_strip(static_cast<std::int64_t>(task) % shape_.groups) + index;
}

Tile Tiling::tile(std::size_t task, std::int64_t index) const noexcept {
  Rect rows = band(task);
  if (is_narrow()) {
    rows.top += index * shape_.narrow_tile_rows;
    rows.bottom = std::min(rows.bottom, rows.top + shape_.narrow_tile_rows);
  }
  return with_rows(strips_[strip_of(task, index)], rows);
}

Tile Tiling::whole_strip(std::int64_t strip) const noexcept {
  return with_rows(strips_[strip], board_);
}

Tile Tiling::with_rows(Tile strip, const Rect& rows) const noexcept {
  const std::int64_t halo_rows = std::min(halo_, shape_.depth);
  strip.cells.top = rows.top;
  strip.cells.bottom = rows.bottom;
  strip.with_halo.top = rows.top - halo_rows;
  strip.with_halo.bottom = rows.bottom + halo_rows;
  if (!edges_.has_halo) strip.with_halo = strip.with_halo.intersection(board_);
  return strip;
}

bool Tiling::links(int segments_across) const noexcept {
  constexpr std::int64_t kLeastBandRows = 4;  // A round is half of that, and rows go in pairs.
  return shape_.is_linked &&
         board_.bottom / shape_.bands >= kLeastBandRows * (sliced::kSegments / segments_across);
}

Tile Tiling::region(std::size_t task) const noexcept {
  const Tile first = tile(task, 0);
  const Tile last = tile(task, tile_count(task) - 1);
  return {first.cells.hull(last.cells), first.with_halo.hull(last.with_halo)};
}

double Tiling::cells_updated() const noexcept {
  const std::int64_t depth = shape_.depth;
  double rows = 0;
  for (std::size_t task = 0; task < task_count(); ++task) {
    for (std::int64_t i = 0; i < tile_count(task); ++i) {
      const Tile part = tile(task, i);
      const bool is_linked = links(part.segments_across);
      const Fold fold(is_linked ? board_ : part.cells, part.segments_across, depth, board_.bottom,
                      edges_, is_linked ? static_cast<std::int64_t>(task) / shape_.groups : 0,
                      is_linked ? shape_.bands : 1);
      rows += static_cast<double>(depth * (fold.band_rows - (fold.is_ring ? 0 : depth + 1)));
    }
  }
  return rows * sliced::kSegments * kSegment;
}

Rect Tiling::largest_tile() const noexcept {
  const std::int64_t rows = ceil_div(board_.bottom, shape_.bands);
  return {0, 0, std::min(board_.right, shape_.most_segments * kSegment),
          is_narrow() ? std::min(rows, shape_.narrow_tile_rows) : rows};
}

Rect Tiling::largest_region() const noexcept {
  const std::int64_t width =
      std::max(region(0).cells.width(), region(task_count() - 1).cells.width());
  return {0, 0, width, ceil_div(board_.bottom, shape_.bands)};
}

}  // namespace tilelife::detail
