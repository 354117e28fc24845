// A tile in the sliced layout, advanced as a wavefront.
//
// The tile is far larger than the level 1 cache, so it is taken a few rows, a wave, at a time, and
// each wave goes through every generation before the next is read. A generation needs the row
// below, so it must stop one row short of the one before it; the next wave makes that up:
//
//     generation 0    |1 1 1 1 1 1|2 2 2 2 2 2|3 3 3 3 3 3|r r|         read and sliced
//     generation 1      |1 1 1 1|2 2 2 2 2 2|3 3 3 3 3 3|4 4|r r|
//     generation 2        |1 1|2 2 2 2 2 2|3 3 3 3 3 3|4 4 4 4|         unsliced and written
//                     rows --->
//
// Even and odd generations have a buffer each. The two rows that a generation leaves for the next
// wave survive there, because later generations end earlier.
//
// Each generation also starts one row later. In a ring (see fold.hpp) it makes that up at the far
// end, where the two rows `r` that it needs are the first two of the generation before.

#include <algorithm>
#include <array>
#include <cstring>

#include "engine/packed/cache_budget.hpp"
#include "engine/packed/walls.hpp"

namespace tilelife::detail {
namespace {

std::size_t row_bytes(std::int64_t rows) noexcept {
  return static_cast<std::size_t>(rows) * sliced::kRowBytes;
}

std::int64_t buffer_rows(std::int64_t band_rows, std::int64_t depth) noexcept {
  return std::min(band_rows + 2 * depth, cache_budget().sliding_rows + depth + 1);
}

/// A load waits for an earlier store whose address agrees with its own in the low 12 bits, so the
/// two buffers are kept half a page out of step.
std::size_t buffer_bytes(std::int64_t rows) noexcept {
  return round_up(row_bytes(rows), 4096) + 2048;
}

/// Rows are numbered from the top of each band, and run on past its end into the next.
class Wavefront {
 public:
  Wavefront(const Pass& pass, const Tile& tile, const CellSource& source,
            std::uint8_t* scratch) noexcept
      : pass_(pass),
        tile_(tile),
        source_(source),
        depth_(pass.generations),
        fold_(tile.cells, tile.segments_across, depth_, pass.board.bottom, pass.torus),
        capacity_(buffer_rows(fold_.band_rows, depth_)),
        buffers_{scratch, scratch + buffer_bytes(capacity_)},
        ring_rows_(scratch + 2 * buffer_bytes(capacity_)),
        seams_(sliced::seams_for(tile.segments_across,
                                 pass.torus && tile.with_halo.width() == tile.cells.width())),
        walls_(pass, tile, fold_) {}

  void run() noexcept {
    const std::int64_t wave_rows = cache_budget().wave_rows;
    const std::int64_t last = end_of(depth_) + depth_;
    for (std::int64_t first = 0; first < last; first += wave_rows) {
      const std::int64_t end = std::min(first + wave_rows, last);
      if (end - top_row_ > capacity_) rewind(first);
      for (std::int64_t generation = 0; generation <= depth_ && 2 * generation < end;
           ++generation) {
        if (pass_.prefetch) prefetch_share(generation, first, end);
        make_rows(generation, first - generation, end - generation);
      }
      store(std::max(depth_, first - depth_), end - depth_);
    }
  }

 private:
  [[nodiscard]] std::uint8_t* row(std::int64_t generation, std::int64_t index) const noexcept {
    return buffers_[generation & 1] + row_bytes(index - top_row_);
  }

  /// A generation has the rows from its own number up to this.
  [[nodiscard]] std::int64_t end_of(std::int64_t generation) const noexcept {
    return fold_.band_rows + (fold_.is_ring ? generation : -generation);
  }

