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

  /// Default: squares of 256, 1024, 4096 and 16384, but not the last with a kernel of yours; for
  /// weak scaling, of 1024 and 4096.
  BenchOptions& set_sizes(std::vector<Size> sizes);

  /// Default: packed.
  BenchOptions& set_engines(std::vector<Engine> engines);

  /// Default: the best.
  BenchOptions& set_isas(std::vector<std::string> isas);

  /// Default: 1, 2, 4 and so on, up to available_threads().
  BenchOptions& set_threads(std::vector<unsigned> threads);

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

  /// It is loaded and called in a child process.
  BenchOptions& add_library_kernel(std::filesystem::path library, std::string function,
                                   CellLayout layout = CellLayout::bytes);

  /// As for VerifyOptions: callables run in a forked copy, so that a crash or a hang is reported.
  BenchOptions& set_isolated(bool isolated);

  /// How much longer than expected a kernel in another process may take. The default is 10 seconds.
  /// Errors: bad_input unless it is positive.
  BenchOptions& set_timeout(std::chrono::duration<double> timeout);

  /// Weak scaling: each size is one thread's share, and the board grows downwards with the threads.
  BenchOptions& set_weak(bool weak);

  BenchOptions& set_rule(const Rule& rule);

  /// Any but `infinite`. The default is `torus`, or `dead` with a kernel of yours.
  BenchOptions& set_boundary(Boundary boundary);

  /// The generations in one timing. Default: for each size, enough for about a tenth of a second.
  BenchOptions& set_generations(std::uint64_t generations);

  /// Times a loop of calls that each advance this many generations. Default: one call for them all.
  BenchOptions& set_step(std::uint64_t generations);

  /// Compares with the study that BenchFormat::json saved in this file.
  BenchOptions& set_baseline(std::filesystem::path json_file);

  /// The timings for each row, after one more that warms up. Default: 5.
  BenchOptions& set_repeats(unsigned repeats);

  /// Supplies what the lists do not: in place, pinning and the memory cap.
  BenchOptions& set_engine_options(const Options& options);

  /// Called before each row. An exception from it ends the study.
  BenchOptions& set_progress(Progress progress);

 private:
  friend struct detail::BenchSettings;
  std::shared_ptr<const detail::BenchSettings> settings_;
};

/// One combination, and how it did. BenchDetails has the rest.
struct BenchRow {
  Engine engine = Engine::packed;  ///< `automatic` for a kernel of yours.
  std::string isa;
  Size size;
  Size tile_size;             ///< As asked for.
  unsigned threads = 0;       ///< As asked for.
  unsigned threads_used = 0;  ///< Fewer on a board too small to gain from them all.
  std::uint64_t generations = 0;

  double seconds = 0;  ///< The median of the timings.
  double min_seconds = 0;
  double max_seconds = 0;
  double cell_updates_per_second = 0;

  /// The rate against that of the row with the fewest threads that is otherwise the same.
  double speedup = 0;

  /// The speed-up against the ratio of those two rows' threads.
  double efficiency = 0;

  /// The cell updates a second that one core's bitwise instructions allow with this instruction
  /// set and the best published circuit, and the rate against `threads` times that.
  double ceiling = 0;
  double ceiling_share = 0;

  /// The bytes a second that these threads read plus write when they copy memory, and the engine's
  /// own reading and writing of its board against that.
  double bandwidth = 0;
  double bandwidth_share = 0;

  /// Of Pattern::soup(width, height, 0.37, 0) after `generations`.
  std::uint64_t digest = 0;

  /// From tilelife::mpi::bench, where `threads` are those of each rank, and the shares and the
  /// efficiency count the threads of all. The wait is a share of the time, averaged over the ranks.
  unsigned ranks = 1;
  unsigned halo_depth = 0;
  double halo_wait_share = 0;
};

struct BenchDetails {
  std::string kernel;         ///< The name of your kernel; empty for tilelife's engines.
  Fault fault = Fault::none;  ///< How your kernel failed, in which case the row has no figures.
  Rule rule;
  unsigned pass_depth = 0;  ///< As asked for.

  /// What the engine chose; zero where it does not apply.
  Size tile_size_used;
  std::uint64_t pass_depth_used = 0;

  std::vector<double> timings;  ///< In seconds, in the order in which they were taken.

  /// The digest of the soup after 4 generations, which is the same in every run on every machine.
  std::uint64_t comparable_digest = 0;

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
  [[nodiscard]] const BenchDetails& details(std::size_t index) const;

  /// Whether all the rows for the same board ended with the same cells, and no kernel failed.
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

/// Errors: those of Universe; bad_input for a missing library or function, and for a baseline that
/// is damaged or shares no rows. All of these are checked before anything is timed.
[[nodiscard]] TILELIFE_API BenchReport bench(const BenchOptions& options = {});

}  // namespace tilelife
