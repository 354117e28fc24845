#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "tilelife/cell_view.hpp"
#include "tilelife/export.hpp"
#include "tilelife/geometry.hpp"
#include "tilelife/rule.hpp"
#include "tilelife/topology.hpp"

namespace tilelife {

class Perturbation;

namespace detail {
struct PatternState;
struct PatternAccess;
}  // namespace detail

/// Cells with their rule, topology, generation and perturbation: what a file holds and a Universe
/// starts from. Copies are cheap, because they share the cells, which never change.
///
/// Thread safety: const members may be called from any number of threads.
class TILELIFE_API Pattern {
 public:
  /// No cells, on the infinite plane, under B3/S23, at generation 0.
  Pattern() noexcept;

  /// These live cells, in any order and perhaps repeated, on the infinite plane.
  /// Errors: limit for a coordinate past kMaxCoordinate.
  explicit Pattern(const std::vector<Point>& live_cells);

  /// A copy of the array, as a board of its size with dead edges. Errors: bad_input if it is empty.
  ///
  /// Any nonzero element is alive. If an element is neither 0 nor 1, a rule with more states
  /// refuses the pattern, because the value is lost.
  explicit Pattern(ConstCellView cells);

  /// The same under this rule. Unless it is a table, the elements are its states, and any other
  /// value is bad_input.
  Pattern(ConstCellView cells, const Rule& rule);

  /// A board with dead edges on which each cell is alive with probability `density`. A cell depends
  /// on (seed, density, x, y) alone, in every release. The pattern itself takes no memory.
  ///
  /// Errors: bad_input for a density outside [0, 1]; those of Topology for the size. Measuring or
  /// saving a soup whose bits would pass the default memory cap fails with limit.
  [[nodiscard]] static Pattern soup(std::uint64_t width, std::uint64_t height, double density,
                                    std::uint64_t seed = 0);

  [[nodiscard]] Rule rule() const noexcept;
  [[nodiscard]] Topology topology() const noexcept;
  [[nodiscard]] std::uint64_t generation() const noexcept;
  [[nodiscard]] Perturbation perturbation() const noexcept;

  /// To a table, all cells that are not in state 0 are simply alive.
  /// Errors: bad_input if another rule lacks the state of a cell.
  Pattern& set_rule(const Rule& rule);

  /// The noise and fixed cells under which the cells go on. Whatever steps them checks that it
  /// suits the board.
  Pattern& set_perturbation(const Perturbation& perturbation);

  /// Errors: limit past kMaxGeneration.
  Pattern& set_generation(std::uint64_t generation);

  /// Changes the topology and leaves the cells where they are.
  /// Errors: bad_input if a live cell would lie outside the board.
  Pattern& set_topology(const Topology& topology);

  /// Changes the topology and moves a w x h pattern to (W/2 - w/2, H/2 - h/2), as Golly does. The
  /// size of a pattern is that of its array, matrix or drawing, else the one its file declares if
  /// that is true and fits, else that of its live cells. Its fixed cells move with it. Nothing
  /// moves if the board's size stays the same or the new topology is infinite.
  ///
  /// Errors: bad_input if the pattern does not fit.
  Pattern& centre_on(const Topology& topology);

  /// The cells that are not in state 0.
  [[nodiscard]] Count population() const;

  /// The cells in each of the rule's states. Only a bounded board counts those in state 0.
  [[nodiscard]] std::vector<Count> state_counts() const;

  /// The smallest box around the live cells; nothing if there are none.
  [[nodiscard]] std::optional<Box> bounds() const;

  /// A hash of the cells, the same in every release (docs/architecture.md).
  [[nodiscard]] std::uint64_t digest() const;

  /// The live cells, row by row from the top left. Errors: limit if memory cannot hold them.
  [[nodiscard]] std::vector<Point> live_cells() const;

  /// Fills `out` with the rectangle whose top-left cell is `origin`. Cells off the board are dead.
  /// An array of numbers gets the states, and an array of bits gets the live cells.
  void read(Point origin, CellView out) const;

  /// Like read, but zoomed out: each element of `out` becomes the share of live cells, from 0 to 1,
  /// in a block of 2^log2_scale cells a side. The window may reach past the board and the plane.
  /// Errors: bad_input unless `out` holds floats and log2_scale is from 0 to 63.
  void densities(Point origin, int log2_scale, CellView out) const;

 private:
  friend struct detail::PatternAccess;
  std::shared_ptr<const detail::PatternState> state_;
};

/// Whether the live cells, rule, topology, generation and perturbation are all the same.
/// Errors: limit if the default memory cap does not allow comparing the cells.
TILELIFE_API bool operator==(const Pattern& a, const Pattern& b);
inline bool operator!=(const Pattern& a, const Pattern& b) { return !(a == b); }

}  // namespace tilelife
