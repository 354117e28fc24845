// The threaded stepping of callers' arrays.

#include <algorithm>
#include <array>
#include <memory>
#include <optional>

#include "arrays/array_checks.hpp"
#include "arrays/array_passes.hpp"
#include "arrays/ghost_regions.hpp"
#include "arrays/tiny_array.hpp"
#include "base/fail.hpp"
#include "cells/pattern_state.hpp"
#include "cells/view_access.hpp"
#include "cells/view_overlap.hpp"
#include "engine/bytes/byte_pass.hpp"
#include "engine/engine_table.hpp"
#include "rule/rule_table.hpp"
#include "tilelife/step.hpp"
#include "tilelife/universe.hpp"

namespace tilelife {
namespace detail {
namespace {

int bits_per_cell(ConstCellView view) noexcept {
  return holds_bits(view) ? 1 : 8 * static_cast<int>(cell_size(view.type()));
}

Rect transposed(const Rect& area) noexcept {
  return {area.top, area.left, area.bottom, area.right};
}

bool has_adjacent_bytes(ConstCellView view) noexcept {
  return view.type() == CellType::int8 && view.x_stride() == 1;
}

void check_pair(ConstCellView in, ConstCellView out) {
  check_view(in);
  check_view(out);
  if (in.width() != out.width() || in.height() != out.height()) {
    fail(ErrorKind::bad_input, "the input is {}x{}, but the output is {}x{}", in.width(),
         in.height(), out.width(), out.height());
  }
  if (!in.empty() && !is_same_view(in, out) && views_overlap(in, out)) {
    fail(ErrorKind::bad_input,
         "the input and the output overlap; use separate arrays, or the very same view for both");
  }
}

/// For engines that cannot work on a caller's cells.
void step_in_universe(const Context& context, Boundary boundary, const ArraySurface& from,
                      ArraySurface& to, std::uint64_t generations) {
  const Rect board = from.extent();
  const Topology topology(boundary, board.box().width, board.box().height);
  context.cap.require(Bitmap::bytes_needed(board.right, board.bottom), "a copy of the array");
  auto copy = std::make_shared<Bitmap>(board.right, board.bottom);
  const BitRows rows{copy->row(0), copy->pitch()};
  from.read(board, rows);
  Universe universe(PatternAccess::make({copy, context.rule, topology}),
                    Options(context.options).set_in_place(false));
  universe.step(generations);
  std::fill_n(rows.data, rows.pitch * board.bottom, 0);
  copy->paint(*PatternAccess::state(universe.snapshot()).cells, board);
  to.write(board, rows);
}

class ArrayStepper {
 public:
  ArrayStepper(const Rule& rule, Boundary boundary, const Options& options, bool is_kept = false)
      : rule_(rule), boundary_(boundary), is_kept_(is_kept), context_(rule, boundary, options) {
    require_array_boundary(boundary);
  }

  void step(ConstCellView in, CellView out, std::uint64_t generations) {
    check_pair(in, out);
    last_generation(0, generations);
    if (is_tiny_array(in, out, context_.options)) {
      step_tiny_array(in, out, generations, rule_, context_.torus, context_.options);
    } else if (!in.empty()) {
      advance(in, out, {cells_of(out), cells_of(out)}, generations, passes_);
    }
  }

  void step_block(ConstCellView in, CellView out, std::uint64_t generations, const Ghosts& ghosts,
                  Region region) {
    check_pair(in, out);
    if (boundary_ != Boundary::dead) {
      fail(ErrorKind::bad_input,
           "a block's edges are set by its ghost cells, not by the boundary {}; use a stepper "
           "with dead edges",
           to_string(boundary_));
    }
    const GhostRegions pieces =
        ghost_regions({in.width(), in.height()}, ghosts, generations, region);
    if (region != Region::all && !in.empty() && is_same_view(in, out)) {
      fail(ErrorKind::bad_input,
           "the interior and the rim need each other's old cells, so they cannot be stepped in "
           "place; use a second array");
    }
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      if (pieces[i].cells.empty()) continue;
      if (region == Region::rim && !rim_passes_[i]) {
        rim_passes_[i] = std::make_unique<ArrayPasses>(context_);
      }
      advance(in, out, pieces[i], generations, region == Region::rim ? *rim_passes_[i] : passes_);
    }
  }

