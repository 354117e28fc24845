#include "tilelife/universe.hpp"

#include "base/fail.hpp"
#include "cells/pattern_state.hpp"
#include "cells/queries.hpp"
#include "cells/view_access.hpp"
#include "engine/backend.hpp"
#include "engine/engine_table.hpp"

namespace tilelife {

using detail::fail;

struct Universe::State {
  State(const detail::PatternState& pattern, const Options& options)
      : generation(pattern.generation),
        context(pattern.rule, pattern.topology, options),
        backend(make_backend(context, {pattern.cells, generation})) {}

  /// Errors: limit or bad_input unless the whole rectangle is on the board.
  void require_on_board(Point origin, std::uint64_t width, std::uint64_t height) const {
    const Topology& topology = context.topology;
    const detail::Rect area = detail::checked_rect(origin.x, origin.y, width, height);
    if (detail::cells_of(topology).contains(area)) return;
    fail(ErrorKind::bad_input, "{}x{} cells at ({}, {}) are not within the {}x{} board", width,
         height, origin.x, origin.y, topology.width(), topology.height());
  }

  std::uint64_t generation;
  bool has_skipped_cells = false;
  detail::Context context;
  std::unique_ptr<detail::Backend> backend;
};

Universe::Universe(const Pattern& pattern, const Options& options)
    : state_(std::make_unique<State>(detail::PatternAccess::state(pattern), options)) {}

Universe::Universe(Universe&& other) noexcept = default;
Universe& Universe::operator=(Universe&& other) noexcept = default;
Universe::~Universe() = default;

std::uint64_t Universe::step(std::uint64_t generations, const std::atomic<bool>* stop,
                             const Progress& progress) {
  State& state = *state_;
  detail::last_generation(state.generation, generations);
  if (generations == 0) return 0;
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

std::uint64_t Universe::generation() const noexcept { return state_->generation; }
Rule Universe::rule() const noexcept { return state_->context.rule; }
Topology Universe::topology() const noexcept { return state_->context.topology; }
Options Universe::options() const noexcept { return state_->context.options; }
Engine Universe::engine() const noexcept { return state_->backend->engine(); }
bool Universe::has_skipped_cells() const noexcept { return state_->has_skipped_cells; }
unsigned Universe::threads() const noexcept { return state_->backend->threads(); }

std::string Universe::isa() const {
  return std::string(detail::engine_info(engine()).uses_kernels ? state_->context.kernels.isa
                                                                : "scalar");
}

Count Universe::population() const { return detail::to_count(state_->backend->population()); }
std::optional<Box> Universe::bounds() const { return state_->backend->bounds().box_unless_empty(); }
std::uint64_t Universe::digest() const { return state_->backend->digest(); }

std::vector<Point> Universe::live_cells() const {
  return list_live(*state_->backend->borrow(), state_->context.cap);
}

void Universe::read(Point origin, CellView out) const { state_->backend->read(origin, out); }

bool Universe::get(Point cell) const {
  bool alive = false;
  if (detail::kPlane.contains(cell)) read(cell, CellView(&alive, 1, 1));
  return alive;
}

void Universe::set(Point cell, bool alive) { write(cell, ConstCellView(&alive, 1, 1)); }

void Universe::write(Point origin, ConstCellView cells) {
  detail::check_view(cells);
  if (cells.empty()) return;
  state_->require_on_board(origin, cells.width(), cells.height());
  state_->backend->write(origin, cells);
}

void Universe::place(Point offset, const Pattern& pattern) {
  const auto cells =
      detail::move_cells(detail::PatternAccess::state(pattern).cells, offset.x, offset.y);
  detail::require_on_board(*cells, state_->context.topology);
  require_expandable(*cells, state_->context.cap);
  state_->backend->place(*cells);
}

Pattern Universe::snapshot() const {
  return detail::PatternAccess::make({.cells = state_->backend->snapshot(),
                                      .rule = rule(),
                                      .topology = topology(),
                                      .generation = generation()});
}

}  // namespace tilelife
