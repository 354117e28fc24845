#include "engine/auto/ladder.hpp"

#include <algorithm>
#include <atomic>
#include <limits>
#include <new>
#include <utility>

#include "cells/quadtree/quadtree.hpp"
#include "engine/packed/packed_core.hpp"
#include "kernel/tiles/register_kernels.hpp"

namespace tilelife::detail {
namespace {

/// Cells that end early after a stop request, which a long conversion would otherwise sit through.
class InterruptibleCells final : public CellSet {
 public:
  InterruptibleCells(std::shared_ptr<const CellSet> cells, StopToken stop)
      : cells_(std::move(cells)), stop_(stop) {}

  [[nodiscard]] bool were_whole() const noexcept { return !is_cut_; }

  void visit(const Rect& window, SpanVisitor visitor) const override {
    cells_->visit(window, [&](const RowSpan& span) {
      if (is_cut_) return;
      if (stop_.requested()) return is_cut_.store(true);
      visitor(span);
    });
  }
  [[nodiscard]] Rect extent() const noexcept override { return cells_->extent(); }
  [[nodiscard]] std::uint64_t bytes_held() const noexcept override { return cells_->bytes_held(); }
  [[nodiscard]] const Quadtree* as_quadtree() const noexcept override {
    return cells_->as_quadtree();
  }

 private:
  std::shared_ptr<const CellSet> cells_;
  StopToken stop_;
  mutable std::atomic<bool> is_cut_ = false;
};

/// The fewest dead rows or columns between these cells and an edge.
std::uint64_t gap_to_edges(const Rect& live, const Topology& topology) {
  const Rect board = cells_of(topology);
  std::int64_t gap = std::numeric_limits<std::int64_t>::max();
  if (!live.empty() && topology.width() != 0) gap = std::min(live.left, board.right - live.right);
  if (!live.empty() && topology.height() != 0) {
    gap = std::min({gap, live.top, board.bottom - live.bottom});
  }
  return static_cast<std::uint64_t>(gap);
}

}  // namespace

Ladder::Ladder(Context& context, const BackendStart& start) : context_(context) {
  const Topology& topology = context.topology;
  const auto is_roomy = [](std::uint64_t side) { return side == 0 || side > 8 * kLeastClearance; };
  // Under B0 the space beside an edge is never empty.
  const bool can_ignore_edges =
      !context.rule.next_state(0) && is_roomy(topology.width()) && is_roomy(topology.height());
  for (const EngineInfo& info : all_engines()) {
    if (info.suits_auto && (info.runs_on(topology) || (info.memoizes && can_ignore_edges))) {
      engines_[info.memoizes ? 2 : info.skips_cells ? 1 : 0] = &info;
    }
  }
  if (has(Rung::dense)) {
    dense_bytes_ = PackedCore(context, {.area = cells_of(topology)}).bytes_needed();
  }
  const Rung first = first_rung(*start.cells);
  stand_on(first, make(first, start));
}

Rung Ladder::first_rung(const CellSet& cells) const {
  const Quadtree* const tree = cells.as_quadtree();
  if (tree != nullptr && has(Rung::tree) &&
      (context_.topology == Topology() ||
       gap_to_edges(tree->bounds(), context_.topology) >= kLeastClearance)) {
    return Rung::tree;
  }
  if (!has(Rung::dense)) return Rung::tiles;
  if (!has(Rung::tiles)) return Rung::dense;
  // A pattern that is lost on its board. Even when full, sparse is half as quick as packed.
  constexpr unsigned kLeastBoardBytes = 1 << 17;
  const Uint128 bytes =
      tree != nullptr ? tree->expanded_leaves() * sizeof(Leaf) : Uint128{cells.bytes_held()};
  const bool is_soup = bytes == 0 && tree == nullptr && !cells.extent().empty();
  return !is_soup && !context_.rule.next_state(0) &&
                 dense_bytes_ > std::max<Uint128>(8 * bytes, kLeastBoardBytes)
             ? Rung::tiles
             : Rung::dense;
}

std::uint64_t Ladder::clearance() const {
  return gap_to_edges(context_.topology == Topology() ? Rect{} : backend_->bounds(),
                      context_.topology);
}

// The most that tiles may hold when they become a tree. The tree leaves this much, and shrinks into
// it when it is time to return.
std::uint64_t Ladder::handover_bytes() const noexcept { return context_.cap.bytes() / 4; }

// Each leaves room to return to the rung below, if there can be any.
std::unique_ptr<Backend> Ladder::make(Rung rung, BackendStart start) const {
  const std::uint64_t cap = context_.cap.bytes();
  if (rung == Rung::tiles && (dense_bytes_ < cap - cap / 8 || (backend_ && rung_ == Rung::dense))) {
    start.reserved = std::max(start.reserved, static_cast<std::uint64_t>(dense_bytes_));
  }
  std::unique_ptr<Backend> backend = engine_on(rung)->make(context_, start);
  if (rung == Rung::tree && backend->borrow()->bytes_held() <= cap - handover_bytes()) {
    backend->set_reserved(handover_bytes());
  }
  return backend;
}

void Ladder::stand_on(Rung rung, std::unique_ptr<Backend> backend) noexcept {
  rung_ = rung;
  backend_ = std::move(backend);
  metered_ = dynamic_cast<MeteredBackend*>(backend_.get());
}

bool Ladder::move_to(Rung rung, std::uint64_t generation, std::uint64_t remaining, StopToken stop) {
  if (rung == Rung::tree) {
    context_.cap.require(Uint128{backend_->borrow()->bytes_held()} * 4, "changing engines");
  }
  std::unique_ptr<Backend> next;
  try {
    backend_->set_reserved(context_.cap.bytes() - handover_bytes());
    // No engine holds on to cells that it is given in this form.
    const InterruptibleCells source(backend_->borrow(), stop);
    next = make(rung, {borrowed(source), generation});
    source.were_whole() ? next->prepare(remaining) : next.reset();
  } catch (...) {
    backend_->set_reserved(0);
    throw;
  }
  if (!next) {
    backend_->set_reserved(handover_bytes());
    return false;
  }
  stand_on(rung, std::move(next));
  return true;
}

bool Ladder::suits_dense_copy() const {
  constexpr double kLeastCover = 1.0 / 8;
  if (rung_ != Rung::tiles || !has(Rung::dense)) return false;
  const double covered = metered_->pieces() * TileCells::kSide * TileCells::kSide;
  return covered >= kLeastCover * cells_in(cells_of(context_.topology)) &&
         dense_bytes_ + backend_->borrow()->bytes_held() <= context_.cap.bytes() / 2;
}

std::unique_ptr<Backend> Ladder::dense_copy() const {
  return engine_on(Rung::dense)->make(context_, {backend_->borrow()});
}

std::unique_ptr<Backend> Ladder::copy_in_tiles(std::uint64_t generation, StopToken stop) const {
  const InterruptibleCells source(backend_->borrow(), stop);
  std::unique_ptr<Backend> copy =
      engine_on(Rung::tiles)->make(context_, {borrowed(source), generation, source.bytes_held()});
  return source.were_whole() ? std::move(copy) : nullptr;
}

}  // namespace tilelife::detail
