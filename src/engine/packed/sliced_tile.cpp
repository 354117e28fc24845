// A tile in the sliced layout, advanced as a wavefront.
//
// The tile is far larger than the level 1 cache, so it is taken a block of rows at a time, and each
// block goes through every generation before the next is read. A generation needs the row below, so
// it must stop one row short of the one before it; the next block makes that up:
//
//     generation 0    |1 1 1 1 1 1|2 2 2 2 2 2|3 3 3 3 3 3|    read and sliced
//     generation 1      |1 1 1 1|2 2 2 2 2 2|3 3 3 3 3 3|
//     generation 2        |1 1|2 2 2 2 2 2|3 3 3 3 3 3|        unsliced and written
//                     rows --->
//
// Even and odd generations have a buffer each. The two rows that a generation leaves for the next
// block survive there, because later generations end earlier.
//
// A tile less than eight segments wide is folded: cut into bands that share the rows of scratch.

#include <algorithm>
#include <array>
#include <cstring>

#include "engine/packed/block_sizes.hpp"
#include "engine/packed/tile.hpp"

namespace tilelife::detail {
namespace {

using sliced::kRowBytes;
using sliced::kSegmentCells;
using sliced::kSegments;

std::size_t row_bytes(std::int64_t rows) noexcept {
  return static_cast<std::size_t>(rows) * kRowBytes;
}

std::int64_t buffer_rows(std::int64_t band_rows, std::int64_t depth) noexcept {
  return std::min(band_rows + 2 * depth, block_sizes().sliding_rows + depth + 1);
}

/// A load waits for an earlier store whose address agrees with its own in the low 12 bits, so the
/// two buffers are kept half a page out of step.
std::size_t buffer_bytes(std::int64_t rows) noexcept {
  return round_up(row_bytes(rows), 4096) + 2048;
}

/// Keeps the cells just beyond the board's dead edges dead. What happens further out cannot get
/// past them. The west edge needs no help, since the seams bring in dead cells there.
class Walls {
 public:
  Walls(const Pass& pass, const Tile& tile, std::int64_t band_rows) noexcept {
    if (pass.torus) return;
    const int across = tile.segments_across;
    const std::int64_t east = pass.board.right - tile.reach.left;
    for (int band = 0; band < kSegments / across; ++band) {
      for (const std::int64_t y : {std::int64_t{-1}, pass.board.bottom}) {
        const std::int64_t row = y - tile.cells.top - band * band_rows;
        if (row < -pass.generations || row >= band_rows + pass.generations) continue;
        rows_[row_count_++] = {row,
                               static_cast<std::uint8_t>(~(((1 << across) - 1) << band * across))};
      }
      if (east < std::int64_t{across} * kSegmentCells) {
        column_ = sliced::column_offset(static_cast<int>(east % kSegmentCells));
        column_keeps_ &= static_cast<std::uint8_t>(~(1 << (band * across + east / kSegmentCells)));
      }
    }
  }

  /// `data` holds the rows [first, end).
  void clear(std::uint8_t* data, std::int64_t first, std::int64_t end) const noexcept {
    for (std::size_t i = 0; i < row_count_; ++i) {
      const auto [row, keeps] = rows_[i];
      if (row < first || row >= end) continue;
      std::uint8_t* const bytes = data + row_bytes(row - first);
      for (std::size_t at = 0; at < kRowBytes; ++at) bytes[at] &= keeps;
    }
    if (const std::uint8_t keeps = column_keeps_; keeps != 0xFF) {
      std::uint8_t* const column = data + column_;
      for (std::size_t at = 0; at < row_bytes(end - first); at += kRowBytes) column[at] &= keeps;
    }
  }

 private:
  struct WallRow {
    std::int64_t row;
    std::uint8_t keeps;
  };

  std::array<WallRow, std::size_t{2} * kSegments> rows_;
  std::size_t row_count_ = 0;
  std::size_t column_ = 0;
  std::uint8_t column_keeps_ = 0xFF;
};

/// Rows are numbered from the top of each band, so those of the upper halo are negative.
class Wavefront {
 public:
  Wavefront(const Pass& pass, const Tile& tile, const CellSource& source,
            std::uint8_t* scratch) noexcept
      : pass_(pass),
        tile_(tile),
        source_(source),
        depth_(pass.generations),
        band_rows_(folded_rows(tile.cells.height(), tile.segments_across)),
        capacity_(buffer_rows(band_rows_, depth_)),
        top_row_(-depth_),
        buffers_{scratch, scratch + buffer_bytes(capacity_)},
        seams_(sliced::seams_for(tile.segments_across,
                                 pass.torus && tile.reach.width() == tile.cells.width())),
        walls_(pass, tile, band_rows_) {
    // In place, each band overwrites the lower halo of the band above long before that is reached.
    if (&pass.from == &pass.to && tile.segments_across < kSegments) {
      lower_halo_ = scratch + 2 * buffer_bytes(capacity_);
      gather(lower_halo_, band_rows_, band_rows_ + depth_);
    }
  }

