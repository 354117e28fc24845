#include "cells/queries.hpp"

#include <utility>

#include "cells/quadtree/quadtree.hpp"
#include "cells/states.hpp"

namespace tilelife::detail {
namespace {

class MovedCells final : public CellSet {
 public:
  /// The live cells in `from` appear in `to`, which has the same size.
  MovedCells(std::shared_ptr<const CellSet> cells, const Rect& from, const Rect& to)
      : cells_(std::move(cells)), from_(from), to_(to) {}

  [[nodiscard]] Rect extent() const noexcept override { return to_; }
  [[nodiscard]] std::uint64_t bytes_held() const noexcept override { return cells_->bytes_held(); }
  [[nodiscard]] bool is_soup() const noexcept override { return cells_->is_soup(); }

  void visit(const Rect& window, SpanVisitor visitor) const override {
    const Rect part = window.intersection(to_);
    if (part.empty()) return;
    const Int128 dx = Int128{to_.left} - from_.left;
    const Int128 dy = Int128{to_.top} - from_.top;
    cells_->visit(checked_move(part, -dx, -dy), [&](const RowSpan& span) {
      visitor({static_cast<std::int64_t>(span.x + dx), static_cast<std::int64_t>(span.y + dy),
               span.words});
    });
  }

 private:
  std::shared_ptr<const CellSet> cells_;
  Rect from_;
  Rect to_;
};

}  // namespace

std::shared_ptr<const CellSet> move_cells(std::shared_ptr<const CellSet> cells, Int128 dx,
                                          Int128 dy) {
  if (dx == 0 && dy == 0) return cells;
  if (cells->planes() > 1) {
    std::vector<SharedCells> planes;
    for (std::size_t i = 0; i < cells->planes(); ++i) {
      planes.push_back(move_cells(plane_of(cells, i), dx, dy));
    }
    return with_states(move_cells(without_states(cells), dx, dy), std::move(planes));
  }
  Rect from = cells->extent();
  if (from.left + dx < kPlane.left || from.right + dx > kPlane.right ||
      from.top + dy < kPlane.top || from.bottom + dy > kPlane.bottom) {
    from = live_bounds(*cells, from);  // Only the dead margin may be what does not fit.
  }
  const Rect to = checked_move(from, dx, dy);
  if (const Quadtree* const tree = cells->as_quadtree()) {
    return std::make_shared<Quadtree>(tree->moved(dx, dy));
  }
  return std::make_shared<MovedCells>(std::move(cells), from, to);
}

}  // namespace tilelife::detail
