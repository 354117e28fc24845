#pragma once

// Scaling studies: the library's side of `tilelife bench`. docs/scaling.md has the method.

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tilelife/cell_view.hpp"
#include "tilelife/export.hpp"
#include "tilelife/geometry.hpp"
#include "tilelife/options.hpp"
#include "tilelife/rule.hpp"
#include "tilelife/topology.hpp"
#include "tilelife/verify.hpp"

namespace tilelife {

namespace detail {
struct BenchSettings;
struct BenchResults;
}  // namespace detail

/// What to measure: every combination of the lists. An empty list, like 0, stands for the default.
/// Setters chain, as for Options.
class TILELIFE_API BenchOptions {
 public:
  using Progress = std::function<void(std::size_t rows_done, std::size_t rows)>;

  BenchOptions() noexcept;

  /// Default: squares of 256, 1024, 4096 and 16384, but not the last with a function of yours, and
  /// only the first two with a program. For weak scaling, of 1024 and 4096, or for a program 1024.
  BenchOptions& set_sizes(std::vector<Size> sizes);

  /// Default: packed.
  BenchOptions& set_engines(std::vector<Engine> engines);

  /// Default: the best.
  BenchOptions& set_isas(std::vector<std::string> isas);

  /// Default: 1, 2, 4 and so on, up to available_threads(); with ranks, 1.
  BenchOptions& set_threads(std::vector<unsigned> threads);

  /// For programs with `{ranks}`, which get the threads on each rank. The other rows get as many
  /// threads as all ranks together. Default: 1, 2, 4 and so on, up to available_threads().
  BenchOptions& set_ranks(std::vector<unsigned> ranks);

  /// Default: the engine's own choice, which a size of 0x0 also stands for.
  BenchOptions& set_tile_sizes(std::vector<Size> tile_sizes);

  /// Default: that of the engine options. 0 is the engine's own choice.
  BenchOptions& set_pass_depths(std::vector<unsigned> pass_depths);

  /// Default: B3/S23. Your kernels are held to the first rule alone.
  BenchOptions& set_rules(std::vector<Rule> rules);

  // These add rows for a kernel of yours, in any form that verify() takes, for each size and thread
  // count. Its cells are checked, and a kernel that fails loses only its own rows.
  // Errors: bad_input for an empty function, or a name that is empty or taken.

  BenchOptions& add_kernel(std::string name,
                           std::function<void(ConstCellView in, CellView out)> kernel);
  BenchOptions& add_kernel(
      std::string name,
      std::function<void(ConstCellView in, CellView out, std::uint64_t generations)> kernel);
  BenchOptions& add_kernel(std::string name, ByteKernel kernel);
  BenchOptions& add_kernel(std::string name, BitKernel kernel);

  /// It is loaded and called in a child process. See verify_library().
  BenchOptions& add_library_kernel(std::string name, std::filesystem::path library,
                                   std::string function, CellLayout layout = CellLayout::bytes);

  /// Its start-up and files are not timed. Errors: bad_input unless it takes `{generations}`.
  BenchOptions& add_program_kernel(std::string name, const ProgramKernel& program);

  /// As for VerifyOptions: callables run in a forked copy, so that a crash or a hang is reported.
  BenchOptions& set_isolated(bool isolated);

  /// How much longer than expected a kernel in another process may take. The default is 10 seconds.
  /// Errors: bad_input unless it is positive.
  BenchOptions& set_timeout(std::chrono::duration<double> timeout);

  /// Weak scaling: each size is one thread's share, and the board grows downwards with the threads.
  BenchOptions& set_weak(bool weak);

  /// The cells of every board. By default the seed is 0, and the density is 0.37 under a table.
  /// Under any other rule, all the states are then equally likely. Those of live cells always are,
  /// and a rule's fields are random too.
  BenchOptions& set_soup(std::optional<double> density, std::uint64_t seed);

  /// Replaces the soups and the sizes, and gives the default rule and boundary. Noise is dropped.
  /// Errors: bad_input if the pattern is not on a bounded board.
  BenchOptions& set_board(const Pattern& board);

  /// Any but `infinite`. The default is `torus`, or `dead` with a kernel of yours.
  BenchOptions& set_boundary(Boundary boundary);

  /// The generations in one timing. By default, a timing has enough for about a tenth of a second.
  BenchOptions& set_generations(std::uint64_t generations);

  /// Times a loop of calls that each advance this many generations. Default: one call for them all.
  BenchOptions& set_step(std::uint64_t generations);

