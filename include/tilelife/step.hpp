#pragma once

// Stepping arrays that the caller owns. The boundary is `dead` or `torus`. An array with no cells
// is left as it is. Arguments are checked first, so a refused array is untouched.
//
// Under a rule that is a table, any element but 0 is alive. Under any other rule the elements are
// states, and the step works on a copy of them, so the promises to allocate nothing do not hold.
// It is then bad_input if an element is no state, or if an output of bits cannot hold the states.
// Only a Stepper counts generations, so the functions refuse a rule with chance, and an odd number
// of generations under a rule that asks for generation_odd.

#include <cstdint>
#include <memory>
#include <vector>

#include "tilelife/cell_view.hpp"
#include "tilelife/export.hpp"
#include "tilelife/geometry.hpp"
#include "tilelife/ghosts.hpp"
#include "tilelife/options.hpp"
#include "tilelife/perturbation.hpp"
#include "tilelife/rule.hpp"
#include "tilelife/topology.hpp"

namespace tilelife {

/// Advances `board[y][x]` on the calling thread, and allocates nothing.
/// Errors: bad_input if the rows differ in length.
TILELIFE_API void step_in_place(std::vector<std::vector<int>>& board, std::uint64_t generations = 1,
                                const Rule& rule = {}, Boundary boundary = Boundary::dead);

/// Advances `cells` on the calling thread, and allocates nothing. Both forms use 27 KiB of the
/// stack. Errors: unsupported for an array of bits that is more than 16,384 cells wide.
TILELIFE_API void step_in_place(CellView cells, std::uint64_t generations = 1,
                                const Rule& rule = {}, Boundary boundary = Boundary::dead);

/// The threaded forms, which are faster on large boards and over many generations. For one
/// generation their scratch is a few rows per thread, and for more a copy at one bit a cell, if the
/// cap allows.
TILELIFE_API void step_in_place(std::vector<std::vector<int>>& board, std::uint64_t generations,
                                const Rule& rule, Boundary boundary, const Options& options);
TILELIFE_API void step_in_place(CellView cells, std::uint64_t generations, const Rule& rule,
                                Boundary boundary, const Options& options);

/// Writes to `out` what `in` becomes. See Stepper::step.
TILELIFE_API void step(ConstCellView in, CellView out, std::uint64_t generations = 1,
                       const Rule& rule = {}, Boundary boundary = Boundary::dead,
                       const Options& options = {});

/// The threaded functions above, for a time loop: it keeps its threads, plan and scratch from one
/// call to the next. With the engines `auto` and `packed`, a repeated call allocates nothing.
///
/// Thread safety: needs exclusive use. Separate steppers may run at the same time.
class TILELIFE_API Stepper {
 public:
  /// Errors: bad_input for Boundary::infinite; unsupported for an instruction set not available.
  explicit Stepper(const Rule& rule = {}, Boundary boundary = Boundary::dead,
                   const Options& options = {});

  Stepper(Stepper&& other) noexcept;
  Stepper& operator=(Stepper&& other) noexcept;
  Stepper(const Stepper&) = delete;
  Stepper& operator=(const Stepper&) = delete;
  ~Stepper();

  /// Writes to `out` what `in` becomes. The two have the same size, and may differ in type and
  /// layout. If they are the same view, this is step_in_place. Other views may interleave, but not
  /// share a byte.
  ///
  /// Errors: bad_input if the sizes differ or the views partly overlap; limit past the memory cap.
  void step(ConstCellView in, CellView out, std::uint64_t generations = 1);

  /// The same for one block of a larger board. Both views include the ghost cells, and only the
  /// cells of `region` are written. Region::interior touches no ghost cell, so they may be arriving
  /// while it runs; Region::rim, with the same arguments, then completes the step. In an array of
  /// bits, the ghost cells that arrive must not share a byte with the block's own cells.
  ///
  /// Errors: also bad_input if the generations times the rule's radius pass ghosts.depth(), for a
  /// block smaller than its frame, for the interior or the rim in place, and if the stepper's
  /// boundary is not `dead`.
  void step(ConstCellView in, CellView out, std::uint64_t generations, const Ghosts& ghosts,
            Region region = Region::all);

  /// Engines other than `auto` and `packed` work on a copy of the array.
  void step_in_place(CellView cells, std::uint64_t generations = 1);

  /// Noise, fixed cells and fields for the steps to come, which then work on a packed copy of the
  /// array. Masks and fields lie on the board. A step refuses what Universe::set_perturbation
  /// would.
  void set_perturbation(const Perturbation& perturbation);

  /// The generation of the next step's input, on which noise and some rules depend. It starts at 0,
  /// and each step adds its generations, unless it is of Region::interior. Errors: limit past
  /// kMaxGeneration.
  void set_generation(std::uint64_t generation);
  [[nodiscard]] std::uint64_t generation() const noexcept;

  /// Says that the array's first cell, not counting ghost cells, is the cell `origin` of a board of
  /// this size. A block needs that under a perturbation, and under a rule that has chance or asks
  /// for x_odd or y_odd. By default an array is the whole board.
  /// Errors: bad_input if `origin` is off the board; from a step, if the array's own cells are.
  void set_position(Point origin, Size board);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tilelife
