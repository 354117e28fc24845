#pragma once

// Comparing a Life kernel with the reference engine. docs/verifying.md is the manual.
//
//     EXPECT_TRUE(tilelife::verify(my_kernel));
//
// Errors, throughout: bad_input for options that contradict each other; limit for a board past the
// memory cap; out_of_memory if the system refuses a process; unsupported for a user's kernel under
// a rule with chance, or with more states than its layout holds. A kernel's fault is never an
// error.
//
// Thread safety: separate calls may run at the same time.

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tilelife/cell_view.hpp"
#include "tilelife/export.hpp"
#include "tilelife/io.hpp"
#include "tilelife/options.hpp"
#include "tilelife/pattern.hpp"
#include "tilelife/universe.hpp"

namespace tilelife {

namespace detail::verifier {
struct Settings;
struct Findings;
}  // namespace detail::verifier

/// How the cells lie in the buffers of a kernel that takes pointers. Rows follow each other without
/// gaps, and each buffer starts at a multiple of 64 bytes.
enum class CellLayout {
  bytes,  ///< Cell (x, y) is byte `y * width + x`.

  /// A row is (width + 63) / 64 words, and cell x is bit `x % 64` of word `x / 64`, from the least
  /// significant. The bits past the width are 0 in the input, and ignored in the output.
  bits,
};

/// Kernels that advance `in` by `generations` and write every cell of `out`, in those two layouts.
using ByteKernel = std::function<void(const std::uint8_t* in, std::uint8_t* out, std::size_t width,
                                      std::size_t height, std::uint64_t generations)>;
using BitKernel = std::function<void(const std::uint64_t* in, std::uint64_t* out, std::size_t width,
                                     std::size_t height, std::uint64_t generations)>;

/// A kernel that is a whole program, which `/bin/sh` starts once for each board.
///
/// In the command and the header, `{width}`, `{height}`, `{generations}`, `{threads}` and `{ranks}`
/// are filled in. The program reads the board from standard input, or from the file `{input}`. It
/// writes the result, in any format, to standard output or to the file `{output}`.
struct ProgramKernel {
  std::string command;
  Format format = Format::text;  ///< Of the board that it reads.
  std::string header = {};       ///< A line above that board, such as `{height} {width}`.
};

/// The threads that a callable should use while verify() or bench() is calling it, and otherwise
/// available_threads(). A kernel that uses OpenMP or oneTBB need not ask.
TILELIFE_API unsigned kernel_threads();

/// What a kernel should compute, and on which boards. Setters chain, as for Options.
class TILELIFE_API VerifyOptions {
 public:
  /// Told how many of the boards have passed, on the calling thread.
  using Progress = std::function<void(std::uint64_t done, std::uint64_t total)>;

  VerifyOptions() noexcept;

  /// The default is the rule of each added board, and B3/S23 for the suite. With more than two
  /// states, a kernel's bytes are the states. Each call of a kernel starts from generation 0.
  VerifyOptions& set_rule(const Rule& rule);

  /// The default is the boundary of each added board, and dead edges for the suite.
  /// Errors: bad_input for Boundary::infinite.
  VerifyOptions& set_boundary(Boundary boundary);

  /// Chooses the suite's soups. The default is 0.
  VerifyOptions& set_seed(std::uint64_t seed);

  // These five confine the suite, and shrinking, to the sizes that the kernel accepts.
  // Errors: those of Topology for a side.

  VerifyOptions& set_min_size(std::uint64_t width, std::uint64_t height);
  VerifyOptions& set_max_size(std::uint64_t width, std::uint64_t height);
  VerifyOptions& set_size_multiple(std::uint64_t width, std::uint64_t height);
  VerifyOptions& set_square(bool square);

  /// Once a size has been added, no others are used.
  VerifyOptions& add_size(std::uint64_t width, std::uint64_t height);

  /// Added boards replace the suite. Errors: bad_input if the pattern is not on a bounded board.
  VerifyOptions& add_board(const Pattern& board);

  /// How far added boards run, by default 1, and the length of the suite's longest run. 0 is the
  /// default.
  VerifyOptions& set_max_generations(std::uint64_t generations);

  /// How often each board is run, to catch a race. 0 is the default: once.
  VerifyOptions& set_repeats(std::uint64_t repeats);

