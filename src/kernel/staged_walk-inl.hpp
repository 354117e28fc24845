// Runs a compiled rule on a column that it cannot read where it lies, such as one at an edge. The
// kernel's own code prepares the rows, a few at a time, and stores the results.

#if defined(TILELIFE_STAGED_WALK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILELIFE_STAGED_WALK_INL
#undef TILELIFE_STAGED_WALK_INL
#else
#define TILELIFE_STAGED_WALK_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cstddef>

#include "kernel/circuits-inl.hpp"
#include "kernel/compiled/walks.hpp"
#include "kernel/kernel_rule.hpp"

HWY_BEFORE_NAMESPACE();
namespace tilelife::detail::HWY_NAMESPACE {

/// Stands in for a built-in circuit, for a rule that has walks.
template <class Ops>
struct CompiledCircuit {
  using Row = PlainRow<typename Ops::Vec>;
  struct Storage {};

  CompiledCircuit(const KernelRule& rule, Storage& /*storage*/) : walks(*rule.walks) {}

  const Walks& walks;
};

/// As the walk_down of the built-in circuits, for one column.
template <class Columns, class Ops>
HWY_INLINE void walk_down(Columns columns, std::size_t count, const CompiledCircuit<Ops>& circuit) {
  constexpr std::size_t kMostRows = 32;
  std::array<typename Columns::Rows, kMostRows + 2> in;
  std::array<typename Columns::Rows, kMostRows> out;  // For the same stride.
  while (count != 0) {
    const std::size_t rows = std::min(count, kMostRows);
    count -= rows;
    for (std::size_t i = 0; i < rows + 2; ++i) columns.read(i, in[i]);
    const auto& top = in[0].left;
    circuit.walks.planes(&top.west, &top.cells, &top.east, &out[0].left.cells, sizeof(in[0]), rows);
    for (std::size_t i = 0; i < rows; i += 2) {
      columns.write(0, {out[i].left.cells, out[i + 1].left.cells});
      columns.advance();
    }
  }
}

}  // namespace tilelife::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
