#include <utility>

#include "base/fail.hpp"
#include "cells/fixed_cells.hpp"
#include "cells/for_languages.hpp"
#include "cells/pattern_state.hpp"
#include "cells/states.hpp"
#include "cells/view_access.hpp"
#include "engine/engine_table.hpp"
#include "mpi/split_board.hpp"
#include "rule/diagram/diagram.hpp"
#include "tilelife/machine.hpp"

namespace tilelife::mpi {

using detail::mpi::SplitBoard;

namespace {

/// Where a view's cells lie. Errors: bad_input unless they are all this rank's.
detail::Rect own_area(const SplitBoard& board, Point origin, ConstCellView view) {
  detail::check_view(view);
  const detail::Rect area = detail::checked_rect(origin.x, origin.y, view.width(), view.height());
  if (board.partition().block(board.ranks().rank()).contains(area)) return area;
  detail::fail(ErrorKind::bad_input, "{}x{} cells at ({}, {}) are not within the block of rank {}",
               view.width(), view.height(), origin.x, origin.y, board.ranks().rank());
}

}  // namespace

Universe::Universe(MPI_Comm communicator, const Pattern& pattern, const Options& options,
                   const SplitOptions& split)
    : board_(std::make_unique<SplitBoard>(detail::mpi::Communicator(communicator), pattern, options,
                                          detail::mpi::SplitSettings::of(split))) {
  board_->paint(*detail::PatternAccess::state(pattern).cells);
  set_perturbation(pattern.perturbation());
}

Universe::Universe(std::unique_ptr<SplitBoard> board) noexcept : board_(std::move(board)) {}
Universe::Universe(Universe&& other) noexcept = default;
Universe& Universe::operator=(Universe&& other) noexcept = default;
Universe::~Universe() = default;

std::uint64_t Universe::step(std::uint64_t generations, const std::atomic<bool>* stop,
                             const Progress& progress) {
  if (generations != 0) detail::require_masks_given(perturbation());
  return board_->step(generations, stop, progress);
}

void Universe::set_perturbation(const Perturbation& perturbation) {
  Perturbation placed;
  board_->ranks().together([&] { placed = detail::place_masks(perturbation, topology()); });
  board_->set_perturbation(placed);
}

void Universe::set_field(std::string_view name, ConstCellView probabilities) {
  Perturbation changed = perturbation();
  board_->ranks().together([&] { changed.set_field(name, probabilities); });
  set_perturbation(changed);
}

std::vector<Count> Universe::state_counts() const {
  return detail::with_empty_cells(board_->state_counts(), topology());
}

Count Universe::population() const { return detail::to_count(board_->population()); }
std::optional<Box> Universe::bounds() const { return board_->bounds().box_unless_empty(); }
std::uint64_t Universe::digest() const { return board_->digest(); }

std::uint64_t Universe::fingerprint() const {
  const bool alternates = detail::asks_if_generation_is_odd(board_->context().rule);
  return alternates && generation() % 2 != 0 ? ~digest() : digest();
}

std::uint64_t Universe::generation() const noexcept { return board_->generation(); }
Rule Universe::rule() const noexcept { return board_->context().rule; }
Topology Universe::topology() const noexcept { return board_->context().topology; }
Perturbation Universe::perturbation() const noexcept { return board_->context().perturbation; }

std::optional<Box> Universe::block() const noexcept {
  return board_->partition().block(board_->ranks().rank()).box_unless_empty();
}

void Universe::read(Point origin, CellView out) const {
  const detail::Rect area = own_area(*board_, origin, out);
  if (!area.empty()) board_->read(area, out);
}

void Universe::write(Point origin, ConstCellView cells) {
  const detail::Rect area = own_area(*board_, origin, cells);
  if (!area.empty()) board_->write(area, cells);
}

Engine Universe::engine() const noexcept { return board_->context().options.engine(); }

std::string Universe::device() const {
  if (!detail::engine_info(engine()).uses_device || !block()) return {};
  return available_devices().at(board_->context().options.device());
}

std::string Universe::isa() const { return std::string(board_->context().kernels.isa); }

unsigned Universe::threads() const noexcept {
  return board_->block() != nullptr ? board_->block()->threads() : 1;
}

unsigned Universe::halo_depth() const noexcept {
  return static_cast<unsigned>(board_->partition().halo_depth());
}

double Universe::halo_wait_seconds() const noexcept { return board_->wait_seconds(); }

}  // namespace tilelife::mpi