  /// Runs every board at each of these thread counts, of which 0 leaves the kernel's count alone.
  /// By default the suite uses 1, 2, 3 and 7, and for short runs also 4, 6, 9 and 36. So do added
  /// boards, except for a callable in this process, whose count is then left alone.
  /// Errors: bad_input for more than 4096 threads.
  VerifyOptions& set_threads(std::vector<unsigned> threads);

  /// The same for a program's `{ranks}`. The default is 1, 2, 3, 4, 6 and 9, on one thread each.
  VerifyOptions& set_ranks(std::vector<unsigned> ranks);

  /// With false, a failure is reported on the board where it was found.
  VerifyOptions& set_shrinking(bool shrinking);

  /// Runs a callable in a forked copy of this process, so that a crash or a hang is reported too.
  /// The copy has none of this process's other threads. OpenMP starts new ones, but oneTBB cannot.
  VerifyOptions& set_isolated(bool isolated);

  /// How long a kernel in another process may take over one board. The default is 10 seconds,
  /// and more for runs of over 1000 generations.
  /// Errors: bad_input unless it is positive.
  VerifyOptions& set_timeout(std::chrono::duration<double> timeout);

  /// What the function of verify_library() takes. The default is CellLayout::bytes.
  VerifyOptions& set_layout(CellLayout layout);

  /// Once `*stop` is true, the call soon returns Fault::stopped.
  VerifyOptions& set_stop(const std::atomic<bool>* stop);

  VerifyOptions& set_progress(Progress progress);

 private:
  friend struct detail::verifier::Settings;
  std::shared_ptr<const detail::verifier::Settings> settings_;
};

/// How a kernel failed. Later releases may add faults.
enum class Fault {
  none,
  wrong_cell,
  unwritten_cell,    ///< It left a cell of the output as it found it.
  stray_write,       ///< It wrote to the guard cells around a board, or to its input.
  nondeterministic,  ///< It gave different answers for the same board.
  crash,             ///< It was killed by a signal, exited with a failure, or threw.
  timeout,
  junk,   ///< What it printed is no board.
  flood,  ///< It printed far more than a board takes.
  wrong_size,
  stopped,       ///< The caller asked to stop, so nothing is known.
  stray_read,    ///< It read outside a board's buffer.
  unloadable,    ///< The library, the function or the command is missing, or cannot be started.
  unmeasurable,  ///< In a study: a program's generations took no time beside its start-up.
};

/// A well-known mistake that gives exactly the kernel's output. Later releases may add mistakes.
enum class Mistake {
  none,
  torus_edges,    ///< The edges wrap round, but should be dead.
  dead_edges,     ///< The edges are dead, but should wrap round.
  in_place,       ///< Cells are updated without a copy.
  counts_itself,  ///< A cell is counted among its own neighbours.
  transposed,
  inverted,
  extra_generation,
  missing_generation,
  edges_unchanged,
};

/// The enumerator's name.
TILELIFE_API std::string to_string(Fault fault);
TILELIFE_API std::string to_string(Mistake mistake);

/// What a user's kernel got right.
struct Coverage {
  std::uint64_t boards = 0;
  std::uint64_t boards_left_out = 0;  ///< The largest, for which it was too slow.
  Size largest_board;
  std::uint64_t max_generations = 0;    ///< The most in one run.
  std::vector<unsigned> thread_counts;  ///< Empty if the count was left alone.
  std::vector<unsigned> rank_counts;    ///< Empty unless it is a program that takes them.
};

/// The result of a verification. Copies are cheap.
class TILELIFE_API Verdict {
 public:
  [[nodiscard]] bool ok() const noexcept { return fault() == Fault::none; }
  explicit operator bool() const noexcept { return ok(); }

  /// Converts to GoogleTest's AssertionResult, which makes EXPECT_TRUE print the whole report.
  template <class Assertion, class = decltype((Assertion(true) << "").message())>
  operator Assertion() const {  // NOLINT(google-explicit-constructor)
    return Assertion(ok()) << report();
  }

  [[nodiscard]] Fault fault() const noexcept;
  [[nodiscard]] Mistake mistake() const noexcept;

  /// For people: lines of plain text, with the boards side by side after a failure.
  [[nodiscard]] std::string report() const;

  /// How many runs agreed with the reference before the first that did not.
  [[nodiscard]] std::uint64_t runs_passed() const noexcept;

