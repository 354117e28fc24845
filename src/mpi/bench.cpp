// A scaling study in which ranks do the timing. Every rank keeps the same table of results.

#include <algorithm>
#include <functional>
#include <numeric>
#include <optional>
#include <set>

#include "base/fail.hpp"
#include "bench/probes.hpp"
#include "bench/study.hpp"
#include "cells/pattern_state.hpp"
#include "engine/engine_table.hpp"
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

void time_team(const Communicator& team, const Study& study, MeasuredRow& row,
               const SplitSettings& split) {
  team.together([&] { row.ceiling = measure_ceiling(kernels_for(row.isa)); });
  team.together([&] { row.bandwidth = measure_bandwidth(row.threads, study.cap()); });
  row.bandwidth = team.reduce(row.bandwidth, std::plus());

  const Pattern soup = study.soup_of(row.size, row.rule);
  std::optional<SplitBoard> latest;
  const auto new_board = [&]() -> SplitBoard& {
    SplitBoard& board =
        latest.emplace(Communicator(team.handle()), soup, study.options_for(row), split);
    board.paint(*PatternAccess::state(soup).cells);
    return board;
  };
  const auto advance = [&](SplitBoard& board, std::uint64_t generations) {
    in_steps(generations, study.settings().step, [&](std::uint64_t count) { board.step(count); });
  };
  SplitBoard& brief = new_board();
  advance(brief, kComparableGenerations);
  row.comparable_digest = brief.digest();

  SplitBoard& board = new_board();
  advance(board, row.generations);
  row.digest = board.digest();
  const PackedCore* const block = board.block();
  if (block != nullptr && !engine_info(row.engine).uses_device) {
    row.passes = static_cast<double>(block->passes_run());
    row.threads_used = block->threads();
    row.set_tile_used(block->largest_tile());
  }

  const double waited_before = board.wait_seconds();
  // A step ends on all ranks at once.
  for (double& seconds : row.timings)
    seconds = seconds_for([&] { advance(board, row.generations); });
  const double waiting =
      (board.wait_seconds() - waited_before) / std::reduce(row.timings.begin(), row.timings.end());
  row.halo_wait_share = team.reduce(waiting, std::plus()) / team.size();
  row.final_digest = board.digest();
  row.halo_depth = static_cast<unsigned>(board.partition().halo_depth());
}

void measure_row(const Communicator& all, Study& study, MeasuredRow& row,
                 const SplitSettings& split) {
  const bool takes_part = static_cast<unsigned>(all.rank()) < row.ranks;
  const Communicator team = all.split(takes_part);
  row.timings.resize(study.settings().repeats);
  std::exception_ptr failure;
  try {
    if (takes_part) time_team(team, study, row, split);
  } catch (...) {
    failure = std::current_exception();
  }
  all.sleep_until_all_arrive();  // Spinning would take from those who are being timed.
  all.together([&] {
    if (failure) std::rethrow_exception(failure);
  });
  [&](auto&... measured) {
    (all.broadcast(measured), ...);
  }(row.ceiling, row.bandwidth, row.passes, row.halo_wait_share, row.digest, row.comparable_digest,
    row.final_digest, row.threads_used, row.tile_size_used, row.halo_depth);
  for (double& seconds : row.timings) all.broadcast(seconds);
}

BenchReport run_study(const Communicator& all, const BenchOptions& options,
                      const std::vector<unsigned>& ranks, const SplitSettings& split) {
  NodeShare share = NodeShare::among(all);
  share.threads = all.reduce(share.threads, [](unsigned a, unsigned b) { return std::min(a, b); });
  const bool may_start_threads = all.reduce(share.may_start_threads, std::logical_and());
  std::optional<Study> study;
  all.together([&] {
    BenchSettings settings = BenchSettings::resolve(options, share.threads);
    if (!settings.kernels.empty()) {
      fail(ErrorKind::unsupported, "a kernel of your own cannot be split over ranks");
    }
    if (!may_start_threads) settings.threads = {1};
    settings.ranks = rank_counts(ranks, static_cast<unsigned>(all.size()), split.rank_columns);
    settings.engine_options = share.applied_to(settings.engine_options);
    std::ranges::transform(settings.engines, settings.engines.begin(), engine_for_blocks);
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
