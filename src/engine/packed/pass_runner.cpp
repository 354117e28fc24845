#include "engine/packed/pass_runner.hpp"

#include <algorithm>

#include "engine/packed/cache_budget.hpp"
#include "engine/packed/node_rows.hpp"
#include "engine/packed/saved_halo.hpp"
#include "engine/packed/twisted_source.hpp"
#include "platform/buffer.hpp"

namespace tilelife::detail {
namespace {

/// Whether the tasks are runs of strips as tall as the board. What lies above and below a strip is
/// then its own cells, so a task saves only its two ends. On a long, low board, the other halos
/// would be many times the size of the board.
bool saves_only_ends(const Tiling& tiling, const Edges& edges) noexcept {
  return edges.has_halo == edges.wraps_y && tiling.shape().bands == 1 &&
         tiling.strips().count() > tiling.shape().groups;
}

}  // namespace

PassRunner::PassRunner(Context& context, Buffer* scratch) noexcept
    : context_(context),
      unfolded_(unfolded_edges(context.topology, context.rule)),
      lent_scratch_(scratch) {}

void PassRunner::prepare(const Rect& board, std::uint64_t generations, bool in_place,
                         int bits_per_cell, Uint128 other_bytes) {
  const PlanRequest request{
      .board = board,
      .edges = unfolded_.value_or(Edges::of_torus_if(context_.torus)),
      .in_place = in_place,
      .threads = context_.executor.threads(),
      .generations = static_cast<std::int64_t>(std::clamp<std::uint64_t>(generations, 1, kLongRun)),
      .bits_per_cell = bits_per_cell,
      .threads_per_node = threads_per_node(context_.executor.processors())};
  const unsigned slots = context_.executor.slots();
  // A lent buffer is lost if another runner fails to grow it.
  Buffer& buffer = lent_scratch_ != nullptr ? *lent_scratch_ : own_scratch_;
  if (tiling_ && request == request_ && slots == slots_ && buffer.size() >= scratch_bytes_) return;

  tiling_.reset();  // If this fails, the next call must not take the plan for a finished one.
  const Tiling tiling = plan_tiling(request, context_.options);
  const Rect tile = tiling.largest_tile();
  const std::int64_t halo = tiling.halo();
  const Rect region = saves_only_ends(tiling, request.edges)
                          ? Rect{0, 0, 0, board.bottom + 2 * halo}
                          : tiling.largest_region();
  work_bytes_ = round_up(
      tiling.is_narrow()
          ? narrow_scratch_bytes(tile.width(), tile.height() + 2 * halo, context_.kernels.lanes)
          : sliced_scratch_bytes(tile.height(), tiling.shape().depth),
      kCacheLine);
  tile_halo_bytes_ = in_place ? SavedHalo::bytes_needed(tile.width(), tile.height(), halo) : 0;
  region_halo_bytes_ =
      in_place ? SavedHalo::bytes_needed(region.width(), region.height(), halo) : 0;
  slot_bytes_ = work_bytes_ + 2 * tile_halo_bytes_;
  tasks_offset_ = slot_bytes_ * (tiling.task_count() > 1 ? slots : 1);

  const std::int64_t linked_tiles =
      tiling.shape().is_linked ? tiling.shape().bands * tiling.strips().count() : 0;
  const Uint128 bytes = tasks_offset_ + Uint128{region_halo_bytes_} * tiling.task_count() +
                        Uint128{work_bytes_} * linked_tiles;
  context_.cap.require(other_bytes + bytes, "the board with its scratch");
  scratch_bytes_ = static_cast<std::size_t>(bytes);
  buffer.reserve(scratch_bytes_);
  request_ = request;
  slots_ = slots;
  tiling_ = tiling;
}

unsigned PassRunner::threads() const noexcept {
  return tiling_
             ? static_cast<unsigned>(std::min<std::size_t>(request_.threads, tiling_->task_count()))
             : 1;
}

std::uint64_t PassRunner::next_depth(std::uint64_t remaining) const noexcept {
  const auto depth = static_cast<std::uint64_t>(tiling_->shape().depth);
  return remaining <= depth ? remaining : ceil_div(remaining, ceil_div(remaining, depth));
}

bool PassRunner::run(const Surface& from, Surface& to, std::uint64_t generations,
                     const PassPosition& position, StopToken stop) {
  const Rect& board = request_.board;
  const Uint128 bits = Uint128(board.right) * board.bottom * request_.bits_per_cell;
  const Pass pass{.kernels = context_.kernels,
                  .rule = context_.kernel_rule,
                  .board = board,
                  .position = position,
                  .edges = request_.edges,
                  .generations = static_cast<std::int64_t>(generations),
                  .from = from,
                  .to = to,
                  .prefetch = bits / 8 > Uint128{cache_budget().resident_bytes} * threads()};
  // This costs a few system calls once the pages are there, and a pass may meet a new bitmap.
  if (request_.threads_per_node != 0 && pass.prefetch) {
    for_each_node(*tiling_, context_.executor.processors(), [&](const Rect& rows, unsigned node) {
      from.move_to_node(rows, node);
      to.move_to_node(rows, node);
    });
  }
  const TorusSource torus(from, board);
  const TwistedSource twisted(from, board, joins_of(context_.topology));
  const CellSource* source = &from;
  if (context_.torus) source = &torus;
  if (unfolded_) source = &twisted;
  if (&from != &to) return run_tasks(pass, *source, stop);
  run_in_place(pass, *source);
  return true;
}

bool PassRunner::run_tasks(const Pass& pass, const CellSource& source, StopToken stop) {
  const Tiling& tiling = *tiling_;
  const TilingShape& shape = tiling.shape();
  const std::int64_t strips = tiling.strips().count();
  std::int64_t rounds = 1;
  for (std::int64_t i = 0; shape.is_linked && i < strips; ++i) {
    if (const Tile strip = tiling.whole_strip(i); tiling.links(strip.segments_across)) {
      rounds = std::max(rounds, count_linked_rounds(pass, strip, shape.bands));
    }
  }

  std::atomic<bool> whole = true;
  const auto run_round = [&](std::size_t task, std::size_t round, unsigned slot) {
    const std::int64_t band = static_cast<std::int64_t>(task) / shape.groups;
    for (std::int64_t i = 0, count = tiling.tile_count(task); i < count; ++i) {
      // A round that follows a skipped one must be skipped too, whatever becomes of the request.
      if (stop.requested() || !whole.load(std::memory_order_relaxed))
        return whole.store(false, std::memory_order_relaxed);
      const std::int64_t index = tiling.strip_of(task, i);
      const Tile strip = tiling.whole_strip(index);
      if (!shape.is_linked || !tiling.links(strip.segments_across)) {
        if (round == 0) advance(pass, tiling.tile(task, i), source, slot);
        continue;
      }
      const auto scratch_of = [&](std::int64_t row) {
        return scratch() + tasks_offset_ +
               static_cast<std::size_t>(row % shape.bands * strips + index) * work_bytes_;
      };
      advance_linked_tile(pass, strip, {band, shape.bands, scratch_of(band), scratch_of(band + 1)},
                          static_cast<std::int64_t>(round), source);
    }
  };
  context_.executor.run_rounds(tiling.task_count(), shape.groups, rounds, run_round);
  return whole;
}

void PassRunner::advance(const Pass& pass, const Tile& tile, const CellSource& source,
                         unsigned slot) const {
  const auto advance_tile = tiling_->is_narrow() ? advance_narrow_tile : advance_sliced_tile;
  advance_tile(pass, tile, source, scratch() + slot * slot_bytes_);
}

// Every task saves what it will need of the other tasks' cells, and only then does any write.
void PassRunner::run_in_place(const Pass& pass, const CellSource& board) {
  const auto halo_of = [&](std::size_t task) {
    Tile region = tiling_->region(task);
    if (saves_only_ends(*tiling_, pass.edges)) {
      region.cells.top = region.with_halo.top;
      region.cells.bottom = region.with_halo.bottom;
    }
    return SavedHalo(pass, board, region, scratch() + tasks_offset_ + task * region_halo_bytes_);
  };
  context_.executor.run_with_affinity(
      tiling_->task_count(),
      [&](std::size_t task, unsigned /*slot*/) { halo_of(task).save(board); });
  context_.executor.run_with_affinity(tiling_->task_count(), [&](std::size_t task, unsigned slot) {
    advance_in_place(pass, task, halo_of(task), slot);
  });
}

// The same within a task: a tile's halos are saved before the tile ahead of it is written.
void PassRunner::advance_in_place(const Pass& pass, std::size_t task, const CellSource& region,
                                  unsigned slot) const {
  const std::int64_t count = tiling_->tile_count(task);
  if (count == 1 && !saves_only_ends(*tiling_, pass.edges)) {
    return advance(pass, tiling_->tile(task, 0), region, slot);
  }

  const auto halo_of = [&](std::int64_t index) {
    return SavedHalo(pass, pass.from, tiling_->tile(task, index),
                     scratch() + slot * slot_bytes_ + work_bytes_ +
                         static_cast<std::size_t>(index % 2) * tile_halo_bytes_);
  };
  halo_of(0).save(region);
  for (std::int64_t i = 0; i < count; ++i) {
    if (i + 1 < count) halo_of(i + 1).save(region);
    advance(pass, tiling_->tile(task, i), halo_of(i), slot);
  }
}

}  // namespace tilelife::detail
