// What went wrong in a study, and the reasons to doubt its timings.

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "bench/results.hpp"
#include "verify/verdict.hpp"

namespace tilelife::detail {
namespace {

std::string describe_row(const MeasuredRow& row) {
  return fmt::format("{} ({}{}threads: {}{})", escape_name(row.name()), row.isa,
                     row.is_users() ? "" : ", ", row.threads,
                     row.ranks == 1 ? "" : fmt::format(", ranks: {}", row.ranks));
}

/// Engines of different speeds run different generations, and then share only the early digest.
void add_disagreement(const std::vector<MeasuredRow>& rows, const MeasuredRow& row,
                      std::vector<std::string>& messages) {
  const auto first_alike = [&](bool same_generations) -> const MeasuredRow& {
    return *std::ranges::find_if(rows, [&](const MeasuredRow& other) {
      return !other.is_users() && other.size == row.size && other.rule == row.rule &&
             (!same_generations || other.generations == row.generations);
    });
  };
  const MeasuredRow& early = first_alike(false);
  const MeasuredRow& late = first_alike(true);
  const bool agrees_early = row.comparable_digest == early.comparable_digest;
  if (agrees_early && row.digest == late.digest && row.timed_digests == late.timed_digests) return;
  messages.push_back(fmt::format("wrong result: on {}, {} and {} ended with different cells",
                                 describe(row.size), describe_row(agrees_early ? late : early),
                                 describe_row(row)));
}

/// One bug usually fails many rows, of which the first is the quickest to follow up.
void add_complaint(const std::vector<MeasuredRow>& rows, const MeasuredRow& row,
                   std::vector<std::string>& messages) {
  const auto is_alike = [&](const MeasuredRow& other) {
    return other.kernel == row.kernel && other.fault == row.fault;
  };
  if (&*std::ranges::find_if(rows, is_alike) != &row) return;
  const auto count = std::ranges::count_if(rows, is_alike);
  messages.push_back(fmt::format("{} failed in {}{}", escape_name(row.kernel),
                                 count == 1 ? "1 row. " : fmt::format("{} rows. ", count),
                                 row.complaint));
}

void add_machine_doubts(const BenchResults& results, std::vector<std::string>& doubts) {
  if (results.other_load > kBusy) {
    doubts.push_back(fmt::format("the machine is busy: other work was using {:.0f}% of it",
                                 100 * results.other_load));
  }
  if (const unsigned most = results.settings.thread_totals().back();
      most > results.processors && results.nodes != 0) {
    doubts.push_back(fmt::format("oversubscribed: {} threads, but only {} processors are available",
                                 most, results.processors));
  }
  if (results.mpi_forbids_threads) {
    doubts.emplace_back("each rank had one thread, because MPI lacks MPI_THREAD_FUNNELED");
  }
  if (results.bandwidth_is_cached) {
    doubts.emplace_back("under this memory cap, the bandwidth may be that of a cache");
  }
}

void add_timing_doubts(const BenchResults& results, std::vector<std::string>& doubts) {
  constexpr double kNoisy = 0.25;
  const auto noisy = std::ranges::count_if(results.rows, [](const BenchRow& row) {
    return row.max_seconds - row.min_seconds > kNoisy * row.seconds;
  });
  if (noisy != 0) {
    doubts.push_back(fmt::format("the timings are noisy: in {} of {} rows they spread over {:.0f}%",
                                 noisy, results.rows.size(), 100 * kNoisy));
  }
}

/// Each doubt is raised once for a kernel, at its first such row.
void add_kernel_doubts(const BenchResults& results, std::vector<std::string>& doubts) {
  for (const verifier::UserKernel& kernel : results.settings.kernels) {
    const auto first_row = [&](auto is_odd) -> const MeasuredRow* {
      const auto found = std::ranges::find_if(results.rows, [&](const MeasuredRow& row) {
        return row.kernel == kernel.name && row.is_timed() && is_odd(row);
      });
      return found != results.rows.end() ? &*found : nullptr;
    };
    if (const auto* row = first_row([](const MeasuredRow& one) { return !one.obeys_threads(); })) {
      const bool is_serial =
          !first_row([](const MeasuredRow& one) { return one.threads_used > 1; });
      doubts.push_back(fmt::format(
          "on {}, {} ran {} when given {}, so such rows have no speed-up{}", describe(row->size),
          escape_name(kernel.name), verifier::counted(row->threads_used, "thread"), row->threads,
          is_serial && !kernel.callable ? "; was it built with -fopenmp?" : ""));
    }
    if (const auto* row = first_row([](const MeasuredRow& one) { return one.exceeds_ceiling(); })) {
      doubts.push_back(fmt::format(
          "on {}, {} is {:.1f} times as fast as its processors can update cells. Unless it runs on "
          "a device, it skips or remembers work, and its rate is not comparable",
          describe(row->size), escape_name(kernel.name), row->ceiling_share));
    }
  }
}

}  // namespace

std::vector<std::string> find_failures(const BenchResults& results) {
  std::vector<std::string> messages;
  const double least = results.settings.fail_below.value_or(0);
  for (const MeasuredRow& row : results.rows) {
    if (!row.is_users()) add_disagreement(results.rows, row, messages);
    if (!row.is_timed()) add_complaint(results.rows, row, messages);
    // A single timing shows no noise, and so cannot be excused by it.
    if (const double ratio = row.baseline_ratio.value_or(least);
        ratio < least && row.exceeds_noise.value_or(true)) {
      messages.push_back(
          fmt::format("too slow: on {}, {} has {:.2f} of the baseline's speed, below {}",
                      describe(row.size), describe_row(row), ratio, least));
    }
  }
  return messages;
}

std::vector<std::string> find_warnings(const BenchResults& results) {
  std::vector<std::string> warnings = find_failures(results);
  add_machine_doubts(results, warnings);
  add_timing_doubts(results, warnings);
  add_kernel_doubts(results, warnings);
  if (results.baseline) {
    const std::vector<std::string>& caveats = results.baseline->caveats;
    warnings.insert(warnings.end(), caveats.begin(), caveats.end());
  }
  return warnings;
}

}  // namespace tilelife::detail
