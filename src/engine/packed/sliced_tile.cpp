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
//
// Linked tiles take those rows from the next tile, so nothing is computed twice. A tile makes them
// at twice the row of their generation's number, and needs them a whole band later. Its work is
// therefore cut into rounds of half a band, and it may run a round ahead of the next tile.

#include <algorithm>
#include <array>
#include <cstring>

#include "engine/packed/cache_budget.hpp"
#include "engine/packed/walls.hpp"
#include "platform/buffer.hpp"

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

std::int64_t round_rows(const Fold& fold) noexcept { return fold.least_band_rows / 4 * 2; }

/// Rows are numbered from the top of each band, and run on past its end into the next.
class Wavefront {
 public:
  Wavefront(const Pass& pass, const Tile& tile, const Link& link, const CellSource& source) noexcept
      : pass_(pass),
        tile_(tile),
        source_(source),
        depth_(pass.generations),
        fold_(tile.cells, tile.segments_across, depth_, pass.board.bottom, pass.edges, link.index,
              link.count),
        capacity_(buffer_rows(fold_.band_rows, depth_)),
        first_rows_(link.scratch + kCacheLine),
        next_first_rows_(link.next_scratch + kCacheLine),
        buffers_{first_rows_ + row_bytes(2 * depth_),
                 first_rows_ + row_bytes(2 * depth_) + buffer_bytes(capacity_)},
        seams_(
            sliced::seams_for(tile.segments_across,
                              pass.edges.wraps_x && tile.with_halo.width() == tile.cells.width())),
        walls_(pass, tile, fold_) {}

  void run() noexcept { run_waves(0, end_of(depth_) + depth_, cache_budget().wave_rows); }

  /// Where the buffers stand is remembered in `state` from round to round.
  void run_round(std::int64_t round, std::uint8_t* state) noexcept {
    const std::int64_t rows = round_rows(fold_);
    if (round != 0) std::memcpy(&top_row_, state, sizeof top_row_);
    run_waves(round * rows, std::min((round + 1) * rows, end_of(depth_) + depth_),
              round_up(ceil_div(rows, ceil_div(rows, cache_budget().wave_rows)), 2));
    std::memcpy(state, &top_row_, sizeof top_row_);
  }

 private:
  void run_waves(std::int64_t start, std::int64_t last, std::int64_t wave_rows) noexcept {
    for (std::int64_t first = start; first < last; first += wave_rows) {
      const std::int64_t end = std::min(first + wave_rows, last);
      if (end - top_row_ > capacity_) rewind(first);
      // Round the end of a ring, the early generations are complete.
      const std::int64_t complete =
          pass_.prefetch ? 0 : std::max<std::int64_t>(0, first - fold_.band_rows) / 2;
      for (std::int64_t generation = complete; generation <= depth_ && 2 * generation < end;
           ++generation) {
        if (pass_.prefetch) prefetch_share(generation, first, end);
        make_rows(generation, first - generation, end - generation);
      }
      store(std::max(depth_, first - depth_), end - depth_);
    }
  }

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
    if (top == generation) {
      pass_.kernels.rotate_segments(row(generation, top), first_rows_ + row_bytes(2 * generation),
                                    2, tile_.segments_across);
    }
    if (first <= bottom && bottom < end) continue_bands(generation, row(generation, bottom));
  }

  /// Gives each band the first two rows of the next, which for the last band is in the next tile.
  void continue_bands(std::int64_t generation, std::uint8_t* to) const noexcept {
    constexpr std::size_t kBytes = 2 * sliced::kRowBytes;
    const std::uint8_t* const own = first_rows_ + row_bytes(2 * generation);
    const std::uint8_t* const next = next_first_rows_ + row_bytes(2 * generation);
    if (own == next || fold_.bands == 1) return void(std::memcpy(to, next, kBytes));
    const auto others = static_cast<std::uint8_t>(0xFF >> tile_.segments_across);
    for (std::size_t i = 0; i < kBytes; ++i) to[i] = next[i] ^ ((own[i] ^ next[i]) & others);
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
    const std::int64_t total = fold_.ring_rows;
    std::int64_t index = fold_.offset + first;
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
  std::uint8_t* first_rows_;  // Each generation's first two rows, as the band before sees them.
  const std::uint8_t* next_first_rows_;
  std::array<std::uint8_t*, 2> buffers_;
  const sliced::Seams& seams_;
  Walls walls_;
};

}  // namespace

void advance_sliced_tile(const Pass& pass, const Tile& tile, const CellSource& source,
                         std::uint8_t* scratch) noexcept {
  Wavefront(pass, tile, {0, 1, scratch, scratch}, source).run();
}

void advance_linked_tile(const Pass& pass, const Tile& strip, const Link& link, std::int64_t round,
                         const CellSource& source) noexcept {
  Wavefront(pass, strip, link, source).run_round(round, link.scratch);
}

std::int64_t count_linked_rounds(const Pass& pass, const Tile& strip, std::int64_t tiles) noexcept {
  const Fold fold(strip.cells, strip.segments_across, pass.generations, pass.board.bottom,
                  pass.edges, 0, tiles);
  return ceil_div(fold.least_band_rows + 2 + 2 * pass.generations, round_rows(fold));
}

std::size_t sliced_scratch_bytes(std::int64_t height, std::int64_t depth) noexcept {
  return kCacheLine + row_bytes(2 * depth) +
         2 * buffer_bytes(buffer_rows(height + 2 * depth + 4, depth));
}

}  // namespace tilelife::detail
