// What went wrong in a study, and the reasons to doubt its timings.

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "bench/results.hpp"
#include "engine/engine_table.hpp"

namespace tilelife::detail {
namespace {

std::string describe_row(const BenchRow& row) {
  return fmt::format("{} ({}, threads: {}{})", to_string(row.engine), row.isa, row.threads,
                     row.ranks == 1 ? "" : fmt::format(", ranks: {}", row.ranks));
}

void add_disagreement(const std::vector<MeasuredRow>& rows, const MeasuredRow& row,
                      std::vector<std::string>& messages) {
  const MeasuredRow& first = *std::ranges::find_if(rows, [&](const MeasuredRow& other) {
    return !other.is_users() && other.size == row.size && other.rule == row.rule &&
           other.generations == row.generations;
  });
  if (row.digest == first.digest && row.final_digest == first.final_digest &&
      row.comparable_digest == first.comparable_digest) {
    return;
  }
  messages.push_back(fmt::format("wrong result: on {}, {} and {} ended with different cells",
                                 describe(row.size), describe_row(first), describe_row(row)));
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
  constexpr double kBusy = 0.15;
  if (results.other_load > kBusy) {
    doubts.push_back(fmt::format("the machine is busy: other work was using {:.0f}% of it",
                                 100 * results.other_load));
  }
  if (const unsigned most = results.settings.thread_totals().back(); most > results.processors) {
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
  constexpr std::uint64_t kFullPass = 64;
  const auto noisy = std::ranges::count_if(results.rows, [](const BenchRow& row) {
    return row.max_seconds - row.min_seconds > kNoisy * row.seconds;
  });
  if (noisy != 0) {
    doubts.push_back(fmt::format("the timings are noisy: in {} of {} rows they spread over {:.0f}%",
                                 noisy, results.rows.size(), 100 * kNoisy));
  }
  const auto is_cut_short = [](const MeasuredRow& row) {
    return !row.is_users() && engine_info(row.engine).has_packed_core &&
           row.generations < kFullPass;
  };
  if (results.settings.generations == 0 && results.settings.step == 0 &&
      std::ranges::any_of(results.rows, is_cut_short)) {
    doubts.emplace_back(
        "a slow engine left too few generations for packed to reach its speed; measure it alone");
  }
}

void add_serial_kernels(const BenchResults& results, std::vector<std::string>& doubts) {
  for (const verifier::UserKernel& kernel : results.settings.kernels) {
    unsigned most_given = 0;
    unsigned most_used = 0;
    for (const MeasuredRow& row : results.rows) {
      if (row.kernel != kernel.name) continue;
      most_given = std::max(most_given, row.threads);
      most_used = std::max(most_used, row.is_timed() ? row.threads_used : row.threads);
    }
    if (most_used != 1 || most_given == 1) continue;
    doubts.push_back(fmt::format("{} ran on one thread in every row{}", escape_name(kernel.name),
                                 kernel.is_in_library() ? "; was it built with -fopenmp?" : ""));
  }
}

}  // namespace

std::vector<std::string> find_failures(const std::vector<MeasuredRow>& rows) {
  std::vector<std::string> messages;
  for (const MeasuredRow& row : rows) {
    if (!row.is_users()) add_disagreement(rows, row, messages);
    if (!row.is_timed()) add_complaint(rows, row, messages);
  }
  return messages;
}

std::vector<std::string> find_warnings(const BenchResults& results) {
  std::vector<std::string> warnings = find_failures(results.rows);
  add_machine_doubts(results, warnings);
  add_timing_doubts(results, warnings);
  add_serial_kernels(results, warnings);
  if (results.baseline) {
    const std::vector<std::string>& caveats = results.baseline->caveats;
    warnings.insert(warnings.end(), caveats.begin(), caveats.end());
  }
  return warnings;
}

}  // namespace tilelife::detail
