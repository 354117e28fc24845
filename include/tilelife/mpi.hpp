#pragma once

// One board over many MPI ranks: the library tilelife::mpi. docs/mpi.md has the whole story.
//
// The library never initialises or finalises MPI. Each object talks over its own duplicate of the
// communicator, and only on the calling thread, so MPI_THREAD_FUNNELED is enough. Under
// MPI_THREAD_SINGLE, which plain MPI_Init may give, a rank uses one thread whatever Options ask.
//
// What is marked collective must be called by all ranks, with the same arguments. If it fails on
// any rank, it throws the same Error on all of them, so that none is left waiting.

#include <mpi.h>

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tilelife/bench.hpp"
#include "tilelife/error.hpp"
#include "tilelife/io.hpp"
#include "tilelife/universe.hpp"

namespace tilelife::detail::mpi {
class SplitBoard;
struct SplitSettings;
}  // namespace tilelife::detail::mpi

namespace tilelife::mpi {

/// How the ranks divide a board. It affects the speed, never the result. Setters chain, and 0
/// stands for the default, as for Options.
class SplitOptions {
 public:
  /// The ranks side by side, which must divide their number. Default: 1, so each has a band of
  /// rows.
  SplitOptions& set_rank_columns(unsigned columns) noexcept {
    rank_columns_ = columns;
    return *this;
  }

  /// Ranks exchange halos once in this many generations. They are as many cells deep, times the
  /// rule's radius.
  SplitOptions& set_halo_depth(unsigned cells) noexcept {
    halo_depth_ = cells;
    return *this;
  }

 private:
  friend struct detail::mpi::SplitSettings;
  unsigned rank_columns_ = 0;
  unsigned halo_depth_ = 0;
};

/// A dead or torus board of which each rank holds one block, and steps it with `packed` or `gpu`.
///
/// The threads and the memory cap in Options are those of each rank. By default, ranks on one node
/// divide its processors and its memory among them. With `gpu` they take its devices in turn: the
/// one in Options, and then those of the same name. After a device fails, the cells are undefined.
///
/// Thread safety: needs exclusive use. Destroying it is collective, and one that was moved from can
/// only be assigned to or destroyed.
class TILELIFE_API Universe {
 public:
  using Progress = tilelife::Universe::Progress;

  /// Collective. Each rank looks only at those cells of its `pattern` that lie in its own block, so
  /// a Pattern::soup of any size is never made whole.
  ///
  /// Errors: unsupported for another topology or engine; bad_input if the ranks differ in the rule,
  /// topology, generation or split; limit if a block is too big for its rank's memory cap.
  Universe(MPI_Comm communicator, const Pattern& pattern, const Options& options = {},
           const SplitOptions& split = {});

  /// Collective, and otherwise like tilelife::load(). Of a binary PBM file, checkpoint or not, each
  /// rank reads its own block. Anything else is read by rank 0, and must fit in its memory.
  [[nodiscard]] static Universe load(MPI_Comm communicator, const std::filesystem::path& path,
                                     const FileOptions& file = {}, const Options& options = {},
                                     const SplitOptions& split = {}, Format* format_read = nullptr);

  /// The same from rank 0's stream. The others' streams are left alone.
  [[nodiscard]] static Universe load(MPI_Comm communicator, std::istream& in,
                                     const FileOptions& file = {}, const Options& options = {},
                                     const SplitOptions& split = {}, Format* format_read = nullptr);

  Universe(Universe&& other) noexcept;
  Universe& operator=(Universe&& other) noexcept;
  Universe(const Universe&) = delete;
  Universe& operator=(const Universe&) = delete;
  ~Universe();

  /// Collective, and otherwise like tilelife::Universe::step(). One rank's `stop`, or an exception
  /// from its `progress`, stops them all at the same generation, within two exchanges. `progress`
  /// must call nothing that is collective.
  std::uint64_t step(std::uint64_t generations = 1, const std::atomic<bool>* stop = nullptr,
                     const Progress& progress = {});

