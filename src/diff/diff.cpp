#include "tilelife/diff.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <optional>
#include <ostream>
#include <tuple>
#include <utility>

#include "base/text.hpp"
#include "cells/pattern_state.hpp"
#include "cells/queries.hpp"
#include "cells/states.hpp"
#include "cells/tally.hpp"

namespace tilelife {
namespace {

using detail::Int128;
using detail::Rect;
using detail::Tally;
using detail::Uint128;
using detail::WordList;

constexpr std::array<std::string_view, 11> kRelationNames{
    "none",      "equal",          "shift",     "flip_left_right", "flip_top_bottom",
    "transpose", "anti_transpose", "half_turn", "turn_clockwise",  "turn_anticlockwise",
    "inversion"};

/// A symmetry of the square: first the axes may be swapped, then each may be mirrored.
struct Symmetry {
  Relation relation;
  bool swaps_axes;
  bool mirrors_x;
  bool mirrors_y;
  std::string_view phrase;
};

/// The likeliest come first, because a symmetric pattern fits several.
constexpr std::array<Symmetry, 8> kSymmetries{{
    {Relation::shift, false, false, false, {}},
    {Relation::transpose, true, false, false, "a transpose: B is A with x and y swapped"},
    {Relation::flip_left_right, false, true, false, "a flip: B is A mirrored left to right"},
    {Relation::flip_top_bottom, false, false, true, "a flip: B is A mirrored top to bottom"},
    {Relation::half_turn, false, true, true, "a flip of both axes: B is A rotated by a half turn"},
    {Relation::turn_clockwise, true, true, false, "a rotation: B is A turned clockwise"},
    {Relation::turn_anticlockwise, true, false, true, "a rotation: B is A turned anticlockwise"},
    {Relation::anti_transpose, true, true, true, "a transpose about the other diagonal"},
}};

/// Whether `test` holds for every live cell. It goes in reading order, and stops when it knows.
template <class Test>
bool holds_for_all(const WordList& cells, const Test& test) {
  for (WordList::Cursor word(cells); !word.at_end(); word.next()) {
    for (std::uint64_t rest = word.bits(); rest != 0; rest &= rest - 1) {
      if (!test(Point{word.place().x + std::countr_zero(rest), word.place().y})) return false;
    }
  }
  return true;
}

Uint128 population_of(const WordList& cells) { return count_live(cells, cells.extent()); }

/// A copy of a pattern's cells, in which any of them is soon found.
struct ListedCells {
  explicit ListedCells(const detail::CellSet& cells) : live(cells) {
    for (std::size_t i = 0; i < cells.planes() && cells.planes() > 1; ++i) {
      planes.emplace_back(cells.plane(i));
    }
  }

  [[nodiscard]] const WordList& plane(std::size_t index) const {
    static const WordList none;
    if (index < planes.size()) return planes[index];
    return index == 0 ? live : none;
  }

  [[nodiscard]] std::uint8_t state(Point cell) const {
    unsigned bits = planes.empty() && live.contains(cell) ? 1 : 0;
    for (std::size_t i = 0; i < planes.size(); ++i) bits |= unsigned{planes[i].contains(cell)} << i;
    return static_cast<std::uint8_t>(bits);
  }

  /// Whether the live cell `own` has the state of `theirs` in `other`.
  [[nodiscard]] bool matches(Point own, const ListedCells& other, Point theirs) const {
    return other.state(theirs) == (planes.empty() ? 1 : state(own));
  }

