#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/function_ref.hpp"
#include "base/memory_cap.hpp"
#include "bench/results.hpp"
#include "tilelife/pattern.hpp"

namespace tilelife::detail {

inline constexpr double kSecondsPerTiming = 0.1;

/// How many runs of this length make a timing.
unsigned runs_to_fill(double seconds) noexcept;

/// Every row is prepared in round 0, and then timed once in each later round. A row's timings are
/// thus spread over the whole study, and their spread shows noise that comes and goes.
struct Turn {
  std::size_t row = 0;
  unsigned round = 0;

  [[nodiscard]] bool is_preparation() const noexcept { return round == 0; }
};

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

  [[nodiscard]] Options options_for(const MeasuredRow& row) const;

  /// Draw 0 is what the settings name. The others are soups with the following seeds, or the given
  /// board some generations later.
  [[nodiscard]] Pattern cells_of(const MeasuredRow& row, std::uint64_t draw = 0) const;
  [[nodiscard]] std::uint64_t next_draw() noexcept { return ++draws_; }

  [[nodiscard]] std::vector<Turn> turns() const;

  /// Reports the progress, and gives an engine's row its generations.
  MeasuredRow& begin(Turn turn);

  /// Has an engine touch its pages, start its threads and settle on a layout.
  void warm_up(const MeasuredRow& row, FunctionRef<void(std::uint64_t generations)> advance) const;

  /// Once every row has its timings, its passes, a bandwidth and a ceiling, or else a fault.
  [[nodiscard]] BenchReport finish();

 private:
  void add_engine_rows(MeasuredRow row);
  void add_kernel_rows(Size size);
  void add_teams(MeasuredRow row);
  void settle_engine(MeasuredRow& row);
  void summarise(MeasuredRow& row) const;
  [[nodiscard]] Uint128 board_bytes(const MeasuredRow& row) const;
  [[nodiscard]] Topology board_of(Size size) const;
  [[nodiscard]] Pattern soup_of(Size size, const Rule& rule, std::uint64_t draw = 0) const;
  [[nodiscard]] double estimate_rate(const MeasuredRow& row) const;
  [[nodiscard]] std::uint64_t choose_generations(const MeasuredRow& row) const;

  BenchResults results_;
  const BenchSettings& settings_ = results_.settings;
  std::vector<MeasuredRow>& rows_ = results_.rows;
  MemoryCap cap_;
  std::uint64_t draws_ = 0;
};

}  // namespace tilelife::detail