  void step(std::vector<std::vector<int>>& rows, std::uint64_t generations) {
    last_generation(0, generations);
    if (!check_rows(rows) || generations == 0) return;
    orient_rule(/*by_columns=*/false);
    ArraySurface surface(rows, context_.kernels);
    advance(surface, surface, 8 * sizeof(int), generations, passes_);
  }

 private:
  void advance(ConstCellView in, CellView out, GhostRegion piece, std::uint64_t generations,
               ArrayPasses& passes) {
    const bool in_place = is_same_view(in, out);
    if (in_place && generations == 0) return;
    // The kernels work along rows.
    const bool by_columns = is_column_major(in) && is_column_major(out);
    orient_rule(by_columns);
    if (by_columns) {
      in = detail::transposed(in);
      out = detail::transposed(out);
      piece = {transposed(piece.cells), transposed(piece.with_halo)};
    }

    if (engine_.steps_byte_arrays && generations == 1 && !in_place && has_adjacent_bytes(in) &&
        has_adjacent_bytes(out) && piece.cells == cells_of(out)) {
      BytePass(context_, piece.cells, /*in_place=*/false).step(in, out);
      return;
    }
    const ArraySurface from(in, piece.with_halo, {}, context_.kernels);
    ArraySurface to(out, piece.with_halo, piece.cells, context_.kernels);
    advance(in_place ? to : from, to, std::max(bits_per_cell(in), bits_per_cell(out)), generations,
            passes);
  }

  void advance(const ArraySurface& from, ArraySurface& to, int bits, std::uint64_t generations,
               ArrayPasses& passes) {
    if (!engine_.has_packed_core)
      return step_in_universe(context_, boundary_, from, to, generations);
    context_.kernel_rules.expect_call(from.extent(), generations, is_kept_);
    passes.step(from, to, bits, generations);
  }

  void orient_rule(bool by_columns) {
    if (context_.kernel_rule.kind != KernelRule::Kind::table) return;  // Counts have no direction.
    if (by_columns && !transposed_rule_) transposed_rule_ = transposed_rule(rule_);
    context_.set_rule(by_columns ? *transposed_rule_ : rule_);
  }

  Rule rule_;
  std::optional<Rule> transposed_rule_;
  Boundary boundary_;
  bool is_kept_;  // For many calls.
  Context context_;
  const EngineInfo& engine_ = engine_info(context_.options.engine());
  ArrayPasses passes_{context_};
  std::array<std::unique_ptr<ArrayPasses>, 4> rim_passes_;  // Each piece keeps its own plan.
};

}  // namespace
}  // namespace detail

struct Stepper::State {
  detail::ArrayStepper stepper;
};

Stepper::Stepper(const Rule& rule, Boundary boundary, const Options& options)
    : state_(new State{{rule, boundary, options, /*is_kept=*/true}}) {}

Stepper::Stepper(Stepper&& other) noexcept = default;
Stepper& Stepper::operator=(Stepper&& other) noexcept = default;
Stepper::~Stepper() = default;

void Stepper::step(ConstCellView in, CellView out, std::uint64_t generations) {
  state_->stepper.step(in, out, generations);
}

void Stepper::step(ConstCellView in, CellView out, std::uint64_t generations, const Ghosts& ghosts,
                   Region region) {
  state_->stepper.step_block(in, out, generations, ghosts, region);
}

void Stepper::step_in_place(CellView cells, std::uint64_t generations) {
  step(cells, cells, generations);
}

void step(ConstCellView in, CellView out, std::uint64_t generations, const Rule& rule,
          Boundary boundary, const Options& options) {
  if (!detail::is_tiny_array(in, out, options)) {
    return detail::ArrayStepper(rule, boundary, options).step(in, out, generations);
  }
  // Even setting up a stepper would cost more than the work.
  detail::require_array_boundary(boundary);
  detail::check_pair(in, out);
  detail::last_generation(0, generations);
  detail::step_tiny_array(in, out, generations, rule, boundary == Boundary::torus, options);
}

void step_in_place(CellView cells, std::uint64_t generations, const Rule& rule, Boundary boundary,
                   const Options& options) {
  step(cells, cells, generations, rule, boundary, options);
}

void step_in_place(std::vector<std::vector<int>>& board, std::uint64_t generations,
                   const Rule& rule, Boundary boundary, const Options& options) {
  detail::ArrayStepper(rule, boundary, options).step(board, generations);
}

}  // namespace tilelife