  /// Collective, and otherwise like tilelife::Universe::set_perturbation(). Masks and fields are
  /// those of the whole board. Errors: also bad_input if the ranks differ.
  void set_perturbation(const Perturbation& perturbation);
  void set_field(std::string_view name, ConstCellView probabilities);

  /// Collective. These measure the whole board, and every rank gets the answer.
  [[nodiscard]] Count population() const;
  [[nodiscard]] std::vector<Count> state_counts() const;
  [[nodiscard]] std::optional<Box> bounds() const;
  [[nodiscard]] std::uint64_t digest() const;

  /// Collective. A hash that is equal for generations that repeat each other, as Cycle defines it.
  [[nodiscard]] std::uint64_t fingerprint() const;

  /// Collective, and otherwise like tilelife::save(). To a binary PBM file each rank writes its own
  /// block. Anything else is written by rank 0, which fetches a few rows at a time.
  void save(const std::filesystem::path& path, const FileOptions& options = {}) const;

  /// The same to rank 0's stream.
  void save(std::ostream& out, const FileOptions& options = {}) const;

  // Nothing below is collective.

  [[nodiscard]] std::uint64_t generation() const noexcept;
  [[nodiscard]] Rule rule() const noexcept;
  [[nodiscard]] Topology topology() const noexcept;
  [[nodiscard]] Perturbation perturbation() const noexcept;

  /// This rank's cells; nothing if the board has too few to go round.
  [[nodiscard]] std::optional<Box> block() const noexcept;

  /// Fills `out` with the rectangle whose top-left cell is `origin`, or replaces that rectangle.
  /// Errors: bad_input unless it lies within block(), or for a value that is no state.
  void read(Point origin, CellView out) const;
  void write(Point origin, ConstCellView cells);

  /// What really runs on this rank.
  [[nodiscard]] Engine engine() const noexcept;
  [[nodiscard]] std::string device() const;
  [[nodiscard]] std::string isa() const;
  [[nodiscard]] unsigned threads() const noexcept;
  [[nodiscard]] unsigned halo_depth() const noexcept;

  /// How long this rank has stood waiting for the others, in all its steps so far.
  [[nodiscard]] double halo_wait_seconds() const noexcept;

 private:
  friend class Checkpoint;
  explicit Universe(std::unique_ptr<detail::mpi::SplitBoard> board) noexcept;

  std::unique_ptr<detail::mpi::SplitBoard> board_;
};

/// Like tilelife::Checkpoint, and the same file: either resumes what the other has saved, on any
/// number of ranks. It is a binary PBM unless its name asks for RLE, macrocell or gzip, or the rule
/// has more than two states.
///
/// The run's perturbation is the one that `start` has when the checkpoint is made.
///
/// The constructor, load() and save() are collective over the universe's ranks.
class TILELIFE_API Checkpoint {
 public:
  Checkpoint(const std::filesystem::path& path, const Universe& start);

  /// Whether rank 0 found the file at first, or it has been saved since.
  [[nodiscard]] bool exists() const noexcept;

  /// The state that was saved last, in the memory and on the ranks of `start`.
  [[nodiscard]] Universe load(Universe start) const;

  void save(const Universe& now) const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

/// Collective. A scaling study on the first so many ranks, for each count in `ranks`: by default 1,
/// 2, 4 and so on times the rank columns, up to all. The threads in `options` are those of each
/// rank, by default its share of the node. Every rank gets the report.
///
/// Errors: bad_input for a count past the communicator's size; those of tilelife::bench().
[[nodiscard]] TILELIFE_API BenchReport bench(MPI_Comm communicator,
                                             const BenchOptions& options = {},
                                             const std::vector<unsigned>& ranks = {},
                                             const SplitOptions& split = {});

/// Collective. Runs `action`, which is not, and makes one rank's failure that of all, as the rest
/// of this library does. An exception that is no Error passes as it is on its own rank.
TILELIFE_API void fail_together(MPI_Comm communicator, const std::function<void()>& action);

}  // namespace tilelife::mpi
