// A scaling study in which ranks do the timing. Every rank keeps the same table of results.

#include <algorithm>
#include <functional>
#include <set>

#include "analysis/bench/probes.hpp"
#include "analysis/bench/study.hpp"
#include "core/fail.hpp"
#include "core/pattern_state.hpp"
#include "mpi/node_share.hpp"
#include "mpi/split_board.hpp"

namespace tilelife::detail::mpi {
namespace {

std::vector<unsigned> rank_counts(const std::vector<unsigned>& asked, unsigned all,
                                  unsigned columns) {
  std::set<unsigned> counts;
  for (const unsigned count : asked) counts.insert(count != 0 ? count : all);
  if (counts.empty()) {
    for (unsigned count = std::max(1U, columns); count < all; count *= 2) counts.insert(count);
    counts.insert(all);
  }
  if (*counts.rbegin() > all) {
    fail(ErrorKind::bad_input, "cannot measure {} ranks, since only {} were started",
         *counts.rbegin(), all);
  }
  return {counts.begin(), counts.end()};
}

/// What a team of ranks found, in a form that can be sent to the rest.
struct Findings {
  double ceiling = 0;
  double bandwidth = 0;
  double passes = 0;
  double wait_share = 0;
  std::uint64_t digest = 0;
  std::uint64_t final_digest = 0;
  unsigned threads_used = 0;
  unsigned halo_depth = 0;
};

Findings time_team(const Communicator& team, const Study& study, const MeasuredRow& row,
                   const SplitSettings& split, std::vector<double>& timings) {
  Findings found;
  team.together([&] { found.ceiling = measure_ceiling(kernels_for(row.isa)); });
  team.together([&] { found.bandwidth = measure_bandwidth(row.threads, study.cap()); });
  found.bandwidth = team.reduce(found.bandwidth, std::plus());

  const Pattern soup = study.soup_of(row.size);
  SplitBoard board(Communicator(team.handle()), soup, study.options_for(row), split);
  board.paint(*PatternAccess::state(soup).cells);
  board.step(row.generations);
  found.digest = board.digest();
  if (const LocalBoard* const block = board.block()) {
    found.passes = static_cast<double>(block->passes());
    found.threads_used = block->threads();
  }
  const double waited_before = board.wait_seconds();
  double total = 0;
  for (double& seconds : timings) {
    seconds = seconds_for([&] { board.step(row.generations); });  // It ends on all ranks at once.
    total += seconds;
  }
  found.wait_share =
      team.reduce((board.wait_seconds() - waited_before) / total, std::plus()) / team.size();
  found.final_digest = board.digest();
  found.halo_depth = static_cast<unsigned>(board.partition().halo_depth());
  return found;
}

void measure_row(const Communicator& all, Study& study, MeasuredRow& row,
                 const SplitSettings& split) {
  const bool takes_part = static_cast<unsigned>(all.rank()) < row.ranks;
  const Communicator team = all.split(takes_part);
  Findings found;
  std::vector<double> timings(study.results().settings.repeats);
  std::exception_ptr failure;
  try {
    if (takes_part) found = time_team(team, study, row, split, timings);
  } catch (...) {
    failure = std::current_exception();
  }
  all.sleep_until_all_arrive();  // Spinning would take from those who are being timed.
  all.together([&] {
    if (failure) std::rethrow_exception(failure);
  });
  all.broadcast(found);
  for (double& seconds : timings) all.broadcast(seconds);

  row.ceiling = found.ceiling;
  row.bandwidth = found.bandwidth;
  row.halo_wait_share = found.wait_share;
  row.digest = found.digest;
  row.final_digest = found.final_digest;
  row.threads_used = found.threads_used;
  row.halo_depth = found.halo_depth;
  Study::record(row, std::move(timings), found.passes);
}

BenchReport run_study(const Communicator& all, const BenchOptions& options,
                      const std::vector<unsigned>& ranks, const SplitSettings& split) {
  NodeShare share = NodeShare::among(all);
  share.threads = all.reduce(share.threads, [](unsigned a, unsigned b) { return std::min(a, b); });
  const bool may_start_threads = all.reduce(share.may_start_threads, std::logical_and());
  std::optional<Study> study;
  all.together([&] {
    BenchSettings settings = BenchSettings::resolve(options, share.threads);
    if (!may_start_threads) settings.threads = {1};
    settings.ranks = rank_counts(ranks, static_cast<unsigned>(all.size()), split.rank_columns);
    settings.engine_options = share.applied_to(settings.engine_options);
    std::ranges::for_each(settings.engines, require_packed);
    settings.engines = {Engine::packed};
    for (const unsigned count : settings.ranks) split.require_fit(static_cast<int>(count));
    study.emplace(std::move(settings));
  });
  BenchResults& results = study->results();
  results.processors = share.processors_of_job;
  results.mpi_forbids_threads = !may_start_threads;
  all.broadcast(results.other_load);
  for (std::size_t i = 0; i < results.rows.size(); ++i) {
    all.together([&] { study->begin_row(i); });
    all.broadcast(results.rows[i].generations);
    measure_row(all, *study, results.rows[i], split);
  }
  return study->finish();
}

}  // namespace
}  // namespace tilelife::detail::mpi

tilelife::BenchReport tilelife::mpi::bench(MPI_Comm communicator, const BenchOptions& options,
                                           const std::vector<unsigned>& ranks,
                                           const SplitOptions& split) {
  return detail::mpi::run_study(detail::mpi::Communicator(communicator), options, ranks,
                                detail::mpi::SplitSettings::of(split));
}
