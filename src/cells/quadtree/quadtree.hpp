#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include "cells/cell_set.hpp"
#include "cells/quadtree/node_store.hpp"

namespace tilelife::detail {

/// Cells in a quadtree whose root is a node. There may be far too many to visit, so the measures
/// here take time only for each distinct square.
class Quadtree final : public CellSet {
 public:
  Quadtree(std::shared_ptr<const NodeStore> store, const Square& root) noexcept
      : store_(std::move(store)), root_(root) {}

  [[nodiscard]] const NodeStore& store() const noexcept { return *store_; }
  [[nodiscard]] const Square& root() const noexcept { return root_; }

  [[nodiscard]] Quadtree moved(Int128 dx, Int128 dy) const noexcept {
    return {store_, {root_.ref, root_.level, root_.left + dx, root_.top + dy}};
  }

  /// What every other member takes for granted.
  [[nodiscard]] bool lies_on_plane() const;

  [[nodiscard]] Uint128 population() const;
  [[nodiscard]] Rect bounds() const;
  [[nodiscard]] std::uint64_t digest() const;

  /// The leaves with life in them, each counted wherever it occurs.
  [[nodiscard]] Uint128 expanded_leaves() const;

  [[nodiscard]] Rect extent() const noexcept override;
  void visit(const Rect& window, SpanVisitor visitor) const override;
  [[nodiscard]] std::uint64_t bytes_held() const noexcept override { return store_->bytes_held(); }
  [[nodiscard]] const Quadtree* as_quadtree() const noexcept override { return this; }

 private:
  std::shared_ptr<const NodeStore> store_;
  Square root_;
};

}  // namespace tilelife::detail
