// The threaded stepping of callers' arrays.

#include <algorithm>
#include <array>
#include <memory>
#include <optional>

#include "arrays/array_checks.hpp"
#include "arrays/array_piece.hpp"
#include "arrays/ghost_regions.hpp"
#include "arrays/in_universe.hpp"
#include "arrays/on_stack.hpp"
#include "base/fail.hpp"
#include "cells/fixed_cells.hpp"
#include "cells/view_access.hpp"
#include "cells/view_overlap.hpp"
#include "engine/bytes/byte_pass.hpp"
#include "engine/engine_table.hpp"
#include "engine/state_arrays.hpp"
#include "rule/diagram/diagram.hpp"
#include "rule/rule_table.hpp"
#include "tilelife/step.hpp"

namespace tilelife {
namespace detail {
namespace {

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

/// Only the cells that a step reads, since ghost cells may be arriving or lie beyond a wall.
void require_states_in(const Context& context, ConstCellView view, const Rect& area) {
  if (holds_bits(view)) return;
  const Point corner{area.left, area.top};
  const ConstCellView part(address_of(view, corner), view.type(), area.box().width,
                           area.box().height, view.x_stride(), view.y_stride());
  require_states(context.kernels, part, context.rule, corner);
}

bool asks_position(const Rule& rule) noexcept {
  const Diagram* const diagram = diagram_of(rule);
  return diagram != nullptr &&
         (diagram->asks(Question::Kind::x_odd) || diagram->asks(Question::Kind::y_odd));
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
    if (!is_plain()) {
      step_placed(in, out, {GhostRegion{cells_of(out), cells_of(out)}}, 0, generations, 0);
    } else if (is_tiny_job(in, generations, rule_, context_.options)) {
      step_tiny_job(in, out, generations, rule_, context_.torus, context_.options);
    } else if (!in.empty()) {
      advance(in, out, {cells_of(out), cells_of(out)}, generations, piece(0));
    }
    count(generations);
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
        ghost_regions({in.width(), in.height()}, ghosts, generations, rule_.radius(), region);
    if (region != Region::all && !in.empty() && is_same_view(in, out)) {
      fail(ErrorKind::bad_input,
           "the interior and the rim need each other's old cells, so they cannot be stepped in "
           "place; use a second array");
    }
    if (is_plain()) {
      step_pieces(in, out, pieces, generations, region);
    } else if (!position_ && needs_position()) {
      fail(ErrorKind::bad_input, "{} on where a block lies; give its position on the board",
           rule_.is_table() || !context_.perturbation.empty()
               ? "noise and fixed cells depend"
               : "the rule's chance or parity depends");
    } else {
      step_placed(in, out, pieces, ghosts.depth(), generations, region == Region::rim ? 1 : 0);
    }
    if (region != Region::interior) count(generations);
  }

  void set_perturbation(const Perturbation& perturbation) noexcept {
    context_.perturbation = unplaced_ = perturbation;
    checked_board_.reset();
    forget_pieces();
  }

  void set_position(Point origin, Size board) {
    if (!cells_of(Topology(Boundary::dead, board.width, board.height)).contains(origin)) {
      fail(ErrorKind::bad_input, "the position ({}, {}) is not on the {}x{} board", origin.x,
           origin.y, board.width, board.height);
    }
    position_ = {origin, board};
  }

  void set_generation(std::uint64_t generation) { generation_ = last_generation(0, generation); }
  [[nodiscard]] std::uint64_t generation() const noexcept { return generation_; }

  void step(std::vector<std::vector<int>>& rows, std::uint64_t generations) {
    last_generation(0, generations);
    if (!check_rows(rows) || generations == 0) return;
    orient_rule(/*by_columns=*/false);
    ArraySurface surface(rows, context_.kernels);
    for (std::int64_t y = 0; y < std::ssize(rows) && !rule_.is_table(); ++y) {
      require_states(context_.kernels, surface.row(y), rule_, {0, y});
    }
    advance(surface, surface, generations, piece(0));
  }

 private:
  struct Position {
    Point origin;
    Size board;
  };

  /// Such a step is the same wherever and whenever it happens, and can be transposed.
  [[nodiscard]] bool is_plain() const noexcept {
    return rule_.is_table() && context_.perturbation.empty();
  }

  [[nodiscard]] bool needs_position() const noexcept {
    return context_.is_perturbed() || asks_position(rule_);
  }

  void count(std::uint64_t generations) noexcept {
    generation_ = std::min(generation_ + generations, kMaxGeneration);
  }

  /// The first serves whole arrays and interiors, and the others the sides of a rim.
  ArrayPiece& piece(std::size_t index) {
    if (!pieces_[index]) pieces_[index] = std::make_unique<ArrayPiece>(context_, is_kept_);
    return *pieces_[index];
  }

  void forget_pieces() noexcept {
    for (const std::unique_ptr<ArrayPiece>& kept : pieces_) {
      if (kept) kept->forget();
    }
  }

  void step_pieces(ConstCellView in, CellView out, const GhostRegions& pieces,
                   std::uint64_t generations, Region region) {
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      if (pieces[i].cells.empty()) continue;
      advance(in, out, pieces[i], generations, piece(region == Region::rim ? 1 + i : 0));
    }
  }

