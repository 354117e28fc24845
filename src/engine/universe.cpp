#include "tilelife/universe.hpp"

#include <algorithm>
#include <utility>

#include "base/fail.hpp"
#include "cells/fixed_cells.hpp"
#include "cells/pattern_state.hpp"
#include "cells/queries.hpp"
#include "cells/states.hpp"
#include "cells/tally.hpp"
#include "cells/view_access.hpp"
#include "cells/watched.hpp"
#include "engine/backend.hpp"
#include "engine/bands.hpp"
#include "engine/engine_table.hpp"
#include "engine/measures/counts.hpp"
#include "engine/state_arrays.hpp"
#include "engine/surface.hpp"
#include "tilelife/machine.hpp"

namespace tilelife {

using detail::fail;

namespace {

CellView view_of(detail::Bitmap& bits) {
  const Box size = bits.extent().box();
  return {bits.row(0), CellType::bit_little,
          size.width,  size.height,
          1,           static_cast<std::ptrdiff_t>(bits.pitch())};
}

}  // namespace

struct Universe::State {
  State(const detail::PatternState& pattern, const Options& options)
      : generation(pattern.generation), context(pattern.rule, pattern.topology, options) {
    context.perturbation =
        pattern.perturbation.empty() ? pattern.perturbation : checked(pattern.perturbation);
    backend = make_backend(context, {pattern.cells, generation});
    backend->hold(context.perturbation);
  }

  [[nodiscard]] std::unique_ptr<State> continued_from(const Pattern& pattern) const {
    auto next = std::make_unique<State>(detail::PatternAccess::state(pattern), context.options);
    next->has_skipped_cells = has_skipped_cells || backend->has_jumped();
    return next;
  }

  [[nodiscard]] Perturbation checked(const Perturbation& given) const {
    Perturbation placed = detail::place_masks(given, context.topology);
    detail::require_perturbable(placed, context.topology, context.rule, context.options);
    return placed;
  }

  /// Errors: limit or bad_input unless the whole rectangle is on the board.
  void require_on_board(Point origin, std::uint64_t width, std::uint64_t height) const {
    const Topology& topology = context.topology;
    const detail::Rect area = detail::checked_rect(origin.x, origin.y, width, height);
    if (detail::cells_of(topology).contains(area)) return;
    fail(ErrorKind::bad_input, "{}x{} cells at ({}, {}) are not within the {}x{} board", width,
         height, origin.x, origin.y, topology.width(), topology.height());
  }

  /// Errors: bad_input if this and the other are both boards, and differ in size.
  void require_same_size(const Topology& other, std::string_view advice) const {
    const Topology& own = context.topology;
    if (!own.is_bounded() || !other.is_bounded()) return;
    if (own.width() == other.width() && own.height() == other.height()) return;
    fail(ErrorKind::bad_input, "the board is {}x{}, but the other is {}x{}{}", own.width(),
         own.height(), other.width(), other.height(), advice);
  }

  [[nodiscard]] bool has_states() const noexcept { return context.rule.states() > 2; }

  [[nodiscard]] bool must_hold_fixed_cells() const noexcept {
    return context.perturbation.has_fixed_cells() && !backend->holds_fixed_cells();
  }

  /// Gives the fixed cells among `bits` their states, and writes them all.
  void write_held(Point origin, detail::Bitmap& bits) {
    detail::hold_fixed_cells(context.perturbation, origin, bits);
    backend->write(origin, view_of(bits));
  }

  /// Restores the fixed cells after a change within `changed`.
  void hold_within(const detail::Rect& changed) {
    constexpr double kLargestShare = 1.0 / 16;
    if (!must_hold_fixed_cells()) return;
    const detail::Rect board = detail::cells_of(context.topology);
    const detail::Rect area = changed.intersection(board);
    if (area.empty()) return;
    if (has_states() || cells_in(area) > kLargestShare * cells_in(board)) {
      return backend->hold(context.perturbation);
    }
    detail::Bitmap bits(area.width(), area.height());
    backend->read({area.left, area.top}, view_of(bits));
    write_held({area.left, area.top}, bits);
  }

