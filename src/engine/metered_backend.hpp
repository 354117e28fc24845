#pragma once

// The auto engine compares engines by counting their work instead of timing it. Counting costs
// next to nothing, and gives the same figure in every run. Work is in nanoseconds of a Zen 2 core,
// divided by the threads that shared it. Only ratios matter.

#include <cstdint>

#include "engine/cell_set_backend.hpp"

namespace tilelife::detail {

/// One generation of 64 x 64 cells, which is nearly the same on every engine that uses circuits.
inline double square_generation_work(const Context& context) {
  return 128 / static_cast<double>(context.kernels.lanes) * context.rule_supplier.cost_over_life();
}

/// An engine whose work depends on the pattern.
class MeteredBackend : public CellSetBackend {
 public:
  /// Of all the calls of advance() so far.
  [[nodiscard]] double work() const noexcept { return work_; }

  /// The tiles, or the leaves with life in them, each counted wherever it occurs.
  [[nodiscard]] virtual double pieces() const = 0;

 protected:
  using CellSetBackend::CellSetBackend;

  void add_work(double work) noexcept { work_ += work; }

 private:
  double work_ = 0;
};

}  // namespace tilelife::detail
