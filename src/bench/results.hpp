#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/rect.hpp"
#include "bench/settings.hpp"
#include "engine/engine_table.hpp"

namespace tilelife::detail {

// Users compare the digests at this generation between releases, so it may not change.
inline constexpr std::uint64_t kComparableGenerations = 4;

/// The share of the processors that other work may take before it counts as noise.
inline constexpr double kBusy = 0.15;

struct MeasuredRow : BenchRow {
  Size base_size;  ///< The size in the settings. Under weak scaling, one thread's share.
  std::uint64_t timed_digests = 0;  ///< The sum of an engine's, so that the timed work is checked.
  double passes = 0;                ///< The trips over the board in one run; 0 if unknown.
  bool is_elsewhere = false;        ///< A program's ranks were not all seen on this machine.
  std::string complaint;            ///< With a fault: what happened, and how to follow it up.

  [[nodiscard]] bool is_users() const noexcept { return !kernel.empty(); }

  /// Whether the processor's ceiling and bandwidth are what the row is up against.
  [[nodiscard]] bool has_shares() const {
    return is_timed() && !is_elsewhere && !engine_info(engine).uses_device;
  }
  [[nodiscard]] bool is_timed() const noexcept { return fault == Fault::none; }

  /// Whether it ran on the threads that it was given, as far as is known. A count of many threads
  /// can be a little out.
  [[nodiscard]] bool obeys_threads() const noexcept {
    const auto [fewer, more] = std::minmax(threads, threads_used);
    return threads_used == 0 || 4 * (more - fewer) < threads;
  }

  /// The ceiling is only measured, so a rate must pass it clearly.
  [[nodiscard]] bool exceeds_ceiling() const {
    return is_users() && has_shares() && ceiling_share > 1.1;
  }

  void fail(Fault what, std::string explanation) noexcept {
    fault = what;
    complaint = std::move(explanation);
    timings.clear();
  }

  void set_tile_used(const Rect& tile) noexcept {
    tile_size_used = {static_cast<std::uint64_t>(tile.width()),
                      static_cast<std::uint64_t>(tile.height())};
  }

  /// The engine's, or that of the user's kernel.
  [[nodiscard]] std::string name() const { return is_users() ? kernel : to_string(engine); }

  /// The slowest and the fastest timing's rates, as shares of the median's.
  [[nodiscard]] double lowest_share() const noexcept { return seconds / max_seconds; }
  [[nodiscard]] double highest_share() const noexcept { return seconds / min_seconds; }
};

/// An earlier study, as far as its file tells.
struct Baseline {
  std::string description;  ///< Its file, machine and date.
  unsigned processors = 0;
  std::vector<MeasuredRow> rows;     ///< Those that were timed. A missing digest is 0.
  std::vector<std::string> caveats;  ///< Its own warnings, and how its conditions differ.
  bool has_same_start = true;        ///< The same cells, within the same edges.
  double other_load = 0;
};

/// Of the whole machine, whatever the study may use. What is not known is 0.
struct MachineTopology {
  unsigned sockets = 0;
  unsigned numa_nodes = 0;
  unsigned cores = 0;
  unsigned hardware_threads = 0;
  std::array<std::uint64_t, 3> caches{};
};

struct BenchResults {
  BenchSettings settings;
  std::string version;
  std::string compiler;
  std::string build_flags;
  std::map<std::string, std::string> openmp;
  std::string mpi_library;  ///< Empty unless a row has used one.
  unsigned nodes = 1;       ///< 0 if that is not known.
  std::string cells;        ///< What the rows start from, in words.
  std::string processor;
  std::string device;  ///< Empty unless a row runs on one.
  unsigned processors = 0;
  std::string date;
  std::string host;
  MachineTopology topology;
  double other_load = 0;
  bool bandwidth_is_cached = false;
  bool mpi_forbids_threads = false;

  /// Those that differ only in their threads follow each other, fewest threads first.
  std::vector<MeasuredRow> rows;

  std::optional<Baseline> baseline;

  [[nodiscard]] BenchReport report() const;

  /// The user's kernel in `row`, or null.
  [[nodiscard]] const verifier::UserKernel* kernel_of(const MeasuredRow& row) const noexcept;
};

inline unsigned total_threads(const BenchRow& row) noexcept { return row.ranks * row.threads; }

/// Whether two rows differ only in their threads and ranks, and so lie on one scaling curve.
bool on_same_curve(const MeasuredRow& a, const MeasuredRow& b) noexcept;

/// Fills in each row's speed-up, efficiency and serial fraction.
void compute_scaling(std::vector<MeasuredRow>& rows) noexcept;

/// One message for each engine's row whose cells differ from those of another for the same board,
/// for each way in which a user's kernel failed, and for each row that is too slow for the
/// baseline.
std::vector<std::string> find_failures(const BenchResults& results);

/// The failures, and then the reasons to doubt the timings.
std::vector<std::string> find_warnings(const BenchResults& results);

inline double cells_in(Size size) noexcept {
  return static_cast<double>(size.width) * static_cast<double>(size.height);
}

/// The processors that these threads can keep busy. The table and the chart share this.
inline unsigned processors_for(unsigned threads, unsigned processors) noexcept {
  return std::min(threads, processors);
}

/// For the table and the chart.
inline constexpr std::string_view kModelledNote =
    "The ceiling and the memory traffic are modelled from counts of gates and passes, not "
    "measured.";

/// `4096x4096`
std::string describe(Size size);

/// `a soup of density 0.37 with seed 0`
std::string describe_soup(double density, std::uint64_t seed);

/// What the threads were bound to: `none`, or `one processor each`.
std::string describe_pinning(const BenchResults& results);

/// One line with the processor and the software, and one with the workload.
std::string describe_machine(const BenchResults& results);
std::string describe_workload(const BenchResults& results);

std::string format_table(const BenchResults& results);
std::string format_csv(const BenchResults& results);
std::string format_json(const BenchResults& results);
std::string format_svg(const BenchResults& results);

}  // namespace tilelife::detail