  /// Two quadtrees are compared without expanding either.
  [[nodiscard]] Count distance(const detail::CellSet& other) const {
    if (!has_states() && other.planes() > 1) {
      return detail::to_count(count_differences(*backend->borrow(), other));
    }
    if (other.as_quadtree() != nullptr) {
      if (const auto own = backend->borrow(); own->as_quadtree() != nullptr) {
        const detail::Tally tally = tally_trees(*own, other, 0);
        return detail::to_count(tally.only_in_a + tally.only_in_b);
      }
      require_expandable_tree(other, context.cap);
    }
    return detail::to_count(backend->distance(other));
  }

  std::uint64_t generation;
  bool has_skipped_cells = false;
  detail::Context context;
  std::unique_ptr<detail::Backend> backend;
};

Universe::Universe(const Pattern& pattern, const Options& options,
                   const std::function<void()>& while_building) {
  // An engine may share cells that are stored, but it only reads a soup.
  const bool is_soup = detail::PatternAccess::state(pattern).cells->is_soup();
  const Pattern start = is_soup ? detail::watched(pattern, while_building) : pattern;
  state_ = std::make_unique<State>(detail::PatternAccess::state(start), options);
}

const detail::Backend& detail::UniverseAccess::backend(const Universe& universe) noexcept {
  return *universe.state_->backend;
}

const detail::Context& detail::UniverseAccess::context(const Universe& universe) noexcept {
  return universe.state_->context;
}

Universe::Universe(Universe&& other) noexcept = default;
Universe& Universe::operator=(Universe&& other) noexcept = default;
Universe::~Universe() = default;

std::uint64_t Universe::step(std::uint64_t generations, const std::atomic<bool>* stop,
                             const Progress& progress) {
  State& state = *state_;
  detail::last_generation(state.generation, generations);
  if (generations == 0) return 0;
  detail::require_masks_given(state.context.perturbation);
  state.backend->prepare(generations);
  const detail::StopToken token(stop);
  std::uint64_t done = 0;
  while (done < generations && !token.requested()) {
    const std::uint64_t advanced = state.backend->advance(generations - done, token);
    state.has_skipped_cells |= advanced != 0 && detail::engine_info(engine()).skips_cells;
    done += advanced;
    state.generation += advanced;
    if (progress && advanced != 0) progress(state.generation);
  }
  return done;
}

void Universe::set_perturbation(const Perturbation& perturbation) {
  State& state = *state_;
  state.has_skipped_cells = has_skipped_cells();  // The backend may be replaced.
  perturb_backend(state.backend, state.context, state.checked(perturbation), state.generation);
}

void Universe::set_field(std::string_view name, ConstCellView probabilities) {
  set_perturbation(perturbation().set_field(name, probabilities));
}

void Universe::set_rule(const Rule& rule) {
  const Perturbation kept = detail::without_unused_fields(perturbation(), rule);
  state_ = state_->continued_from(snapshot().set_rule(rule).set_perturbation(kept));
}

void Universe::set_generation(std::uint64_t generation) {
  state_ = state_->continued_from(snapshot().set_generation(generation));
}

Perturbation Universe::perturbation() const noexcept { return state_->context.perturbation; }
std::uint64_t Universe::generation() const noexcept { return state_->generation; }
Rule Universe::rule() const noexcept { return state_->context.rule; }
Topology Universe::topology() const noexcept { return state_->context.topology; }
Options Universe::options() const noexcept { return state_->context.options; }
Engine Universe::engine() const noexcept { return state_->backend->engine(); }
bool Universe::has_skipped_cells() const noexcept {
  return state_->has_skipped_cells || state_->backend->has_jumped();
}
unsigned Universe::threads() const noexcept { return state_->backend->threads(); }

std::string Universe::isa() const {
  return std::string(detail::engine_info(engine()).uses_kernels ? state_->context.kernels.isa
                                                                : "scalar");
}

std::string Universe::device() const {
  if (!detail::engine_info(engine()).uses_device) return {};
  return available_devices().at(options().device());
}

std::string Universe::circuit() const {
  const detail::EngineInfo& info = detail::engine_info(engine());
  if (info.uses_device) return rule() == Rule() ? "life" : "compiled";
  if (!info.has_packed_core && (!info.skips_cells || !rule().is_table())) return "none";
  if (!rule().is_table()) return state_->backend->has_machine_code() ? "compiled" : "general";
  return state_->context.rule_supplier.circuit_name();
}

Count Universe::population() const { return detail::to_count(state_->backend->population()); }

std::vector<Count> Universe::state_counts() const {
  const detail::Backend& backend = *state_->backend;
  return detail::with_empty_cells(state_->has_states()
                                      ? backend.state_counts(state_->context.rule.states())
                                      : std::vector<detail::Uint128>{0, backend.population()},
                                  topology());
}

std::optional<Box> Universe::bounds() const { return state_->backend->bounds().box_unless_empty(); }
std::uint64_t Universe::digest() const { return state_->backend->digest(); }

std::vector<Point> Universe::live_cells() const {
  return list_live(*state_->backend->borrow(), state_->context.cap);
}

void Universe::read(Point origin, CellView out) const { state_->backend->read(origin, out); }

unsigned Universe::get(Point cell) const {
  return detail::cells_of(state_->context.topology).contains(cell) ? state_->backend->get(cell) : 0;
}

void Universe::set(Point cell, unsigned state) { write(cell, ConstCellView(&state, 1, 1)); }

void Universe::write(Point origin, ConstCellView cells) {
  detail::check_view(cells);
  if (cells.empty()) return;
  state_->require_on_board(origin, cells.width(), cells.height());
  detail::require_states(state_->context.kernels, cells, state_->context.rule, origin);
  if (!state_->must_hold_fixed_cells() || state_->has_states()) {
    state_->backend->write(origin, cells);
    return state_->hold_within(detail::kPlane);
  }
  const detail::Rect area = detail::cells_of(cells);
  detail::Bitmap held(area.right, area.bottom);
  detail::ArraySurface(cells, state_->context.kernels).read(area, {held.row(0), held.pitch()});
  state_->write_held(origin, held);
}

void Universe::place(Point offset, const Pattern& pattern) {
  combine(Operation::bit_or, pattern, offset);
}

void Universe::combine(Operation operation, const Pattern& other, std::optional<Point> offset) {
  if (operation < Operation::bit_and || operation > Operation::and_not) {
    fail(ErrorKind::bad_input, "unknown operation number {}", static_cast<int>(operation));
  }
  if (!offset) state_->require_same_size(other.topology(), "; give an offset to combine them");
  const Point by = offset.value_or(Point{});
  if (operation == Operation::bit_xor && state_->has_states()) {
    fail(ErrorKind::unsupported, "xor needs a rule with two states, but this one has {}",
         rule().states());
  }
  const auto cells = detail::move_cells(detail::PatternAccess::state(other).cells, by.x, by.y);
  if (operation == Operation::bit_or || operation == Operation::bit_xor) {
    detail::require_values_kept(other, state_->context.rule);
    detail::require_states_of(state_->context.rule, *cells);
    detail::require_on_board(*cells, state_->context.topology);
  }
  if (operation == Operation::bit_and) {
    require_expandable_tree(*state_->backend->borrow(), state_->context.cap);
  } else {
    require_expandable(*cells, state_->context.cap);
  }
  operation == Operation::bit_or ? state_->backend->place(*cells)
                                 : state_->backend->combine(operation, *cells);
  state_->hold_within(operation == Operation::bit_and ? detail::kPlane : cells->extent());
}

void Universe::combine(Operation operation, const Universe& other, std::optional<Point> offset) {
  combine(operation, other.snapshot(), offset);
}

Count Universe::distance(const Pattern& other) const {
  const detail::CellSet& cells = *detail::PatternAccess::state(other).cells;
  state_->require_same_size(other.topology(), "");
  if (cells.as_quadtree() == nullptr) require_expandable(cells, state_->context.cap);
  return state_->distance(cells);
}

Count Universe::distance(const Universe& other) const {
  state_->require_same_size(other.topology(), "");
  return state_->distance(*other.state_->backend->borrow());
}

void Universe::count_blocks(Point origin, std::uint64_t side, CellView out) const {
  detail::count_blocks(state_->context, *state_->backend, origin, side, out);
}

void Universe::count_neighbours(Point origin, CellView out) const {
  detail::check_view(out);
  if (out.empty()) return;
  state_->require_on_board(origin, out.width(), out.height());
  detail::count_neighbours(state_->context, *state_->backend, origin, out);
}

Universe Universe::copy() const { return Universe(snapshot(), options()); }

Pattern Universe::snapshot() const {
  return detail::PatternAccess::make({.cells = state_->backend->snapshot(),
                                      .rule = rule(),
                                      .topology = topology(),
                                      .generation = generation(),
                                      .perturbation = perturbation()});
}

}  // namespace tilelife
