#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/rect.hpp"
#include "bench/settings.hpp"
#include "engine/engine_table.hpp"

namespace tilelife::detail {

// Every study starts from the same soup, and takes its comparable digest at the same generation.
// Users compare these digests between releases, so neither number may change.
inline constexpr double kSoupDensity = 0.37;
inline constexpr std::uint64_t kComparableGenerations = 4;

struct MeasuredRow : BenchRow, BenchDetails {
  Size base_size;  ///< The size in the settings. Under weak scaling, one thread's share.
  std::uint64_t final_digest = 0;  ///< After the last timing, so that it covers the timed work.
  double passes = 0;               ///< The trips over the board in one timing.
  std::string complaint;           ///< With a fault: what happened, and how to follow it up.

  [[nodiscard]] bool is_users() const noexcept { return !kernel.empty(); }

  /// Whether the processor's ceiling and bandwidth are what the row is up against.
  [[nodiscard]] bool has_shares() const { return is_timed() && !engine_info(engine).uses_device; }
  [[nodiscard]] bool is_timed() const noexcept { return fault == Fault::none; }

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
  bool has_same_boundary = true;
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

/// Fills in each row's speed-up and efficiency.
void compute_scaling(std::vector<MeasuredRow>& rows) noexcept;

/// One message for each engine's row whose cells differ from those of the first row for the same
/// board, and one for each way in which a user's kernel failed.
std::vector<std::string> find_failures(const std::vector<MeasuredRow>& rows);

/// The failures, and then the reasons to doubt the timings.
std::vector<std::string> find_warnings(const BenchResults& results);

inline double cells_in(Size size) noexcept {
  return static_cast<double>(size.width) * static_cast<double>(size.height);
}

/// `4096x4096`
std::string describe(Size size);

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
