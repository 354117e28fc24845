#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tilelife/cell_view.hpp"
#include "tilelife/export.hpp"
#include "tilelife/geometry.hpp"
#include "tilelife/options.hpp"
#include "tilelife/pattern.hpp"
#include "tilelife/perturbation.hpp"

namespace tilelife {

namespace detail {
struct UniverseAccess;
}  // namespace detail

/// What Universe::combine makes of one of its own cells, a, and the other's cell, b.
enum class Operation {
  bit_and,  ///< a and b: keeps only the cells that are alive in both.
  bit_or,   ///< a or b: copies the other's live cells.
  bit_xor,  ///< a xor b: inverts the cells where the other is alive.
  and_not,  ///< a and not b: kills the cells where the other is alive.
};

/// The caller's arrays for Universe::record. Only the measures that have an array are computed.
struct Series {
  std::size_t rows = 0;  ///< The elements that each array has room for.
  std::uint64_t* population = nullptr;
  std::uint64_t* births = nullptr;  ///< In the one step that made the row's generation.
  std::uint64_t* deaths = nullptr;
  Box* bounds = nullptr;                  ///< All zero if no cell is alive.
  std::uint64_t* state_counts = nullptr;  ///< Each row has an element for each of the states.
};

/// Cells that evolve, and the engine that advances them.
///
/// Thread safety: const members may be called from any number of threads; the others need
/// exclusive use. Separate universes may run at the same time, also inside the caller's own
/// parallel tasks. A universe that was moved from can only be assigned to or destroyed.
class TILELIFE_API Universe {
 public:
  /// Receives the generation reached, now and then, on the thread that called step().
  using Progress = std::function<void(std::uint64_t generation)>;

  /// Takes over all of the pattern, also its noise and fixed cells. A large soup takes long to
  /// build, so `while_building` is called now and then on this thread, and may throw to end that.
  ///
  /// Errors: unsupported if the options ask for what the pattern or this processor does not allow;
  /// limit, before anything is allocated, if the board is too big for the memory cap; those of
  /// set_perturbation().
  explicit Universe(const Pattern& pattern, const Options& options = {},
                    const std::function<void()>& while_building = {});

  Universe(Universe&& other) noexcept;
  Universe& operator=(Universe&& other) noexcept;
  Universe(const Universe&) = delete;
  Universe& operator=(const Universe&) = delete;
  ~Universe();

  /// Advances by up to `generations` and returns how many were done. The cells are the same for
  /// every engine, instruction set, thread count and tile size.
  ///
  /// The count falls short only if `*stop` becomes true, which another thread, a signal handler or
  /// `progress` may bring about. `progress` may call the const members.
  ///
  /// Errors: limit if the generation, a coordinate or the memory would pass its limit; bad_input if
  /// a mask or a field is missing. After a stop or any exception the cells hold a whole
  /// generation, and generation() says which.
  std::uint64_t step(std::uint64_t generations = 1, const std::atomic<bool>* stop = nullptr,
                     const Progress& progress = {});

  /// Advances as step() does, and fills row i of the series once i * every generations are done.
  /// Row 0 is the present generation, with no births or deaths. Returns the rows filled, which are
  /// generations / every + 1 unless it was stopped. Births and deaths need the last generation to
  /// be kept, which doubles the memory of a board that is stepped in place.
  ///
  /// Errors: bad_input, with nothing changed, if `every` is 0 or the series has too few rows; limit
  /// for a count past 2^64 - 1; those of step() and distance().
  std::size_t record(std::uint64_t generations, std::uint64_t every, const Series& series,
                     const std::atomic<bool>* stop = nullptr);

  /// Advances as step() does, and adds to each cell's element the number of new generations in
  /// which the cell was alive, or in which its state changed. The arrays have the size of the
  /// board, and either may be left out. After a stop they count the generations that were done.
  ///
  /// Errors, with nothing changed: unsupported for an unbounded board; bad_input for an array of
  /// another size, or if a signed element could not hold its count exactly; limit past the cap.
  std::uint64_t accumulate(std::uint64_t generations, std::optional<CellView> occupancy,
                           std::optional<CellView> flips = {},
                           const std::atomic<bool>* stop = nullptr);

