// A scaling study in which this process does the timing.

#include "tilelife/bench.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <tuple>

#include "base/fail.hpp"
#include "bench/engine_timer.hpp"
#include "bench/kernel_timer.hpp"
#include "bench/probes.hpp"

namespace tilelife {
namespace detail {
namespace {

/// Each hang costs a whole timeout, so after two, larger boards and teams are not tried.
bool is_bound_to_hang(const std::vector<MeasuredRow>& rows, const MeasuredRow& row) {
  return 2 <= std::ranges::count_if(rows, [&](const MeasuredRow& other) {
           return other.kernel == row.kernel && other.fault == Fault::timeout &&
                  total_threads(other) <= total_threads(row) &&
                  cells_in(other.size) <= cells_in(row.size);
         });
}

bool has_one_source(const std::vector<verifier::UserKernel>& kernels) {
  return std::ranges::all_of(kernels, [&](const verifier::UserKernel& kernel) {
    return kernel.library == kernels[0].library &&
           kernel.program.command == kernels[0].program.command;
  });
}

class LocalStudy {
 public:
  /// The workers start now, because oneTBB can start no threads in a fork of a process that has
  /// some. The rows of one kernel and team share theirs.
  explicit LocalStudy(const BenchOptions& options) : study_(BenchSettings::resolve(options)) {
    const BenchSettings& settings = study_.settings();
    for (MeasuredRow& row : rows_) {
      const verifier::UserKernel* const kernel = study_.results().kernel_of(row);
      if (kernel == nullptr) continue;
      auto& runner = runners_[{row.kernel, row.threads, row.ranks}];
      if (!runner) {
        runner = make_runner(*kernel, {.team = {row.threads, row.ranks},
                                       .isolated = settings.isolated,
                                       .is_timed = true,
                                       .pinned = settings.engine_options.pinned(),
                                       .step = settings.step});
        // Any other fault will happen again, as that of a run.
        const verifier::Answer answer = runner->start({settings.timeout});
        if (answer.fault == Fault::unloadable) row.fail(answer.fault, answer.detail);
        refuse_only_source(row);
        if (is_crowded()) runner->stop();
      }
      timers_.try_emplace(&row, study_, *runner, row);
    }
  }

  BenchReport run() {
    for (const Turn turn : study_.turns()) {
      MeasuredRow& row = study_.begin(turn);
      if (!row.is_timed()) continue;
      if (!row.is_users()) {
        (turn.is_preparation() ? prepare_engine_row : add_engine_timing)(study_, row);
      } else if (turn.is_preparation()) {
        prepare_kernel_row(row);
      } else {
        timers_.at(&row).add_timing();
      }
      if (row.is_users() && is_crowded()) runners_.at({row.kernel, row.threads, row.ranks})->stop();
    }
    std::map<unsigned, double> bandwidths;
    for (MeasuredRow& row : rows_) {
      double& bandwidth = bandwidths[total_threads(row)];
      if (bandwidth == 0) bandwidth = measure_bandwidth(total_threads(row), study_.cap());
      row.bandwidth = bandwidth;
    }
    return study_.finish();
  }

 private:
  /// A worker for each of a large class of kernels and teams would use up the file descriptors.
  [[nodiscard]] bool is_crowded() const noexcept { return runners_.size() > 100; }

  void prepare_kernel_row(MeasuredRow& row) {
    row.ceiling = measure_ceiling(kernels_for(""));
    if (is_bound_to_hang(rows_, row)) {
      return row.fail(Fault::timeout,
                      fmt::format("On {} it was not run, having hung twice", describe(row.size)));
    }
    const bool continues_curve = last_prepared_ != nullptr && on_same_curve(*last_prepared_, row);
    timers_.at(&row).prepare(continues_curve ? last_prepared_ : nullptr);
    if (row.is_timed()) last_prepared_ = &row;
    refuse_only_source(row);
  }

  /// One of several submissions that does not load is a row. The only one is a slip of the caller.
  void refuse_only_source(const MeasuredRow& row) const {
    if (row.fault == Fault::unloadable && has_one_source(study_.settings().kernels)) {
      fail(ErrorKind::bad_input, "{}", row.complaint);
    }
  }

  Study study_;
  std::vector<MeasuredRow>& rows_ = study_.results().rows;
  std::map<std::tuple<std::string, unsigned, unsigned>, std::unique_ptr<verifier::Runner>> runners_;
  std::map<const MeasuredRow*, KernelTimer> timers_;
  const MeasuredRow* last_prepared_ = nullptr;
};

}  // namespace
}  // namespace detail

BenchReport bench(const BenchOptions& options) { return detail::LocalStudy(options).run(); }

}  // namespace tilelife
