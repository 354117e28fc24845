#pragma once

#include <cstdint>
#include <vector>

#include "base/memory_cap.hpp"
#include "bench/results.hpp"
#include "tilelife/pattern.hpp"

namespace tilelife::detail {

/// All of a scaling study but the timing of its rows, which one process or many ranks may do.
class Study {
 public:
  /// Lists the rows, and looks at the machine. Errors: those of tilelife::bench.
  explicit Study(BenchSettings settings);
  Study(const Study&) = delete;
  Study& operator=(const Study&) = delete;

  [[nodiscard]] BenchResults& results() noexcept { return results_; }
  [[nodiscard]] const MemoryCap& cap() const noexcept { return cap_; }

  [[nodiscard]] Pattern soup_of(Size size) const;
  [[nodiscard]] Options options_for(const BenchRow& row) const;

  /// Reports the progress, and settles the row's generations. Rows are begun in order.
  MeasuredRow& begin_row(std::size_t index);

  /// Fills in what follows from the timings, given the row's bandwidth and its trips over the
  /// board.
  static void record(MeasuredRow& row, std::vector<double> timings, double passes);

  /// Once every row has been recorded and has a ceiling.
  [[nodiscard]] BenchReport finish();

 private:
  void add_rows(Size size, const std::vector<BenchRow>& teams);
  void add_row(MeasuredRow row);
  [[nodiscard]] Topology board_of(Size size) const;
  [[nodiscard]] double estimate_rate(const MeasuredRow& row) const;
  [[nodiscard]] std::uint64_t choose_generations(Size size) const;

  BenchResults results_;
  const BenchSettings& settings_ = results_.settings;
  std::vector<MeasuredRow>& rows_ = results_.rows;
  MemoryCap cap_;
};

}  // namespace tilelife::detail
