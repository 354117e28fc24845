#include "tilelife/pattern.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/fail.hpp"
#include "base/memory_cap.hpp"
#include "cells/digest.hpp"
#include "cells/fixed_cells.hpp"
#include "cells/pattern_state.hpp"
#include "cells/queries.hpp"
#include "cells/soup.hpp"
#include "cells/states.hpp"
#include "cells/word_list.hpp"

namespace tilelife {
namespace {

using detail::fail;
using detail::Int128;
using detail::PatternAccess;
using detail::PatternState;
using detail::Rect;

class NoCells final : public detail::CellSet {
 public:
  [[nodiscard]] Rect extent() const noexcept override { return {}; }
  void visit(const Rect& /*window*/, detail::SpanVisitor /*visitor*/) const override {}
};

const detail::CellSet& cells_in(const Pattern& pattern) {
  return *PatternAccess::state(pattern).cells;
}

/// For what visits every cell. A quadtree is measured without that.
const detail::CellSet& measurable(const Pattern& pattern) {
  detail::require_finite_soup(cells_in(pattern));
  return cells_in(pattern);
}

bool fits(const Box& box, const Topology& topology) {
  return detail::fits_on({box.width, box.height}, topology);
}

bool encloses(const Box& outer, const Box& inner) {
  return outer.x <= inner.x && Int128{inner.x} + inner.width <= Int128{outer.x} + outer.width &&
         outer.y <= inner.y && Int128{inner.y} + inner.height <= Int128{outer.y} + outer.height;
}

Box box_to_centre(const Pattern& pattern, const Topology& topology) {
  const std::optional<detail::Frame>& frame = PatternAccess::state(pattern).frame;
  if (frame && frame->exact) return frame->box;
  const std::optional<Box> live = pattern.bounds();
  if (!live) return {};
  return frame && encloses(frame->box, *live) && fits(frame->box, topology) ? frame->box : *live;
}

bool floats(const Pattern& pattern) {
  const std::optional<detail::Frame>& frame = PatternAccess::state(pattern).frame;
  return frame && frame->floats;
}

/// A mask as it lies on `board` once the cells have moved by (dx, dy).
Pattern moved_mask(const Pattern& mask, Int128 dx, Int128 dy, const Topology& board) {
  if (floats(mask)) return mask;
  const PatternState& state = PatternAccess::state(mask);
  const Pattern moved = PatternAccess::make({.cells = detail::move_cells(state.cells, dx, dy),
                                             .rule = state.rule,
                                             .lost_values = state.lost_values});
  return board.is_bounded() ? Pattern(moved).set_topology(board) : moved;
}

}  // namespace

const PatternState& PatternAccess::state(const Pattern& pattern) noexcept {
  static const NoCells no_cells;
  // A pointer that owns nothing, so that the empty pattern needs no allocation.
  static const PatternState empty{.cells = {std::shared_ptr<void>(), &no_cells}};
  return pattern.state_ ? *pattern.state_ : empty;
}

Pattern PatternAccess::make(PatternState state) {
  Pattern pattern;
  pattern.state_ = std::make_shared<const PatternState>(std::move(state));
  return pattern;
}

Pattern detail::matrix_pattern(std::shared_ptr<const CellSet> cells, std::uint64_t width,
                               std::uint64_t height) {
  return PatternAccess::make({.cells = std::move(cells),
                              .topology = Topology(Boundary::dead, width, height),
                              .frame = Frame{.box = {0, 0, width, height}, .exact = true}});
}

Pattern detail::floating(const Pattern& pattern) {
  PatternState state = PatternAccess::state(pattern);
  state.frame = Frame{.box = pattern.bounds().value_or(Box{}), .floats = true};
  return PatternAccess::make(std::move(state));
}

void detail::require_values_kept(const Pattern& pattern, const Rule& rule) {
  if (rule.states() == 2 || !PatternAccess::state(pattern).lost_values) return;
  fail(ErrorKind::bad_input,
       "the array had values other than 0 and 1, which were read as alive; to keep its states, "
       "give the rule when you make its Pattern");
}

void detail::require_on_board(const CellSet& cells, const Topology& topology) {
  const Rect board = cells_of(topology);
  if (board.contains(cells.extent())) return;
  const Rect live = live_bounds(cells, cells.extent());
  if (board.contains(live)) return;
  fail(ErrorKind::bad_input,
       "the live cells span ({}, {}) to ({}, {}), which is not within the {}x{} board", live.left,
       live.top, live.right - 1, live.bottom - 1, topology.width(), topology.height());
}

Pattern::Pattern() noexcept = default;

Pattern::Pattern(const std::vector<Point>& live_cells) {
  std::vector<Point> sorted = live_cells;
  std::sort(sorted.begin(), sorted.end(),
            [](Point a, Point b) { return std::tie(a.y, a.x) < std::tie(b.y, b.x); });
  auto cells = std::make_shared<detail::WordList>();
  for (const Point cell : sorted) {
    detail::checked_rect(cell.x, cell.y, 1, 1);
    cells->add_bits(cell, 1);
  }
  *this = PatternAccess::make({.cells = std::move(cells)});
}

Pattern Pattern::soup(std::uint64_t width, std::uint64_t height, double density,
                      std::uint64_t seed) {
  if (!(density >= 0 && density <= 1)) {
    fail(ErrorKind::bad_input, "a soup's density lies between 0 and 1, unlike {}", density);
  }
  const Rect board = detail::cells_of(Topology(Boundary::dead, width, height));
  return detail::matrix_pattern(
      std::make_shared<detail::Soup>(board.right, board.bottom, density, seed), width, height);
}

Rule Pattern::rule() const noexcept { return PatternAccess::state(*this).rule; }
Topology Pattern::topology() const noexcept { return PatternAccess::state(*this).topology; }
std::uint64_t Pattern::generation() const noexcept {
  return PatternAccess::state(*this).generation;
}

Perturbation Pattern::perturbation() const noexcept {
  return PatternAccess::state(*this).perturbation;
}

Pattern& Pattern::set_perturbation(const Perturbation& perturbation) {
  PatternState state = PatternAccess::state(*this);
  state.perturbation = perturbation;
  return *this = PatternAccess::make(std::move(state));
}

Pattern& Pattern::set_rule(const Rule& rule) {
  detail::require_values_kept(*this, rule);
  PatternState state = PatternAccess::state(*this);
  // The check visits every cell, which a macrocell file may not allow.
  if (rule.states() != state.rule.states()) detail::require_states_of(rule, *state.cells);
  if (rule.states() == 2) state.cells = detail::without_states(std::move(state.cells));
  state.rule = rule;
  return *this = PatternAccess::make(std::move(state));
}

Pattern& Pattern::set_generation(std::uint64_t generation) {
  if (generation > kMaxGeneration) {
    fail(ErrorKind::limit, "generation {} is past the limit of 2^62", generation);
  }
  PatternState state = PatternAccess::state(*this);
  state.generation = generation;
  return *this = PatternAccess::make(std::move(state));
}

Pattern& Pattern::set_topology(const Topology& topology) {
  PatternState state = PatternAccess::state(*this);
  if (!detail::cells_of(topology).contains(state.cells->extent())) {
    detail::require_on_board(measurable(*this), topology);
  }
  state.topology = topology;
  return *this = PatternAccess::make(std::move(state));
}

Pattern& Pattern::centre_on(const Topology& topology) {
  PatternState state = PatternAccess::state(*this);
  if (topology == Topology() || detail::cells_of(topology) == detail::cells_of(state.topology)) {
    return set_topology(topology);
  }
  const Box box = box_to_centre(*this, topology);
  if (!fits(box, topology)) {
    fail(ErrorKind::bad_input, "the {}x{} pattern does not fit on a {}x{} board", box.width,
         box.height, topology.width(), topology.height());
  }
  const Box centred{static_cast<std::int64_t>(topology.width() / 2 - box.width / 2),
                    static_cast<std::int64_t>(topology.height() / 2 - box.height / 2), box.width,
                    box.height};
  const Int128 dx = Int128{centred.x} - box.x;
  const Int128 dy = Int128{centred.y} - box.y;
  state.cells = detail::move_cells(std::move(state.cells), dx, dy);
  state.perturbation = detail::PerturbationAccess::with_each_mask(
      state.perturbation, [&](const Pattern& mask, std::string_view /*name*/) {
        return moved_mask(mask, dx, dy, topology);
      });
  state.topology = topology;
  if (state.frame) state.frame = detail::Frame{.box = centred, .exact = state.frame->exact};
  return *this = PatternAccess::make(std::move(state));
}

Count Pattern::population() const {
  return detail::to_count(detail::count_live(measurable(*this), detail::kPlane));
}

std::vector<Count> Pattern::state_counts() const {
  return detail::with_empty_cells(detail::count_states(measurable(*this), rule().states()),
                                  topology());
}

std::optional<Box> Pattern::bounds() const {
  return detail::live_bounds(measurable(*this), detail::kPlane).box_unless_empty();
}

std::uint64_t Pattern::digest() const {
  return detail::digest_of(measurable(*this), detail::kPlane);
}

std::vector<Point> Pattern::live_cells() const {
  return detail::list_live(measurable(*this), detail::MemoryCap());
}

void Pattern::densities(Point origin, int log2_scale, CellView out) const {
  detail::read_densities(cells_in(*this), origin, log2_scale, out);
}

}  // namespace tilelife