  /// Makes what the generation has of the rows [first, end).
  void make_rows(std::int64_t generation, std::int64_t first, std::int64_t end) const noexcept {
    const std::int64_t top = std::max(first, generation);
    const std::int64_t bottom = std::min(end, end_of(generation));
    if (top < bottom) {
      std::uint8_t* const rows = row(generation, top);
      const auto count = static_cast<std::size_t>(bottom - top);
      if (generation == 0) {
        for_each_band(tile_.with_halo, rows, top, bottom,
                      [&](const Rect& area, BitRows to) { source_.read(area, to); });
        pass_.kernels.slice(rows, count);
      } else {
        pass_.kernels.step_sliced(row(generation - 1, top - 1), rows, count, seams_, pass_.rule);
      }
      walls_.clear(rows, top, bottom);
    }
    if (!fold_.is_ring || generation == depth_) return;
    std::uint8_t* const kept = ring_rows_ + row_bytes(2 * generation);
    if (top == generation) {
      pass_.kernels.rotate_segments(row(generation, top), kept, 2, tile_.segments_across);
    }
    if (first <= bottom && bottom < end) std::memcpy(row(generation, bottom), kept, row_bytes(2));
  }

  void store(std::int64_t first, std::int64_t end) const noexcept {
    if (first >= end) return;
    pass_.kernels.unslice(row(depth_, first), static_cast<std::size_t>(end - first));
    for_each_band(tile_.cells, row(depth_, first), first, end,
                  [&](const Rect& area, BitRows from) { pass_.write(area, from); });
  }

  /// Calls `action(area, rows)` for what each band has of `limit` in the rows [first, end), which
  /// `data` holds. They are no more than a band has.
  template <class Action>
  void for_each_band(const Rect& limit, std::uint8_t* data, std::int64_t first, std::int64_t end,
                     const Action& action) const noexcept {
    const std::int64_t total = fold_.total_rows();
    std::int64_t index = first;
    for (int segment = 0; segment < sliced::kSegments;
         segment += tile_.segments_across, index += fold_.band_rows) {
      if (index >= total) index %= total;
      const BitRows rows{data, sliced::kRowBytes, std::size_t(segment) * sliced::kSegmentCells};
      // Rows past the end of the ring are those at its start.
      for (std::int64_t top = index; top + end - first > 0; top -= total) {
        const Rect whole{tile_.with_halo.left, fold_.top + top, tile_.with_halo.right,
                         fold_.top + top + end - first};
        const Rect part = whole.intersection(limit).intersection(
            {whole.left, fold_.top, whole.right, fold_.top + total});
        if (!part.empty()) action(part, rows.within(whole, part));
      }
    }
  }

  /// Memory works while the core does: even generations fetch a share of the next wave, and odd
  /// ones of the rows that this wave will replace. A larger burst would stall the core.
  void prefetch_share(std::int64_t generation, std::int64_t first,
                      std::int64_t end) const noexcept {
    const std::int64_t ahead = first + generation / 2 * prefetch_rows_;
    if (ahead >= end) return;
    const auto prefetch = [&](const Surface& surface, const Rect& limit, std::int64_t top,
                              std::int64_t last) {
      if (top < 0 || top >= last) return;
      for_each_band(limit, buffers_[0], top, std::min(top + prefetch_rows_, last),
                    [&](const Rect& area, BitRows /*rows*/) { surface.prefetch(area); });
    };
    if (generation % 2 == 0) {
      prefetch(pass_.from, tile_.with_halo.intersection(pass_.board), ahead + end - first,
               end_of(0));
    } else if (&pass_.to != &pass_.from && ahead >= 2 * depth_) {
      prefetch(pass_.to, tile_.cells, ahead - depth_, end_of(depth_));
    }
  }

  /// Moves the rows still needed by the wave that starts at `first` to the top of the buffers.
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
  Fold fold_;
  std::int64_t capacity_;
  std::int64_t prefetch_rows_ = ceil_div(cache_budget().wave_rows, ceil_div(depth_ + 1, 2));
  std::int64_t top_row_ = 0;  // The row at the start of each buffer.
  std::array<std::uint8_t*, 2> buffers_;
  std::uint8_t* ring_rows_;  // Each generation's first two rows, as the band before sees them.
  const sliced::Seams& seams_;
  Walls walls_;
};

}  // namespace

void advance_sliced_tile(const Pass& pass, const Tile& tile, const CellSource& source,
                         std::uint8_t* scratch) noexcept {
  Wavefront(pass, tile, source, scratch).run();
}

std::size_t sliced_scratch_bytes(std::int64_t height, std::int64_t depth) noexcept {
  return 2 * buffer_bytes(buffer_rows(height + 2 * depth + 2, depth)) + row_bytes(2 * depth);
}

}  // namespace tilelife::detail
