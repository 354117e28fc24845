#pragma once

// --every, --stats, --columns and --snapshots.

#include <cstdint>
#include <optional>
#include <string>

#include "cli/options/command.hpp"
#include "cli/run/csv_file.hpp"
#include "cli/run/run_loop.hpp"
#include "cli/run/stats_columns.hpp"
#include "tilelife/io.hpp"

namespace tilelife::cli {

OptionGroup time_series_option_group();

/// Records a run's first generation, every Nth after it, and its last.
class TimeSeries {
 public:
  /// Checks the options and the paths, and changes no file. Asks nothing of the cells yet.
  TimeSeries(const Arguments& arguments, const Simulation& simulation);

  [[nodiscard]] bool wanted() const noexcept { return has_stats_ || snapshots_; }
  [[nodiscard]] bool is_printed() const noexcept { return is_printed_; }
  [[nodiscard]] bool has_changes() const noexcept { return columns_.has_changes(); }

  /// For a run from `first` to `last`. Changes no file.
  /// Errors: bad_input if a snapshot would replace another of the run's files.
  void plan(std::uint64_t first, std::uint64_t last);

  /// Plans, and records the present generation. If the run has been resumed, the
  /// rows before it are kept. Returns the event that records the generations in between.
  Event begin(std::uint64_t first, std::uint64_t last);

  /// Where the run ends, which after a signal is not its last generation.
  void end(bool is_last);

  /// Call before saving a checkpoint. Fails unless all rows so far are on the disk. The present
  /// generation's snapshot may be missing, because a resumed run writes that again.
  void sync();

 private:
  static constexpr std::size_t kFewestDigits = 6;

  [[nodiscard]] bool is_due() const { return (simulation_.generation() - first_) % every_ == 0; }

  /// Leaves out what it has already recorded of this generation.
  void record();
  void save_snapshot();

  void require_own_file(std::uint64_t generation) const;

  [[nodiscard]] std::string snapshot_path(std::uint64_t generation) const;

  const Arguments& arguments_;
  const Simulation& simulation_;
  std::uint64_t every_;
  std::uint64_t first_ = 0;
  std::uint64_t last_ = 0;
  StatsColumns columns_;
  bool has_stats_;
  bool is_printed_ = false;
  std::optional<CsvFile> stats_;  // On the first rank.
  std::optional<std::string> snapshots_;
  FileOptions snapshot_options_;
  std::size_t digits_ = kFewestDigits;
  std::optional<std::uint64_t> last_row_;
  std::optional<std::uint64_t> last_snapshot_;
  bool has_rows_ = false;
};

}  // namespace tilelife::cli
