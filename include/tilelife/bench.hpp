#pragma once

// Scaling studies: the library's side of `tilelife bench`. docs/performance.md has the method.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "tilelife/export.hpp"
#include "tilelife/geometry.hpp"
#include "tilelife/options.hpp"
#include "tilelife/rule.hpp"
#include "tilelife/topology.hpp"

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

  /// Default: squares of 256, 1024, 4096 and 16384; for weak scaling, of 1024 and 4096.
  BenchOptions& set_sizes(std::vector<Size> sizes);

  /// Default: packed.
  BenchOptions& set_engines(std::vector<Engine> engines);

  /// Default: the best.
  BenchOptions& set_isas(std::vector<std::string> isas);

  /// Default: 1, 2, 4 and so on, up to available_threads().
  BenchOptions& set_threads(std::vector<unsigned> threads);

  /// Default: the engine's own choice, which a size of 0x0 also stands for.
  BenchOptions& set_tile_sizes(std::vector<Size> tile_sizes);

  /// Weak scaling: each size is one thread's share, and the board grows downwards with the threads.
  BenchOptions& set_weak(bool weak);

  BenchOptions& set_rule(const Rule& rule);

  /// Any but `infinite`. The default is `torus`.
  BenchOptions& set_boundary(Boundary boundary);

  /// The generations in one timing. Default: for each size, enough for about a tenth of a second.
  BenchOptions& set_generations(std::uint64_t generations);

  /// The timings for each row, after one more that warms up. Default: 5.
  BenchOptions& set_repeats(unsigned repeats);

  /// Supplies what the lists do not: in place, pinning, the pass depth and the memory cap.
  BenchOptions& set_engine_options(const Options& options);

  /// Called before each row. An exception from it ends the study.
  BenchOptions& set_progress(Progress progress);

 private:
  friend struct detail::BenchSettings;
  std::shared_ptr<const detail::BenchSettings> settings_;
};

/// One combination, and how it did. Later releases may add members at the end.
struct BenchRow {
  Engine engine = Engine::packed;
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

enum class BenchFormat { table, csv, json, svg };

/// The outcome of a study, with the machine that it ran on.
class TILELIFE_API BenchReport {
 public:
  [[nodiscard]] std::size_t row_count() const noexcept;

  /// Errors: bad_input past the last row.
  [[nodiscard]] const BenchRow& row(std::size_t index) const;

  /// Whether all the rows for the same board ended with the same cells.
  [[nodiscard]] bool ok() const;

  /// Rows that disagree, and reasons to doubt the timings.
  [[nodiscard]] std::vector<std::string> warnings() const;

  [[nodiscard]] std::string text(BenchFormat format = BenchFormat::table) const;

  /// Writes the whole file or nothing. Errors: write_failed.
  void save(const std::filesystem::path& path, BenchFormat format) const;

 private:
  friend struct detail::BenchResults;
  BenchReport() noexcept = default;

  std::shared_ptr<const detail::BenchResults> results_;
};

/// Errors: those of Universe. Sizes, instruction sets and the memory cap are checked first.
[[nodiscard]] TILELIFE_API BenchReport bench(const BenchOptions& options = {});

}  // namespace tilelife
