#pragma once

#include "engine/backend.hpp"

namespace tilelife::detail {

/// Reads, writes and measures for an engine whose layout can be visited in reading order.
class CellSetBackend : public Backend {
 public:
  [[nodiscard]] Uint128 population() const override;
  [[nodiscard]] Rect bounds() const override;
  [[nodiscard]] std::uint64_t digest() const override;
  void read(Point origin, CellView out) const override;
  void write(Point origin, ConstCellView source) override;
  void place(const CellSet& source) override;
  [[nodiscard]] std::shared_ptr<const CellSet> borrow() const override { return borrowed(cells()); }

 protected:
  explicit CellSetBackend(Context& context) noexcept : context_(context) {}

  /// Where every cell is stored, tiles cut at multiples of 64 share no span.
  [[nodiscard]] virtual const CellSet& cells() const noexcept = 0;

  /// For each bit i set in `mask`, which is not 0, makes cell (first.x + i, first.y) bit i
  /// of `bits`.
  virtual void set_cells(Point first, std::uint64_t mask, std::uint64_t bits) = 0;

  [[nodiscard]] Context& context() const noexcept { return context_; }

 private:
  /// Whether the cells are a whole board that the threads and the kernels may work on.
  [[nodiscard]] bool scans_in_parallel() const;

  Context& context_;
};

}  // namespace tilelife::detail
