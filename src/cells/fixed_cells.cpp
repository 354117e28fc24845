#include "cells/fixed_cells.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <string_view>
#include <vector>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "cells/pattern_state.hpp"
#include "cells/queries.hpp"
#include "cells/states.hpp"

namespace tilelife::detail {
namespace {

void require_mask_fits(const Pattern& mask, std::string_view name, const Topology& board) {
  const Topology own = mask.topology();
  if (own.is_bounded()) {
    if (own.width() == board.width() && own.height() == board.height()) return;
    fail(ErrorKind::bad_input, "the {} mask is {}x{}, but the board is {}x{}", name, own.width(),
         own.height(), board.width(), board.height());
  }
  const Rect live = live_bounds(*PatternAccess::state(mask).cells, kPlane);
  if (cells_of(board).contains(live)) return;
  fail(ErrorKind::bad_input,
       "the {} mask has cells from ({}, {}) to ({}, {}), which are not within the {}x{} board",
       name, live.left, live.top, live.right - 1, live.bottom - 1, board.width(), board.height());
}

void require_disjoint_masks(const CellSet& dead, const CellSet& alive) {
  const Rect common = dead.extent().intersection(alive.extent());
  if (common.empty()) return;
  std::vector<std::uint64_t> others;
  dead.visit(common, [&](const RowSpan& span) {
    others.resize(span.words.size());
    read_cells(alive, {span.x, span.y}, CellView::bits(others.data(), 64 * others.size(), 1));
    for (std::size_t i = 0; i < others.size(); ++i) {
      const std::uint64_t both = others[i] & span.words[i];
      if (both == 0) continue;
      fail(ErrorKind::bad_input, "the cell ({}, {}) is in both the keep-dead and keep-alive masks",
           span.x + static_cast<std::int64_t>(64 * i) + std::countr_zero(both), span.y);
    }
  });
}

void require_fields_fit(const Perturbation& perturbation, const Topology& board, const Rule& rule) {
  for (const auto& [name, field] : PerturbationAccess::fields(perturbation)) {
    if (const std::vector<std::string> used = rule.fields(); std::ranges::count(used, name) == 0) {
      fail(ErrorKind::bad_input, "the rule has no field {}; it has {}", quote(name),
           used.empty() ? "none" : fmt::format("{}", fmt::join(used, ", ")));
    }
    if (const Size size = field->size(); size != Size{board.width(), board.height()}) {
      fail(ErrorKind::bad_input, "the field {} is {}x{}, but the board is {}x{}", quote(name),
           size.width, size.height, board.width(), board.height());
    }
  }
}

}  // namespace

Perturbation place_masks(const Perturbation& perturbation, const Topology& board) {
  const auto floats = [](const Pattern& mask) {
    const PatternState& state = PatternAccess::state(mask);
    return state.frame && state.frame->floats && !state.topology.is_bounded();
  };
  if (!board.is_bounded() ||
      !(floats(perturbation.keep_dead()) || floats(perturbation.keep_alive())))
    return perturbation;
  return PerturbationAccess::with_each_mask(perturbation, [&](Pattern mask, std::string_view name) {
    try {
      return floats(mask) ? mask.centre_on(board) : mask;
    } catch (const Error& error) {
      fail(error.kind(), "the {} mask: {}", name, error.what());
    }
  });
}

Perturbation without_unused_fields(Perturbation perturbation, const Rule& rule) {
  for (const std::string& name : perturbation.fields()) {
    if (std::ranges::count(rule.fields(), name) == 0)
      PerturbationAccess::edit_fields(perturbation).erase(name);
  }
  return perturbation;
}

void require_masks_given(const Perturbation& perturbation) {
  const bool dead = perturbation.lacks_keep_dead();
  const bool alive = perturbation.lacks_keep_alive();
  if (!dead && !alive) return;
  fail(ErrorKind::bad_input,
       "the cells come from a run with fixed cells, which their file does not hold; give the {} "
       "again, or free them with an empty mask",
       dead && alive ? "keep-dead and keep-alive masks"
       : dead        ? "keep-dead mask"
                     : "keep-alive mask");
}

void require_perturbable(const Perturbation& perturbation, const Topology& board,
                         const Rule& rule) {
  if (perturbation.has_noise() && !rule.is_table()) {
    fail(ErrorKind::unsupported,
         "the noise's probabilities are for two-state rules of the 3x3 cells; let this rule return "
         "probabilities instead");
  }
  require_fields_fit(perturbation, board, rule);
  if (!board.is_bounded()) {
    if (perturbation.empty()) return;
    fail(ErrorKind::unsupported, "{} a bounded board; give the board a size",
         perturbation.has_noise() ? "noise needs" : "fixed cells need");
  }
  const Pattern dead = perturbation.keep_dead();
  const Pattern alive = perturbation.keep_alive();
  require_mask_fits(dead, "keep-dead", board);
  require_mask_fits(alive, "keep-alive", board);
  require_values_kept(alive, rule);
  require_states_of(rule, *PatternAccess::state(alive).cells);
  require_disjoint_masks(*PatternAccess::state(dead).cells, *PatternAccess::state(alive).cells);
}

void for_each_wrapped_piece(const Rect& area, Size board,
                            FunctionRef<void(const Rect& piece, Point on_board)> take) {
  const auto width = static_cast<std::int64_t>(board.width);
  const auto height = static_cast<std::int64_t>(board.height);
  for (Rect piece = area; piece.top < area.bottom; piece.top = piece.bottom) {
    const std::int64_t y = floor_mod(piece.top, height);
    piece.bottom = std::min(area.bottom, piece.top + height - y);
    for (piece.left = area.left; piece.left < area.right; piece.left = piece.right) {
      const std::int64_t x = floor_mod(piece.left, width);
      piece.right = std::min(area.right, piece.left + width - x);
      take(piece, {x, y});
    }
  }
}

std::shared_ptr<const Bitmap> cut_mask(const Pattern& mask, const Rect& area, Size board) {
  const std::shared_ptr<const CellSet>& cells = PatternAccess::state(mask).cells;
  if (cells->extent().empty()) return nullptr;
  auto cut = std::dynamic_pointer_cast<const Bitmap>(cells);
  if (!cut || cut->extent() != area || area.box().width > board.width ||
      area.box().height > board.height) {
    const auto painted = std::make_shared<Bitmap>(area.width(), area.height());
    for_each_wrapped_piece(area, board, [&](const Rect& piece, Point on_board) {
      const Rect place = piece.moved(-area.left, -area.top);
      painted->paint(*move_cells(cells, place.left - on_board.x, place.top - on_board.y), place);
    });
    cut = painted;
  }
  return live_bounds(*cut, kPlane).empty() ? nullptr : cut;
}

void hold_fixed_cells(const Perturbation& perturbation, Point origin, Bitmap& cells) {
  std::vector<std::uint64_t> marked(static_cast<std::size_t>(ceil_div(cells.width(), 64)));
  for (const bool alive : {false, true}) {
    const Pattern mask = alive ? perturbation.keep_alive() : perturbation.keep_dead();
    for (std::int64_t y = 0; y < cells.height(); ++y) {
      mask.read({origin.x, origin.y + y},
                CellView::bits(marked.data(), static_cast<std::size_t>(cells.width()), 1));
      auto* const row = reinterpret_cast<std::uint64_t*>(cells.row(y));
      for (std::size_t i = 0; i < marked.size(); ++i) {
        row[i] = alive ? row[i] | marked[i] : row[i] & ~marked[i];
      }
    }
  }
}

}  // namespace tilelife::detail
