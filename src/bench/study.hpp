#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/memory_cap.hpp"
#include "bench/results.hpp"
#include "tilelife/pattern.hpp"

namespace tilelife::detail {

/// All of a scaling study but the timing of its rows, which one process or many ranks may do.
class Study {
 public:
  /// Lists the rows, reads the baseline, and looks at the machine. It starts no threads.
  /// Errors: those of tilelife::bench.
  explicit Study(BenchSettings settings);
  Study(const Study&) = delete;
  Study& operator=(const Study&) = delete;

  [[nodiscard]] BenchResults& results() noexcept { return results_; }
  [[nodiscard]] const BenchSettings& settings() const noexcept { return settings_; }
  [[nodiscard]] const MemoryCap& cap() const noexcept { return cap_; }

  [[nodiscard]] Pattern soup_of(Size size, const Rule& rule) const;
  [[nodiscard]] Options options_for(const MeasuredRow& row) const;

  /// The time that one timing on such a board should take on one thread.
  [[nodiscard]] double seconds_wanted(Size size) const;

  /// Reports the progress, and gives the row the generations of the engines on its board.
  MeasuredRow& begin_row(std::size_t index);

  /// Once every row has its timings, its passes, a bandwidth and a ceiling, or else a fault.
  [[nodiscard]] BenchReport finish();

 private:
  struct Workload {
    Size size;
    Rule rule;
    std::uint64_t generations = 0;
  };

  void add_engine_rows(MeasuredRow row);
  void add_kernel_rows(Size size);
  void add_teams(MeasuredRow row);
  void settle_engine(MeasuredRow& row);
  void summarise(MeasuredRow& row) const;
  [[nodiscard]] Uint128 board_bytes(const MeasuredRow& row) const;
  [[nodiscard]] Topology board_of(Size size) const;
  [[nodiscard]] double estimate_rate(const MeasuredRow& row) const;
  [[nodiscard]] std::uint64_t choose_generations(Size size, const Rule& rule) const;

  BenchResults results_;
  const BenchSettings& settings_ = results_.settings;
  std::vector<MeasuredRow>& rows_ = results_.rows;
  MemoryCap cap_;
  std::vector<Workload> workloads_;
  std::size_t rows_begun_ = 0;
};

}  // namespace tilelife::detail
