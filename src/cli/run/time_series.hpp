#pragma once

// --every, --stats and --snapshots.

#include <cstdint>
#include <optional>
#include <string>

#include "cli/options/command.hpp"
#include "cli/run/csv_file.hpp"
#include "cli/run/run_loop.hpp"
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

  /// For a run from `first` to `last`; if it has been resumed, the
  /// rows before it are kept. Returns the event that records the generations in between.
  Event begin(std::uint64_t first, std::uint64_t last);

  /// Does nothing if this generation was the last to be recorded.
  void record();

 private:
  [[nodiscard]] std::string snapshot_path(std::uint64_t generation) const;

  const Simulation& simulation_;
  std::uint64_t every_;
  bool has_stats_;
  bool is_printed_ = false;
  std::optional<CsvFile> stats_;  // On the first rank.
  std::optional<std::string> snapshots_;
  FileOptions snapshot_options_;
  std::size_t digits_ = 6;
  std::optional<std::uint64_t> recorded_;
};

}  // namespace tilelife::cli
