#include "engine/bytes/byte_pass.hpp"

#include <algorithm>
#include <cstring>

#include "cells/view_access.hpp"
#include "platform/machine.hpp"

namespace tilelife::detail {
namespace {

constexpr std::int64_t kWidestTile = 1 << 15;    // A few rows of it stay in the level 2 cache.
constexpr std::int64_t kSmallestTask = 1 << 17;  // About 10 microseconds, which pays for a fork.
constexpr std::int64_t kLargestTask = 1 << 24;
constexpr std::int64_t kTasksPerThread = 4;

// In place, each band keeps copies of the rows just outside it, and of two of its own.
constexpr std::size_t kScratchRows = 4;

TileGrid choose_tiles(const Context& context, const Rect& board, bool in_place) {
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

BytePass::BytePass(Context& context, const Rect& board, bool in_place)
    : context_(context),
      board_(board),
      tiles_(choose_tiles(context, board, in_place)),
      threads_(context.executor.threads()) {}

const std::uint8_t* BytePass::row_at(ConstCellView cells, std::int64_t y) const noexcept {
  if (y >= 0 && y < board_.bottom) return address_of(cells, {0, y});
  return context_.torus ? address_of(cells, {0, floor_mod(y, board_.bottom)}) : nullptr;
}

ByteRows BytePass::rows_of(const Rect& tile, std::size_t count) const noexcept {
  return {.count = count,
          .begin = static_cast<std::size_t>(tile.left),
          .end = static_cast<std::size_t>(tile.right),
          .width = static_cast<std::size_t>(board_.right),
          .wrap = context_.torus};
}

bool BytePass::step(ConstCellView from, CellView to, StopToken stop) const {
  const bool bypass_cache = outgrows_caches(Uint128(board_.right) * board_.bottom);
  return run_unless_stopped(context_.executor, tiles_.count(), stop, [&](std::size_t task) {
    const Rect tile = tiles_[task];
    constexpr std::int64_t kMostRows = ByteRows::kMostRows;
    for (std::int64_t y = tile.top, count = 0; y < tile.bottom; y += count) {
      count = tile.bottom - y >= kMostRows ? kMostRows : 1;
      ByteRows rows = rows_of(tile, static_cast<std::size_t>(count));
      rows.bypass_cache = bypass_cache;
      for (std::int64_t i = 0; i < count + 2; ++i) rows.in[i] = row_at(from, y - 1 + i);
      for (std::int64_t i = 0; i < count; ++i) rows.out[i] = address_of(to, {0, y + i});
      context_.kernels.step_bytes(rows, context_.rule_supplier.never_compiling());
    }
    if (bypass_cache) context_.kernels.finish_streaming();
  });
}

Uint128 BytePass::in_place_scratch_bytes() const noexcept {
  return Uint128(board_.right) * kScratchRows * tiles_.count();
}

void BytePass::step_in_place(CellView cells, std::uint8_t* scratch) const {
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
      ByteRows rows = rows_of(band, 1);
      rows.in = {above, old_row, y + 1 < band.bottom ? row_at(cells, y + 1) : scratch_row(task, 1)};
      rows.out = {address_of(cells, {0, y})};
      context_.kernels.step_bytes(rows, context_.rule_supplier.never_compiling());
      above = old_row;
    }
  });
}

}  // namespace tilelife::detail