  WordList live;
  std::vector<WordList> planes;  ///< None for two states.
};

/// The first cells whose states differ are among the first that differ in some plane.
std::vector<Difference::Cell> first_differing_states(const ListedCells& a, const ListedCells& b,
                                                     std::size_t max_listed) {
  std::vector<Difference::Cell> cells;
  for (std::size_t i = 0; i < std::max(a.planes.size(), b.planes.size()); ++i) {
    for (const Difference::Cell& cell :
         tally_words(a.plane(i), b.plane(i), max_listed).first_cells) {
      const Point at = cell.position;
      cells.push_back({at, a.state(at) != 0, a.state(at), b.state(at)});
    }
  }
  const auto place = [](const Difference::Cell& cell) {
    return std::pair(cell.position.y, cell.position.x);
  };
  std::ranges::sort(cells, {}, place);
  const auto same = [](const auto& one, const auto& other) {
    return one.position == other.position;
  };
  cells.erase(std::unique(cells.begin(), cells.end(), same), cells.end());
  cells.resize(std::min(cells.size(), max_listed));
  return cells;
}

/// Whether the symmetry takes the box around `a` to the box around `b`, cells and all.
/// The populations are equal.
bool maps(const Symmetry& symmetry, const ListedCells& a, const ListedCells& b) {
  Box from = a.live.extent().box();
  const Box to = b.live.extent().box();
  if (symmetry.swaps_axes) std::swap(from.width, from.height);
  if (from.width != to.width || from.height != to.height) return false;
  return holds_for_all(a.live, [&](Point cell) {
    Int128 x = Int128{cell.x} - from.x;
    Int128 y = Int128{cell.y} - from.y;
    if (symmetry.swaps_axes) std::swap(x, y);
    if (symmetry.mirrors_x) x = to.width - 1 - x;
    if (symmetry.mirrors_y) y = to.height - 1 - y;
    return a.matches(cell, b,
                     {static_cast<std::int64_t>(to.x + x), static_cast<std::int64_t>(to.y + y)});
  });
}

/// Nothing for the one distance, right across the plane, that a Point cannot hold.
std::optional<Point> offset_between(const Rect& from, const Rect& to) {
  const Int128 dx = Int128{to.left} - from.left;
  const Int128 dy = Int128{to.top} - from.top;
  if (std::max(dx, dy) > std::numeric_limits<std::int64_t>::max()) return std::nullopt;
  return Point{static_cast<std::int64_t>(dx), static_cast<std::int64_t>(dy)};
}

/// A shift that carries cells over the board's edges. The populations are equal and not zero.
std::optional<Point> wrapping_shift(const ListedCells& a, const ListedCells& b, const Rect& board) {
  const WordList::Cursor word(a.live);
  const Point first{word.place().x + std::countr_zero(word.bits()), word.place().y};
  const auto shortest = [](std::int64_t distance, std::int64_t side) {
    const std::int64_t forwards = detail::floor_mod(distance, side);
    return forwards > side / 2 ? forwards - side : forwards;
  };
  // The first cell has to land on some live cell. Most guesses fail within a few look-ups, but on
  // a nearly periodic board all of them last, so the search has an end.
  Uint128 look_ups_left = 8 * population_of(a.live) + 1'000'000;
  std::optional<Point> found;
  const bool exhausted = holds_for_all(b.live, [&](Point target) {
    const Point shift{shortest(target.x - first.x, board.right),
                      shortest(target.y - first.y, board.bottom)};
    const auto lands_on_life = [&](Point cell) {
      return --look_ups_left != 0 && a.matches(cell, b,
                                               {detail::floor_mod(cell.x + shift.x, board.right),
                                                detail::floor_mod(cell.y + shift.y, board.bottom)});
    };
    if (holds_for_all(a.live, lands_on_life)) found = shift;
    return !found && look_ups_left != 0;
  });
  return exhausted ? std::nullopt : found;
}

/// The board that both patterns are taken to lie on: none if they have two, or neither has one.
std::optional<Rect> shared_board(const Topology& a, const Topology& b, const Rect& live) {
  const Rect board = detail::cells_of(a.is_bounded() ? a : b);
  if (board == detail::kPlane || !board.contains(live)) return std::nullopt;
  return !b.is_bounded() || detail::cells_of(b) == board ? std::optional(board) : std::nullopt;
}

struct Likeness {
  Relation relation = Relation::none;
  Point shift;
  std::string phrase;
};

Likeness shifted(Point shift, std::string_view how) {
  return {Relation::shift, shift,
          fmt::format("a shift: B is A moved by ({}, {}){}", shift.x, shift.y, how)};
}

Likeness relate(const ListedCells& a, const ListedCells& b, const std::optional<Rect>& board,
                Uint128 differing) {
  if (differing == 0) return {Relation::equal};
  const auto differs_throughout = [&](const Rect& area) {
    return a.planes.empty() && b.planes.empty() &&
           differing == Uint128{area.box().width} * area.box().height;
  };
  Likeness inverted{Relation::inversion, {}, "an inversion: B is A with alive and dead swapped"};
  if (board && differs_throughout(*board)) return inverted;
  const Rect around_a = a.live.extent();
  const Rect around_b = b.live.extent();
  if (around_a.empty() || around_b.empty()) return {};

  if (population_of(a.live) == population_of(b.live)) {
    for (const Symmetry& symmetry : kSymmetries) {
      if (!maps(symmetry, a, b)) continue;
      if (symmetry.relation != Relation::shift) {
        return {symmetry.relation, {}, std::string(symmetry.phrase)};
      }
      if (const auto shift = offset_between(around_a, around_b)) return shifted(*shift, "");
    }
    if (const auto shift = board ? wrapping_shift(a, b, *board) : std::nullopt) {
      return shifted(*shift, ", wrapping round the edges");
    }
  }
  return !board && differs_throughout(around_a.hull(around_b)) ? inverted : Likeness{};
}

std::string decimal(Uint128 count) { return to_string(detail::to_count(count)); }

}  // namespace

struct Difference::State {
  Uint128 population_of_a = 0;
  Tally tally;
  Likeness likeness;
  Uint128 differing = 0;
  bool has_states = false;
};

std::string to_string(Relation relation) {
  return detail::name_at(static_cast<std::size_t>(relation), kRelationNames, "relation");
}

Difference diff(const Pattern& a, const Pattern& b, std::size_t max_listed) {
  const detail::CellSet& cells_a = *detail::PatternAccess::state(a).cells;
  const detail::CellSet& cells_b = *detail::PatternAccess::state(b).cells;
  require_finite_soup(cells_a);
  require_finite_soup(cells_b);
  Difference::State found{.has_states = cells_a.planes() > 1 || cells_b.planes() > 1};
  if (!found.has_states && (is_huge(cells_a) || is_huge(cells_b))) {
    found.population_of_a = count_live(cells_a, detail::kPlane);
    found.tally = tally_trees(cells_a, cells_b, max_listed);
    found.differing = found.tally.only_in_a + found.tally.only_in_b;
    found.likeness = {found.differing == 0 ? Relation::equal : Relation::none};
    return Difference(std::make_shared<const Difference::State>(std::move(found)));
  }
  // First, because it refuses a huge quadtree at once.
  if (found.has_states) found.differing = count_differences(cells_a, cells_b);
  const ListedCells in_a(cells_a);
  const ListedCells in_b(cells_b);
  found.population_of_a = population_of(in_a.live);
  found.tally = tally_words(in_a.live, in_b.live, max_listed);
  if (found.has_states) {
    found.tally.first_cells = first_differing_states(in_a, in_b, max_listed);
  } else {
    found.differing = found.tally.only_in_a + found.tally.only_in_b;
  }
  const Rect live = in_a.live.extent().hull(in_b.live.extent());
  found.likeness =
      relate(in_a, in_b, shared_board(a.topology(), b.topology(), live), found.differing);
  return Difference(std::make_shared<const Difference::State>(std::move(found)));
}

bool operator==(const Pattern& a, const Pattern& b) {
  if (a.rule() != b.rule() || a.topology() != b.topology() || a.generation() != b.generation() ||
      a.perturbation() != b.perturbation() ||
      (a.rule().has_chance() && a.perturbation().noise_seed() != b.perturbation().noise_seed())) {
    return false;
  }
  if (detail::PatternAccess::state(a).cells == detail::PatternAccess::state(b).cells) return true;
  return a.digest() == b.digest() && diff(a, b, 0).equal();
}

Difference::Difference(std::shared_ptr<const State> state) noexcept : state_(std::move(state)) {}

Count Difference::count() const noexcept { return detail::to_count(state_->differing); }

Count Difference::only_in_a() const noexcept { return detail::to_count(state_->tally.only_in_a); }
Count Difference::only_in_b() const noexcept { return detail::to_count(state_->tally.only_in_b); }
std::vector<Difference::Cell> Difference::first_cells() const { return state_->tally.first_cells; }
Relation Difference::relation() const noexcept { return state_->likeness.relation; }
Point Difference::shift() const noexcept { return state_->likeness.shift; }

std::string Difference::report() const {
  const auto& [population, counts, likeness, differing, has_states] = *state_;
  if (equal()) return fmt::format("Equal: the same live cells, {} in all.\n", decimal(population));
  const Uint128 in_both = differing - counts.only_in_a - counts.only_in_b;
  std::string text = fmt::format(
      "{} {}: {} alive only in A, {} only in B{}.\n", decimal(differing),
      differing == 1 ? "cell differs" : "cells differ", decimal(counts.only_in_a),
      decimal(counts.only_in_b),
      has_states ? fmt::format(", {} in both with different states", decimal(in_both)) : "");
  for (const auto& [position, alive_in_a, in_a, in_b] : counts.first_cells) {
    text += fmt::format("  ({}, {}) ", position.x, position.y);
    text += has_states ? fmt::format("has state {} in A and {} in B\n", in_a, in_b)
                       : fmt::format("is alive only in {}\n", alive_in_a ? 'A' : 'B');
  }
  if (const std::size_t listed = counts.first_cells.size(); listed != 0 && listed < differing) {
    text += fmt::format("  and {} more\n", decimal(differing - listed));
  }
  if (!likeness.phrase.empty())
    text += fmt::format("They are equal but for {}.\n", likeness.phrase);
  return text;
}

std::ostream& operator<<(std::ostream& out, const Difference& difference) {
  return out << difference.report();
}

}  // namespace tilelife