  /// Replaces the noise and the fixed cells of the steps to come. The fixed cells take their states
  /// at once, and keep them whatever is written over them.
  ///
  /// Errors, with nothing changed: bad_input for a mask that does not fit the board, or a cell in
  /// both, or a field of another size; unsupported for an unbounded board, an engine that skips
  /// cells, or noise under a rule that is not a table; limit.
  void set_perturbation(const Perturbation& perturbation);
  [[nodiscard]] Perturbation perturbation() const noexcept;

  /// Changes one field of the perturbation. Errors: also those of Perturbation::set_field.
  void set_field(std::string_view name, ConstCellView probabilities);

  /// These keep all else, and cost a snapshot. Errors, with nothing changed: the constructor's.
  void set_rule(const Rule& rule);
  void set_generation(std::uint64_t generation);

  [[nodiscard]] std::uint64_t generation() const noexcept;
  [[nodiscard]] Rule rule() const noexcept;
  [[nodiscard]] Topology topology() const noexcept;

  /// The options as they were given.
  [[nodiscard]] Options options() const noexcept;

  /// These mean what they mean for a Pattern.
  [[nodiscard]] Count population() const;
  [[nodiscard]] std::vector<Count> state_counts() const;
  [[nodiscard]] std::optional<Box> bounds() const;
  [[nodiscard]] std::uint64_t digest() const;
  [[nodiscard]] std::vector<Point> live_cells() const;
  void read(Point origin, CellView out) const;

  /// The number of cells whose states differ.
  /// Errors: bad_input for two boards of different sizes; limit if `other` is too large to list.
  [[nodiscard]] Count distance(const Pattern& other) const;
  [[nodiscard]] Count distance(const Universe& other) const;

  /// Sets element (i, j) of `out` to the number of live cells in the square of `side` cells whose
  /// top-left cell is origin + (i * side, j * side). Cells off the board are dead.
  /// Errors: bad_input if `side` is 0, or a signed element could not hold side * side exactly.
  void count_blocks(Point origin, std::uint64_t side, CellView out) const;

  /// Like read, but each element becomes the number of that cell's eight neighbours that are alive,
  /// as the boundary defines them. Errors: bad_input for a cell off the board, or an array of bits.
  void count_neighbours(Point origin, CellView out) const;

  /// The cell's state. Cells off the board are dead.
  [[nodiscard]] unsigned get(Point cell) const;

  /// Errors, for set, write and place: bad_input, with nothing changed, for a cell off the board,
  /// or a value that is no state. To a rule that is a table, any value but 0 is alive.
  void set(Point cell, unsigned state);

  /// Replaces the rectangle whose top-left cell is `origin`.
  void write(Point origin, ConstCellView cells);

  /// Copies the pattern's live cells, moved by `offset`. Other cells stay as they are.
  void place(Point offset, const Pattern& pattern);

  /// Combines every cell with that of `other`, moved by `offset`. Outside `other`, its cells are
  /// dead. It is fastest for boards of one size, and no offset.
  ///
  /// Errors: bad_input, with nothing changed, if a cell off the board would come to life, or if two
  /// boards differ in size and no offset is given; unsupported for bit_xor with over two states.
  void combine(Operation operation, const Pattern& other, std::optional<Point> offset = {});
  void combine(Operation operation, const Universe& other, std::optional<Point> offset = {});

  /// A universe with the same state, options and perturbation, which evolves on its own. It costs
  /// a snapshot.
  [[nodiscard]] Universe copy() const;

  /// The present state and perturbation, which later changes leave alone. `packed` shares its
  /// memory with the snapshot, and copies the board only if it must change while the snapshot is
  /// alive.
  [[nodiscard]] Pattern snapshot() const;

  /// What really ran in the last step, or before the first one what a long step would start with.
  [[nodiscard]] Engine engine() const noexcept;
  [[nodiscard]] std::string isa() const;
  [[nodiscard]] unsigned threads() const noexcept;

  /// The circuit that the last step ended on: `life`, the rule's own `compiled` one, or a `general`
  /// one. It is `none` for an engine that does not work on bits.
  [[nodiscard]] std::string circuit() const;

  /// The entry of available_devices() that holds the cells; empty unless the engine is `gpu`.
  [[nodiscard]] std::string device() const;

  /// Whether `sparse` or `hashlife` has run any generation, or `auto` has jumped over periods. If
  /// so, cells times generations is not the work that was done.
  [[nodiscard]] bool has_skipped_cells() const noexcept;

 private:
  friend struct detail::UniverseAccess;
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tilelife
