#include "engine/byte_tiles.hpp"

#include <algorithm>
#include <cstring>

#include "core/view_access.hpp"
#include "tilelife/machine.hpp"

namespace tilelife::detail {
namespace {

constexpr std::int64_t kWidestTile = 8192;       // Three rows of it stay in the level 1 cache.
constexpr std::int64_t kSmallestTask = 1 << 17;  // About 10 microseconds, which pays for a fork.
constexpr std::int64_t kLargestTask = 1 << 24;
constexpr std::int64_t kTasksPerThread = 4;

// In place, each band keeps copies of the rows just outside it, and of two of its own.
constexpr std::size_t kScratchRows = 4;

Blocks choose_tiles(const Context& context, const Rect& board, bool in_place) {
  const auto fixed_or = [](std::uint64_t fixed, std::int64_t side, std::int64_t otherwise) {
    return fixed != 0 ? static_cast<std::int64_t>(std::min<std::uint64_t>(fixed, side)) : otherwise;
  };
  const std::int64_t even_width = ceil_div(board.right, ceil_div(board.right, kWidestTile));
  const std::int64_t width =
      in_place ? board.right
               : fixed_or(context.options.tile_width(), board.right, round_up(even_width, 64));

  const std::int64_t tasks = context.executor.threads() * (in_place ? 1 : kTasksPerThread);
  const Uint128 share = Uint128(board.right) * board.bottom / tasks;
  const auto cells = static_cast<std::int64_t>(
      std::clamp<Uint128>(share, kSmallestTask, in_place ? kMaxCoordinate : kLargestTask));
  const std::int64_t rows = ceil_div(cells, std::min(width, board.right));
  const std::int64_t even_rows = ceil_div(board.bottom, ceil_div(board.bottom, rows));
  return {board, width, fixed_or(context.options.tile_height(), board.bottom, even_rows)};
}

}  // namespace

ByteTiles::ByteTiles(Context& context, const Rect& board, bool in_place)
    : context_(context),
      board_(board),
      tiles_(choose_tiles(context, board, in_place)),
      threads_(static_cast<unsigned>(
          std::min<std::size_t>(context.executor.threads(), tiles_.count()))) {}

const std::uint8_t* ByteTiles::row_at(ConstCellView cells, std::int64_t y) const noexcept {
  if (y >= 0 && y < board_.bottom) return address_of(cells, {0, y});
  return context_.torus ? address_of(cells, {0, floor_mod(y, board_.bottom)}) : nullptr;
}

void ByteTiles::step_row(ByteRow row, const Rect& tile) const noexcept {
  const auto column_sum = [&](std::int64_t x) -> std::uint8_t {
    if (x >= 0 && x < board_.right) return row.column_sum(static_cast<std::size_t>(x));
    return context_.torus ? row.column_sum(static_cast<std::size_t>(x < 0 ? board_.right - 1 : 0))
                          : 0;
  };
  row.west_sum = column_sum(tile.left - 1);
  row.east_sum = column_sum(tile.right);
  row.count = static_cast<std::size_t>(tile.width());
  for (const std::uint8_t** cells : {&row.above, &row.cells, &row.below}) {
    if (*cells != nullptr) *cells += tile.left;
  }
  row.out += tile.left;
  context_.kernels.step_bytes(row, context_.counts);
}

bool ByteTiles::step(ConstCellView from, CellView to, StopToken stop) const {
  // If the result cannot stay in the cache anyway, there is no need to read what it replaces.
  const bool bypass_cache =
      Uint128(board_.right) * board_.bottom > std::max<std::uint64_t>(cache_size(3), 8 << 20) / 2;
  std::atomic<bool> whole = true;
  context_.executor.run_with_affinity(tiles_.count(), [&](std::size_t task, unsigned /*slot*/) {
    if (stop.requested()) return whole.store(false, std::memory_order_relaxed);
    const Rect tile = tiles_[task];
    for (std::int64_t y = tile.top; y < tile.bottom; ++y) {
      step_row({.above = row_at(from, y - 1),
                .cells = row_at(from, y),
                .below = row_at(from, y + 1),
                .out = address_of(to, {0, y}),
                .bypass_cache = bypass_cache},
               tile);
    }
    if (bypass_cache) context_.kernels.finish_streaming();
  });
  return whole;
}

Uint128 ByteTiles::in_place_scratch_bytes() const noexcept {
  return Uint128(board_.right) * kScratchRows * tiles_.count();
}

void ByteTiles::step_in_place(CellView cells, std::uint8_t* scratch) const {
  const std::size_t width = cells.width();
  const auto scratch_row = [&](std::size_t task, std::size_t i) {
    return scratch + (task * kScratchRows + i) * width;
  };
  const auto save = [&](std::int64_t y, std::uint8_t* copy) {
    if (const std::uint8_t* row = row_at(cells, y)) return std::memcpy(copy, row, width);
    return std::memset(copy, 0, width);
  };
  context_.executor.run_with_affinity(tiles_.count(), [&](std::size_t task, unsigned /*slot*/) {
    save(tiles_[task].top - 1, scratch_row(task, 0));
    save(tiles_[task].bottom, scratch_row(task, 1));
  });
  context_.executor.run_with_affinity(tiles_.count(), [&](std::size_t task, unsigned /*slot*/) {
    const Rect band = tiles_[task];
    const std::uint8_t* above = scratch_row(task, 0);
    for (std::int64_t y = band.top; y < band.bottom; ++y) {
      std::uint8_t* const old_row = scratch_row(task, 2 + static_cast<std::size_t>(y % 2));
      save(y, old_row);
      step_row({.above = above,
                .cells = old_row,
                .below = y + 1 < band.bottom ? row_at(cells, y + 1) : scratch_row(task, 1),
                .out = address_of(cells, {0, y})},
               band);
      above = old_row;
    }
  });
}

}  // namespace tilelife::detail
