#include "engine/backend.hpp"

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include "cells/pattern_state.hpp"
#include "cells/queries.hpp"
#include "cells/states.hpp"
#include "engine/engine_table.hpp"

namespace tilelife::detail {
namespace {

/// Passes on each span from its first live cell to its last, as far as it lies in `window`. No cell
/// of such a run lies off a board that the live cells lie on.
void for_each_live_run(
    const CellSet& cells, const Rect& window,
    FunctionRef<void(Point first, std::size_t count, std::uint64_t* words)> action) {
  std::vector<std::uint64_t> run;
  cells.visit(window, [&](const RowSpan& span) {
    const Rect live = bounds_of(span).intersection(window);
    if (live.empty()) return;
    const auto count = static_cast<std::size_t>(live.width());
    run.resize(ceil_div(count, 64));
    run.back() = 0;
    copy_bits(bytes_of(run.data()), 0, bytes_of(span.words.data()),
              static_cast<std::size_t>(live.left - span.x), count);
    action({live.left, span.y}, count, run.data());
  });
}

}  // namespace

unsigned Backend::get(Point cell) const {
  std::uint8_t state = 0;
  read(cell, CellView(&state, 1, 1));
  return state;
}

std::vector<Uint128> Backend::state_counts(unsigned states) const {
  return count_states(*borrow(), states);
}

Uint128 Backend::distance(const CellSet& other) const {
  const Kernels& kernels = kernels_for({});
  Uint128 total = population();
  std::vector<std::uint64_t> own;
  for_each_live_run(other, kPlane, [&](Point first, std::size_t count, const std::uint64_t* words) {
    own.assign(ceil_div(count, 64), 0);
    read(first, CellView::bits(own.data(), count, 1));
    total -= kernels.count_bits(own);
    kernels.combine_words(Operation::bit_xor, own.data(), words, own.size());
    total += kernels.count_bits(own);
  });
  return total;
}

void Backend::combine_by_rows(Operation operation, const CellSet& other) {
  const Kernels& kernels = kernels_for({});
  std::vector<std::uint64_t> row;
  // AND changes only cells that are alive here, and the others only those that are alive there.
  if (operation == Operation::bit_and) {
    for_each_live_run(*snapshot(), kPlane,
                      [&](Point first, std::size_t count, const std::uint64_t* own) {
                        row.resize(ceil_div(count, 64));
                        read_cells(other, first, CellView::bits(row.data(), count, 1));
                        kernels.combine_words(operation, row.data(), own, row.size());
                        write(first, ConstCellView::bits(row.data(), count, 1));
                      });
    return;
  }
  const Rect window = operation == Operation::and_not ? bounds() : kPlane;
  if (window.empty()) return;
  for_each_live_run(other, window, [&](Point first, std::size_t count, const std::uint64_t* words) {
    row.resize(ceil_div(count, 64));
    read(first, CellView::bits(row.data(), count, 1));
    kernels.combine_words(operation, row.data(), words, row.size());
    write(first, ConstCellView::bits(row.data(), count, 1));
  });
}

void Backend::hold(const Perturbation& perturbation, Point corner) {
  if (!perturbation.has_fixed_cells() || holds_fixed_cells()) return;
  const auto cells_of_mask = [&](const Pattern& mask) {
    return move_cells(PatternAccess::state(mask).cells, -corner.x, -corner.y);
  };
  combine(Operation::and_not, *cells_of_mask(perturbation.keep_dead()));
  place(*cells_of_mask(perturbation.keep_alive()));
}

void perturb_backend(std::unique_ptr<Backend>& backend, Context& context,
                     const Perturbation& perturbation, std::uint64_t generation, Point corner) {
  const Perturbation before = std::exchange(context.perturbation, perturbation);
  if (!context.is_perturbed() && before.empty()) return;
  try {
    if (context.is_perturbed() && backend->follow_perturbation()) return;
    auto next = make_backend(
        context, {.cells = backend->snapshot(), .generation = generation, .corner = corner});
    next->hold(perturbation, corner);
    backend = std::move(next);
  } catch (...) {
    context.perturbation = before;
    throw;
  }
}

}  // namespace tilelife::detail
