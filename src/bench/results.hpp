#pragma once

#include <string>
#include <vector>

#include "bench/settings.hpp"

namespace tilelife::detail {

struct MeasuredRow : BenchRow {
  Size base_size;  ///< The size in the settings. Under weak scaling, one thread's share.
  std::uint64_t final_digest = 0;  ///< After the last timing, so that it covers the timed work.
};

struct BenchResults {
  BenchSettings settings;
  std::string version;
  std::string compiler;
  std::string processor;
  unsigned processors = 0;
  double other_load = 0;
  bool bandwidth_is_cached = false;
  bool mpi_forbids_threads = false;

  /// Those that differ only in their threads follow each other, fewest threads first.
  std::vector<MeasuredRow> rows;

  [[nodiscard]] BenchReport report() const;
};

inline unsigned total_threads(const BenchRow& row) noexcept { return row.ranks * row.threads; }

/// Whether two rows differ only in their threads and ranks, and so lie on one scaling curve.
bool on_same_curve(const MeasuredRow& a, const MeasuredRow& b) noexcept;

/// Fills in each row's speed-up and efficiency.
void compute_scaling(std::vector<MeasuredRow>& rows) noexcept;

/// One message for each row whose cells differ from those of the first row for the same board.
std::vector<std::string> find_disagreements(const std::vector<MeasuredRow>& rows);

/// Reasons to doubt the timings.
std::vector<std::string> find_doubts(const BenchResults& results);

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
std::string format_json(const BenchResults& results, const BenchReport& report);
std::string format_svg(const BenchResults& results);

}  // namespace tilelife::detail
