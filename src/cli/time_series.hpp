#pragma once

// --every, --stats and --snapshots.

#include <cstdint>
#include <optional>
#include <string>

#include "command.hpp"
#include "csv_file.hpp"
#include "events.hpp"
#include "tilelife/io.hpp"

namespace tilelife::cli {

OptionGroup time_series_option_group();

/// Records a run's first generation, every Nth after it, and its last.
class TimeSeries {
 public:
  /// Checks the options and the paths, and changes no file.
  explicit TimeSeries(const Arguments& arguments);

  [[nodiscard]] bool wanted() const noexcept { return stats_ || snapshots_; }
  [[nodiscard]] bool is_printed() const noexcept { return stats_ && stats_->is_printed(); }

  /// For a run from `first` to `last` that is now at `universe`; if that is later than `first`, the
  /// rows before it are kept. Returns the event that records the generations in between.
  Event begin(std::uint64_t first, std::uint64_t last, const Universe& universe);

  /// Does nothing if this generation was the last to be recorded.
  void record(const Universe& universe);

 private:
  [[nodiscard]] std::string snapshot_path(std::uint64_t generation) const;

  std::uint64_t every_;
  std::optional<CsvFile> stats_;
  std::optional<std::string> snapshots_;
  FileOptions snapshot_options_;
  std::size_t digits_ = 6;
  std::optional<std::uint64_t> recorded_;
};

}  // namespace tilelife::cli
