#pragma once

#include <cstdint>

#include "bench/study.hpp"
#include "platform/thread_watch.hpp"
#include "verify/runners/runner.hpp"

namespace tilelife::detail {

/// Times one row of a user's kernel. Every timed run is checked, and starts from cells that the
/// kernel has not seen. A run that fails gives the row a fault and a complaint.
class KernelTimer {
 public:
  /// The arguments must outlive it.
  KernelTimer(Study& study, verifier::Runner& runner, MeasuredRow& row) noexcept
      : study_(study), runner_(runner), row_(row), kernel_(*study.results().kernel_of(row)) {}

  /// Chooses the row's generations and runs, takes its digests, and counts its threads. `before` is
  /// the row before it on the same curve, or null.
  void prepare(const MeasuredRow* before);

  void add_timing();

 private:
  struct Failed {};

  [[nodiscard]] double seconds_wanted() const noexcept;
  [[nodiscard]] verifier::Patience patience(std::uint64_t generations) const;

  // All of these may throw Failed.

  /// The first count, up to `most`, that takes about this long. For a program it is longer.
  [[nodiscard]] std::uint64_t grow(double seconds_allowed, std::uint64_t most);
  void fit_generations(const MeasuredRow* before);
  [[nodiscard]] ThreadActivity watch();
  void count_threads();
  [[nodiscard]] double time_run();

  /// The seconds for this many generations of fresh cells, after one that is not timed.
  double measure(std::uint64_t generations);

  void run(std::uint64_t draw, std::uint64_t generations);
  [[noreturn]] void give_up(const verifier::Answer& answer, std::uint64_t generations,
                            std::uint64_t draw);

  Study& study_;
  verifier::Runner& runner_;
  MeasuredRow& row_;
  const verifier::UserKernel& kernel_;
  verifier::Timing last_;
  double seconds_per_generation_ = 0;
};

}  // namespace tilelife::detail