  /// Compares with the study that BenchFormat::json saved in this file.
  BenchOptions& set_baseline(std::filesystem::path json_file);

  /// Fails the study if a row is slower than the baseline's beyond the noise, and has less than
  /// this share of its speed. Errors: bad_input unless it is positive.
  BenchOptions& set_fail_below(double ratio);

  /// The timings for each row. The rows take turns, so that all meet the same noise. Default: 5.
  BenchOptions& set_repeats(unsigned repeats);

  /// Supplies what the lists do not: in place, pinning and the memory cap.
  BenchOptions& set_engine_options(const Options& options);

  /// Called before each timing. An exception from it ends the study.
  BenchOptions& set_progress(Progress progress);

 private:
  friend struct detail::BenchSettings;
  std::shared_ptr<const detail::BenchSettings> settings_;
};

/// One combination, and how it did.
struct BenchRow {
  Engine engine = Engine::packed;  ///< `automatic` for a kernel of yours.
  std::string kernel;              ///< The name of your kernel; empty for tilelife's engines.
  Fault fault = Fault::none;  ///< How your kernel failed, in which case the row has no figures.
  std::string isa;
  Rule rule;
  Size size;

  // As asked for. The threads are those of each rank.
  Size tile_size;
  unsigned pass_depth = 0;
  unsigned threads = 0;
  unsigned ranks = 1;

  // What really ran; zero where that does not apply or is not known.
  Size tile_size_used;
  std::uint64_t pass_depth_used = 0;
  unsigned threads_used = 0;

  /// A timing is the mean of this many runs of `generations` each.
  unsigned runs = 1;
  std::uint64_t generations = 0;

  std::vector<double> timings;  ///< In seconds, in the order in which they were taken.
  double seconds = 0;           ///< Their median.
  double min_seconds = 0;
  double max_seconds = 0;
  double cell_updates_per_second = 0;

  /// The rate against that of the row with the fewest threads that is otherwise the same, and that
  /// against the ratio of their threads. Rows that ran on other threads than they were given have
  /// neither.
  std::optional<double> speedup;
  std::optional<double> efficiency;

  /// Karp and Flatt's: the serial share of the work that explains the speed-up by Amdahl's law.
  std::optional<double> serial_fraction;

  /// The cell updates a second that one core's bitwise instructions allow, and the rate against
  /// that of the processors which the row could use.
  double ceiling = 0;
  double ceiling_share = 0;

  /// The bytes a second that these threads read plus write when they copy memory, and a model of
  /// the row's own reading and writing of its board against that, or 0 if its cells are hidden.
  double bandwidth = 0;
  double bandwidth_share = 0;

  /// Of the study's cells after `generations`, and after 4, which is the same on every machine.
  std::uint64_t digest = 0;
  std::uint64_t comparable_digest = 0;

  /// From tilelife::mpi::bench. The wait is a share of the time, averaged over the ranks.
  unsigned halo_depth = 0;
  double halo_wait_share = 0;

  /// The rate against that of the baseline's row, and whether the two rows' timings lie apart.
  std::optional<double> baseline_ratio;
  std::optional<bool> exceeds_noise;
};

enum class BenchFormat { table, csv, json, svg };

/// The outcome of a study, with the machine that it ran on.
class TILELIFE_API BenchReport {
 public:
  [[nodiscard]] std::size_t row_count() const noexcept;

  /// Errors: bad_input past the last row.
  [[nodiscard]] const BenchRow& row(std::size_t index) const;

  /// Whether all the rows for the same board ended with the same cells, no kernel failed, and
  /// no row fell below set_fail_below().
  [[nodiscard]] bool ok() const;

  /// Rows that disagree or failed, and reasons to doubt the timings.
  [[nodiscard]] std::vector<std::string> warnings() const;

  [[nodiscard]] std::string text(BenchFormat format = BenchFormat::table) const;

  /// Writes the whole file or nothing. Errors: write_failed.
  void save(const std::filesystem::path& path, BenchFormat format) const;

 private:
  friend struct detail::BenchResults;
  BenchReport() noexcept = default;

  std::shared_ptr<const detail::BenchResults> results_;
};

/// Errors: those of Universe; bad_input for a baseline that is damaged or shares no rows, and if
/// the only library or program does not load. All of these are checked before anything is timed.
[[nodiscard]] TILELIFE_API BenchReport bench(const BenchOptions& options = {});

}  // namespace tilelife