  void run() noexcept {
    const std::int64_t block_rows = block_sizes().block_rows;
    const std::int64_t last = band_rows_ + depth_;
    for (std::int64_t first = -depth_; first < last; first += block_rows) {
      const std::int64_t end = std::min(first + block_rows, last);
      if (end - top_row_ > capacity_) rewind(first);
      load(first, end);
      advance(first, end);
      store(std::max<std::int64_t>(0, first - depth_), end - depth_);
    }
  }

 private:
  [[nodiscard]] std::uint8_t* row(std::int64_t generation, std::int64_t index) const noexcept {
    return buffers_[generation & 1] + row_bytes(index - top_row_);
  }

  /// Calls `action(area, rows)` for what each band has of `limit` in the rows [first, end).
  template <class Action>
  void for_each_band(const Rect& limit, std::uint8_t* data, std::int64_t first, std::int64_t end,
                     const Action& action) const noexcept {
    std::int64_t top = tile_.cells.top;
    for (int segment = 0; segment < kSegments;
         segment += tile_.segments_across, top += band_rows_) {
      const Rect whole{tile_.reach.left, top + first, tile_.reach.right, top + end};
      const Rect part = whole.intersection(limit);
      if (part.empty()) continue;
      const BitRows rows{data, kRowBytes, static_cast<std::size_t>(segment) * kSegmentCells};
      action(part, rows.within(whole, part));
    }
  }

  void gather(std::uint8_t* data, std::int64_t first, std::int64_t end) const noexcept {
    for_each_band(tile_.reach, data, first, end,
                  [&](const Rect& area, BitRows rows) { source_.read(area, rows); });
  }

  void load(std::int64_t first, std::int64_t end) const noexcept {
    const std::int64_t saved = lower_halo_ != nullptr ? std::clamp(band_rows_, first, end) : end;
    gather(row(0, first), first, saved);
    if (saved < end) {
      std::memcpy(row(0, saved), lower_halo_ + row_bytes(saved - band_rows_),
                  row_bytes(end - saved));
    }
    pass_.kernels.slice(row(0, first), static_cast<std::size_t>(end - first));
    walls_.clear(row(0, first), first, end);
  }

  void advance(std::int64_t first, std::int64_t end) const noexcept {
    // Memory works while the core does: odd generations fetch a share of the next block, and even
    // ones of the rows that this block will replace. A larger burst would stall the core.
    const std::int64_t share = ceil_div(2 * (end - first), depth_ + depth_ % 2);
    for (std::int64_t generation = 1; generation <= depth_; ++generation) {
      const std::int64_t top = std::max(first - generation, generation - depth_);
      const std::int64_t bottom = end - generation;
      if (top >= bottom) return;
      if (const std::int64_t ahead = first + (generation - 1) / 2 * share;
          pass_.prefetch && ahead < end) {
        if (generation % 2 == 1) {
          prefetch(pass_.from, ahead + end - first, share);
        } else if (&pass_.to != &pass_.from) {
          prefetch(pass_.to, ahead - depth_, share);
        }
      }
      pass_.kernels.step_sliced(row(generation - 1, top - 1), row(generation, top),
                                static_cast<std::size_t>(bottom - top), seams_, pass_.rule);
      walls_.clear(row(generation, top), top, bottom);
    }
  }

  void prefetch(const Surface& surface, std::int64_t first, std::int64_t rows) const noexcept {
    const Rect limit =
        &surface == &pass_.from ? tile_.reach.intersection(pass_.board) : tile_.cells;
    for_each_band(limit, buffers_[0], first, first + rows,
                  [&](const Rect& area, BitRows /*rows*/) { surface.prefetch(area); });
  }

  void store(std::int64_t first, std::int64_t end) const noexcept {
    if (first >= end) return;
    pass_.kernels.unslice(row(depth_, first), static_cast<std::size_t>(end - first));
    for_each_band(tile_.cells, row(depth_, first), first, end,
                  [&](const Rect& area, BitRows rows) { pass_.to.write(area, rows); });
  }

  /// Moves the rows still needed by the block that starts at `first` to the top of the buffers.
  void rewind(std::int64_t first) noexcept {
    const std::int64_t kept = std::max(top_row_, first - depth_ - 1);
    for (const std::int64_t parity : {0, 1}) {
      std::memmove(buffers_[parity], row(parity, kept), row_bytes(first - kept));
    }
    top_row_ = kept;
  }

  const Pass& pass_;
  const Tile& tile_;
  const CellSource& source_;
  std::int64_t depth_;
  std::int64_t band_rows_;
  std::int64_t capacity_;
  std::int64_t top_row_;  // The row at the start of each buffer.
  std::array<std::uint8_t*, 2> buffers_;
  std::uint8_t* lower_halo_ = nullptr;
  const sliced::Seams& seams_;
  Walls walls_;
};

}  // namespace

void advance_sliced_tile(const Pass& pass, const Tile& tile, const CellSource& source,
                         std::uint8_t* scratch) noexcept {
  Wavefront(pass, tile, source, scratch).run();
}

std::size_t sliced_scratch_bytes(std::int64_t height, std::int64_t depth) noexcept {
  return 2 * buffer_bytes(buffer_rows(folded_rows(height, kSegments), depth)) + row_bytes(depth);
}

}  // namespace tilelife::detail