  void step_placed(ConstCellView in, CellView out, const GhostRegions& pieces,
                   std::size_t ghost_depth, std::uint64_t generations, std::size_t first_piece) {
    if (in.empty()) return;
    last_generation(generation_, generations);
    const Size own{in.width() - 2 * ghost_depth, in.height() - 2 * ghost_depth};
    const auto [origin, board] = position_.value_or(Position{{}, own});
    if (needs_position()) {
      require_perturbable_at(origin, own, board, /*is_whole=*/ghost_depth == 0 && own == board);
    }
    require_room_for_states(out, rule_);
    for (const auto& [cells, with_halo] : pieces) {
      if (!cells.empty()) require_states_in(context_, in, with_halo);
    }
    orient_rule(/*by_columns=*/false);
    const auto depth = static_cast<std::int64_t>(ghost_depth);
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      const auto& [cells, with_halo] = pieces[i];
      if (cells.empty()) continue;
      const ArraySurface from(in, with_halo, {}, context_.kernels);
      ArraySurface to(out, with_halo, cells, context_.kernels);
      if (!engine_.has_packed_core) {
        step_in_universe(context_, boundary_, from, to, generation_, generations);
        continue;
      }
      const Point corner{origin.x + with_halo.left - depth, origin.y + with_halo.top - depth};
      piece(first_piece + i).step(from, to, generations, {corner, board, generation_});
    }
  }

  void require_perturbable_at(Point origin, Size own, Size board, bool is_whole) {
    const Topology topology(Boundary::dead, board.width, board.height);
    if (!cells_of(topology).contains(checked_rect(origin.x, origin.y, own.width, own.height))) {
      fail(ErrorKind::bad_input, "{}x{} cells at ({}, {}) are not within the {}x{} board",
           own.width, own.height, origin.x, origin.y, board.width, board.height);
    }
    if (!is_whole && !engine_.has_packed_core) {
      fail(ErrorKind::unsupported,
           "the {} engine cannot {} a part of a board; choose the auto engine", engine_.name,
           context_.perturbation.empty() ? "apply chance or parity to" : "perturb");
    }
    if (checked_board_ == board) return;
    require_masks_given(unplaced_);
    context_.perturbation = place_masks(unplaced_, topology);
    require_perturbable(context_.perturbation, topology, rule_, context_.options);
    forget_pieces();
    checked_board_ = board;
  }

  void advance(ConstCellView in, CellView out, GhostRegion region, std::uint64_t generations,
               ArrayPiece& stepper) {
    const bool in_place = is_same_view(in, out);
    if (in_place && generations == 0) return;
    // The kernels work along rows.
    const bool by_columns = is_column_major(in) && is_column_major(out);
    orient_rule(by_columns);
    if (by_columns) {
      in = detail::transposed(in);
      out = detail::transposed(out);
      region = {transposed(region.cells), transposed(region.with_halo)};
    }

    if (engine_.steps_byte_arrays && generations == 1 && !in_place && has_adjacent_bytes(in) &&
        has_adjacent_bytes(out) && region.cells == cells_of(out)) {
      BytePass(context_, region.cells, /*in_place=*/false).step(in, out);
      return;
    }
    const ArraySurface from(in, region.with_halo, {}, context_.kernels);
    ArraySurface to(out, region.with_halo, region.cells, context_.kernels);
    advance(in_place ? to : from, to, generations, stepper);
  }

  void advance(const ArraySurface& from, ArraySurface& to, std::uint64_t generations,
               ArrayPiece& stepper) {
    const Box board = from.extent().box();
    if (engine_.has_packed_core) {
      return stepper.step(from, to, generations, {.board = {board.width, board.height}});
    }
    step_in_universe(context_, boundary_, from, to, 0, generations);
  }

  void orient_rule(bool by_columns) {
    // Counts have no direction.
    if (context_.rule_supplier.never_compiling().kind != KernelRule::Kind::table) return;
    if (by_columns && !transposed_rule_) transposed_rule_ = transposed_rule(rule_);
    context_.set_rule(by_columns ? *transposed_rule_ : rule_);
  }

  Rule rule_;
  std::optional<Rule> transposed_rule_;
  Boundary boundary_;
  bool is_kept_;  // For many calls.
  Context context_;
  const EngineInfo& engine_ = engine_info(context_.options.engine());
  std::array<std::unique_ptr<ArrayPiece>, 5> pieces_;
  std::optional<Position> position_;
  Perturbation unplaced_;              // As it was given.
  std::optional<Size> checked_board_;  // That which the perturbation is known to fit.
  std::uint64_t generation_ = 0;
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

void Stepper::set_perturbation(const Perturbation& perturbation) {
  state_->stepper.set_perturbation(perturbation);
}

void Stepper::set_generation(std::uint64_t generation) {
  state_->stepper.set_generation(generation);
}

std::uint64_t Stepper::generation() const noexcept { return state_->stepper.generation(); }

void Stepper::set_position(Point origin, Size board) {
  state_->stepper.set_position(origin, board);
}

void step(ConstCellView in, CellView out, std::uint64_t generations, const Rule& rule,
          Boundary boundary, const Options& options) {
  if (!detail::is_tiny_job(in, generations, rule, options)) {
    detail::require_no_generation(rule, generations);
    return detail::ArrayStepper(rule, boundary, options).step(in, out, generations);
  }
  // Even setting up a stepper would cost more than the work.
  detail::require_array_boundary(boundary);
  detail::check_pair(in, out);
  detail::last_generation(0, generations);
  detail::step_tiny_job(in, out, generations, rule, boundary == Boundary::torus, options);
}

void step_in_place(CellView cells, std::uint64_t generations, const Rule& rule, Boundary boundary,
                   const Options& options) {
  step(cells, cells, generations, rule, boundary, options);
}

void step_in_place(std::vector<std::vector<int>>& board, std::uint64_t generations,
                   const Rule& rule, Boundary boundary, const Options& options) {
  detail::require_no_generation(rule, generations);
  detail::ArrayStepper(rule, boundary, options).step(board, generations);
}

}  // namespace tilelife