  /// After a user's kernel has passed.
  [[nodiscard]] std::optional<Coverage> coverage() const;

  // The rest describes a failure.

  /// The smallest failing board found, with its rule and topology.
  [[nodiscard]] Pattern board() const noexcept;

  /// The fewest generations from board() that show the fault.
  [[nodiscard]] std::uint64_t generations() const noexcept;

  /// The first wrong cell in reading order; nothing for a fault that leaves no board to compare.
  [[nodiscard]] std::optional<Point> cell() const noexcept;

  /// The state of that cell in the reference, and in the kernel's output if it was written.
  [[nodiscard]] std::optional<unsigned> expected() const noexcept;
  [[nodiscard]] std::optional<unsigned> actual() const noexcept;

  /// The thread count that a user's kernel was given, or 0 if it was left alone.
  [[nodiscard]] unsigned threads() const noexcept;

  /// A program's `{ranks}`, or 0 if it takes none.
  [[nodiscard]] unsigned ranks() const noexcept;

  /// The configuration that failed, if the kernel was one of tilelife's engines.
  [[nodiscard]] std::optional<Options> engine_options() const noexcept;

 private:
  friend struct detail::verifier::Findings;
  explicit Verdict(std::shared_ptr<const detail::verifier::Findings> findings) noexcept
      : findings_(std::move(findings)) {}

  std::shared_ptr<const detail::verifier::Findings> findings_;
};

/// Writes the report.
TILELIFE_API std::ostream& operator<<(std::ostream& out, const Verdict& verdict);

/// Checks a callable that advances `in` by one generation, or by `generations`, and writes every
/// cell of `out`. Both views hold one byte a cell, in rows without gaps, from a multiple of 64.
///
/// A std::exception from the kernel is reported as Fault::crash. Other exceptions get out.
[[nodiscard]] TILELIFE_API Verdict
verify(const std::function<void(ConstCellView in, CellView out)>& kernel,
       const VerifyOptions& options = {});
[[nodiscard]] TILELIFE_API Verdict
verify(const std::function<void(ConstCellView in, CellView out, std::uint64_t generations)>& kernel,
       const VerifyOptions& options = {});

/// The same for a function or callable that takes pointers.
[[nodiscard]] TILELIFE_API Verdict verify(const ByteKernel& kernel,
                                          const VerifyOptions& options = {});
[[nodiscard]] TILELIFE_API Verdict verify(const BitKernel& kernel,
                                          const VerifyOptions& options = {});

/// Checks a C function, which is loaded and called in a child process. With CellLayout::bits, its
/// pointers are to uint64_t.
///
///     void function(const uint8_t* in, uint8_t* out, size_t width, size_t height,
///                   uint64_t generations);
///
/// In place of `life_step` or `life`, a library may keep the board in a form of its own:
///
///     void* life_setup(const uint8_t* cells, size_t width, size_t height);
///     void life_advance(void* board, uint64_t generations);
///     void life_read(void* board, uint8_t* cells);
///     void life_free(void* board);
[[nodiscard]] TILELIFE_API Verdict verify_library(const std::filesystem::path& library,
                                                  std::string_view function,
                                                  const VerifyOptions& options = {});

/// A program that takes no `{generations}` must advance one, or always as many as
/// set_max_generations() says. No process outlives the call, even if the caller is killed.
///
/// Errors: bad_input for an unknown placeholder; write_failed if `{input}` cannot be written.
[[nodiscard]] TILELIFE_API Verdict verify_program(const ProgramKernel& program,
                                                  const VerifyOptions& options = {});

/// Checks tilelife's own engines on this machine. Whatever `fixed` leaves at its default is varied:
/// the engine, instruction set, threads, stepping in place, tile size and pass depth. So are the
/// rule and the boundary, unless `options` name them.
///
/// Errors: those of Universe for what `fixed` asks for.
[[nodiscard]] TILELIFE_API Verdict verify_engines(const VerifyOptions& options = {},
                                                  const Options& fixed = {});

/// Universe::step with the reference engine running alongside, and so no faster than that. It ends
/// at the first difference, and runs the last stretch again to find the first wrong generation.
/// The board is not shrunk.
[[nodiscard]] TILELIFE_API Verdict verify_run(Universe& universe, std::uint64_t generations,
                                              const std::atomic<bool>* stop = nullptr,
                                              const Universe::Progress& progress = {});

}  // namespace tilelife
