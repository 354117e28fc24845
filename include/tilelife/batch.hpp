#pragma once

// Many boards of one size, stepped together. The boundary is `dead` or `torus`. Elements are states
// as in step.hpp, with the same errors.

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "tilelife/cell_view.hpp"
#include "tilelife/export.hpp"
#include "tilelife/geometry.hpp"
#include "tilelife/options.hpp"
#include "tilelife/perturbation.hpp"
#include "tilelife/rule.hpp"
#include "tilelife/topology.hpp"

namespace tilelife {

/// `count` boards in the caller's memory. Each is laid out like the first, and starts `stride`
/// bytes after the one before. Boards that are written may interleave, but not overlap.
struct ConstBatchView {
  ConstCellView first;
  std::size_t count = 0;
  std::ptrdiff_t stride = 0;
};

struct BatchView {
  // NOLINTNEXTLINE(google-explicit-constructor)
  constexpr operator ConstBatchView() const noexcept { return {first, count, stride}; }

  CellView first;
  std::size_t count = 0;
  std::ptrdiff_t stride = 0;
};

/// Writes to each board of `out` what that of `in` becomes. The two may differ in type and layout,
/// and may be the same view. Threads divide the boards. A rule with chance needs a Batch.
///
/// Errors: bad_input, with nothing written, if the sizes or the counts differ, or if the views are
/// not the same but reach into each other's memory; limit past the memory cap.
TILELIFE_API void step_batch(const ConstBatchView& in, const BatchView& out,
                             std::uint64_t generations = 1, const Rule& rule = {},
                             Boundary boundary = Boundary::dead, const Options& options = {});

/// Boards that stay in the library between steps. Each evolves exactly as a Universe would.
///
/// Small boards share the bits of a vector, and threads divide the boards.
///
/// Thread safety: const members may be called from any number of threads; the others need exclusive
/// use. A batch that was moved from can only be assigned to or destroyed.
class TILELIFE_API Batch {
 public:
  /// `count` dead boards at generation 0, with the seeds that set_perturbation({}) would give them.
  /// Errors: bad_input for a side of 0 or another boundary; unsupported for an engine other than
  /// `auto` and `packed`; limit past the memory cap.
  Batch(std::size_t count, Size size, const Rule& rule = {}, Boundary boundary = Boundary::dead,
        const Options& options = {});

  Batch(Batch&& other) noexcept;
  Batch& operator=(Batch&& other) noexcept;
  Batch(const Batch&) = delete;
  Batch& operator=(const Batch&) = delete;
  ~Batch();

  /// Copy whole boards, from number `first` on.
  /// Errors: bad_input if their size is not the batch's, or if the batch has too few boards.
  void write(std::size_t first, const ConstBatchView& boards);
  void read(std::size_t first, const BatchView& boards) const;

  /// Inverts cell (xs[i], ys[i]) of board boards[i], for each i in turn.
  /// Errors, with nothing changed: bad_input if there is no such board or cell; unsupported for a
  /// rule with more than two states.
  void flip(const std::int64_t* boards, const std::int64_t* xs, const std::int64_t* ys,
            std::size_t count);

  /// Gives each board a rule of its own.
  /// Errors, with nothing changed: bad_input unless there is one for each; unsupported if they
  /// differ and one is not a B/S rule of all eight neighbours; those of Universe::set_rule.
  void set_rules(const std::vector<Rule>& rules);

  /// As Universe::set_perturbation, for every board. Board i has the noise seed `noise_seeds[i]`
  /// or, if there are none, one that a hash makes from the perturbation's seed and i.
  /// Errors: also bad_input if there are seeds, but not one for each board.
  void set_perturbation(const Perturbation& perturbation,
                        const std::vector<std::uint64_t>& noise_seeds = {});

  /// The same with a perturbation for each board, such as the points of a phase diagram.
  /// Errors: also bad_input unless there is one for each.
  void set_perturbations(const std::vector<Perturbation>& perturbations,
                         const std::vector<std::uint64_t>& noise_seeds = {});

  /// Sets the generation, on which noise and some rules depend. Errors: limit past kMaxGeneration.
  void set_generation(std::uint64_t generation);

  /// As Universe::step. After a stop, all the boards are at the same generation.
  std::uint64_t step(std::uint64_t generations = 1, const std::atomic<bool>* stop = nullptr);

  /// Advances as step() does. Returns the populations now and after each `every` generations, as
  /// rows of count() numbers. Errors: bad_input if `every` is 0; limit past the memory cap.
  std::vector<std::uint64_t> record(std::uint64_t generations, std::uint64_t every = 1,
                                    const std::atomic<bool>* stop = nullptr);

  [[nodiscard]] std::vector<std::uint64_t> populations() const;

  /// A row for each board, with the number of its cells in each of the rule's states.
  [[nodiscard]] std::vector<std::uint64_t> state_counts() const;

  /// For each board, the number of cells in which it differs from the one target, or from its own.
  /// Errors: bad_input for targets of another size, or another count of them.
  [[nodiscard]] std::vector<std::uint64_t> distance(const ConstBatchView& targets) const;

  /// A batch with the same state, which evolves on its own. Errors: limit past the memory cap.
  [[nodiscard]] Batch copy() const;

  /// A board's own. The perturbation has the noise seed that the board really uses.
  /// Errors: bad_input if there is no such board.
  [[nodiscard]] Rule rule(std::size_t board) const;
  [[nodiscard]] Perturbation perturbation(std::size_t board) const;

  [[nodiscard]] Boundary boundary() const noexcept;
  [[nodiscard]] Options options() const noexcept;
  [[nodiscard]] std::size_t count() const noexcept;
  [[nodiscard]] Size size() const noexcept;
  [[nodiscard]] std::uint64_t generation() const noexcept;

 private:
  class State;
  explicit Batch(std::unique_ptr<State> state) noexcept;

  std::unique_ptr<State> state_;
};

}  // namespace tilelife
