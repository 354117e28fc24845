#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "engine/packed/tile.hpp"

namespace tilelife::detail {

/// The widest board for the narrow layout.
inline constexpr std::int64_t kNarrowWidth = sliced::kSegmentCells;

/// The deepest pass that has halos. It leaves every strip at least as wide as its halo.
inline constexpr std::int64_t kMaxDepth = sliced::kSegmentCells / 4;

/// A board's columns, cut into strips of 8, 4, 2 or 1 segments that overlap by their halos.
/// All but the last few are alike, so this takes constant space.
class Strips {
 public:
  /// Each as a Tile of no rows.
  Strips(std::int64_t width, const Edges& edges, std::int64_t halo, int most_segments) noexcept;

  [[nodiscard]] std::int64_t count() const noexcept { return regular_ + last_count_; }
  [[nodiscard]] Tile operator[](std::int64_t index) const noexcept;

  /// How many have `most_segments`. They come first.
  [[nodiscard]] std::int64_t widest_count() const noexcept;

 private:
  [[nodiscard]] Tile strip_at(std::int64_t left, int segments) const noexcept;

  std::int64_t width_;
  std::int64_t halo_;
  std::int64_t overhang_;  // How far the outer strips reach beyond the board.
  int most_segments_;
  std::int64_t stride_;
  std::int64_t regular_;
  std::array<Tile, 6> last_;
  std::int64_t last_count_ = 0;
};

/// The choices that fix a Tiling.
struct TilingShape {
  std::int64_t depth = 1;   ///< The most generations in a pass.
  std::int64_t bands = 1;   ///< Tasks from top to bottom.
  std::int64_t groups = 1;  ///< Tasks from side to side, each a run of strips. 1 if narrow.
  int most_segments = sliced::kSegments;

  /// Whether the tiles of a strip are linked, where they are tall enough for that.
  bool is_linked = false;

  /// A narrow task is a column of tiles of at most this many rows. 0 for the sliced layout.
  std::int64_t narrow_tile_rows = 0;
};

/// How a pass divides a board: into tasks, which run in parallel, each a row or column of tiles.
class Tiling {
 public:
  Tiling(const Rect& board, const Edges& edges, const TilingShape& shape) noexcept;

  [[nodiscard]] const TilingShape& shape() const noexcept { return shape_; }
  [[nodiscard]] const Strips& strips() const noexcept { return strips_; }
  [[nodiscard]] bool is_narrow() const noexcept { return shape_.narrow_tile_rows != 0; }

  /// Whether one narrow tile holds the board. It then has no halo, so a pass can have any depth.
  [[nodiscard]] bool is_single_tile() const noexcept;

  /// The depth, rounded up so that tiles start on whole bytes. 0 for a single tile.
  [[nodiscard]] std::int64_t halo() const noexcept { return halo_; }

  [[nodiscard]] std::size_t task_count() const noexcept {
    return static_cast<std::size_t>(shape_.bands * shape_.groups);
  }
  [[nodiscard]] std::int64_t tile_count(std::size_t task) const noexcept;
  [[nodiscard]] Tile tile(std::size_t task, std::int64_t index) const noexcept;

  /// Which of the strips that tile lies in, and all of that strip as one tile.
  [[nodiscard]] std::int64_t strip_of(std::size_t task, std::int64_t index) const noexcept;
  [[nodiscard]] Tile whole_strip(std::int64_t strip) const noexcept;

  [[nodiscard]] bool links(int segments_across) const noexcept;

  /// The task's tiles together.
  [[nodiscard]] Tile region(std::size_t task) const noexcept;

  /// In a whole pass of the sliced layout, with the halos and the unused parts of vectors.
  [[nodiscard]] double cells_updated() const noexcept;

  /// Upper bounds on the sizes of tiles and regions, as rectangles at (0, 0).
  [[nodiscard]] Rect largest_tile() const noexcept;
  [[nodiscard]] Rect largest_region() const noexcept;

 private:
  [[nodiscard]] Tile with_rows(Tile strip, const Rect& rows) const noexcept;
  [[nodiscard]] Rect band(std::size_t task) const noexcept;
  [[nodiscard]] std::int64_t first_strip(std::int64_t group) const noexcept;

  Rect board_;
  Edges edges_;
  TilingShape shape_;
  std::int64_t halo_;
  Strips strips_;
};

}  // namespace tilelife::detail
