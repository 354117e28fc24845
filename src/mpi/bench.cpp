// A scaling study in which ranks do the timing. Every rank keeps the same table of results.

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <optional>
#include <set>

#include "base/fail.hpp"
#include "base/in_steps.hpp"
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

/// One row's boards, on the ranks that take part in it.
class TeamTimer {
 public:
  TeamTimer(const Communicator& team, const Study& study, MeasuredRow& row,
            const SplitSettings& split)
      : team_(team), study_(study), row_(row), split_(split) {}

  void prepare() {
    team_.together([&] { row_.ceiling = measure_ceiling(kernels_for(row_.isa)); });
    team_.together([&] { row_.bandwidth = measure_bandwidth(row_.threads, study_.cap()); });
    row_.bandwidth = team_.reduce(row_.bandwidth, std::plus());

    SplitBoard& brief = new_board();
    advance(brief, kComparableGenerations);
    row_.comparable_digest = brief.digest();

    SplitBoard& board = new_board();
    advance(board, row_.generations);
    row_.digest = board.digest();
    row_.halo_depth = static_cast<unsigned>(board.partition().halo_depth());
    const PackedCore* const block = board.block();
    if (block != nullptr && !engine_info(row_.engine).uses_device) {
      row_.passes = std::ceil(static_cast<double>(row_.generations) /
                              static_cast<double>(block->pass_depth()));
      row_.threads_used = block->threads();
      row_.set_tile_used(block->largest_tile());
    }
  }

  /// A step ends on all ranks at once.
  double time() {
    SplitBoard& board = new_board();
    study_.warm_up(row_, [&](std::uint64_t generations) { advance(board, generations); });
    const double waited_before = board.wait_seconds();
    const double seconds = seconds_for([&] { advance(board, row_.generations); });
    const double waiting = (board.wait_seconds() - waited_before) / seconds;
    row_.halo_wait_share +=
        team_.reduce(waiting, std::plus()) / team_.size() / study_.settings().repeats;
    row_.timed_digests += board.digest();
    return seconds;
  }

 private:
  SplitBoard& new_board() {
    const Pattern start = study_.cells_of(row_);
    SplitBoard& board =
        board_.emplace(Communicator(team_.handle()), start, study_.options_for(row_), split_);
    board.paint(*PatternAccess::state(start).cells);
    board.set_perturbation(start.perturbation());
    return board;
  }

  void advance(SplitBoard& board, std::uint64_t generations) const {
    in_steps(generations, study_.settings().step, [&](std::uint64_t count) { board.step(count); });
  }

  const Communicator& team_;
  const Study& study_;
  MeasuredRow& row_;
  const SplitSettings& split_;
  std::optional<SplitBoard> board_;
};

void take_turn(const Communicator& all, Study& study, Turn turn, const SplitSettings& split) {
  MeasuredRow& row = study.results().rows[turn.row];
  all.together([&] { study.begin(turn); });
  all.broadcast(row.generations);
  const bool takes_part = static_cast<unsigned>(all.rank()) < row.ranks;
  const Communicator team = all.split(takes_part);
  double seconds = 0;
  std::exception_ptr failure;
  try {
    TeamTimer timer(team, study, row, split);
    if (takes_part && turn.is_preparation()) timer.prepare();
    if (takes_part && !turn.is_preparation()) seconds = timer.time();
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
    row.timed_digests, row.threads_used, row.tile_size_used, row.halo_depth, seconds);
  if (!turn.is_preparation()) row.timings.push_back(seconds);
}

std::string mpi_library_version() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  const std::string version = text.data();
  return version.substr(0, version.find_first_of(",\n"));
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
  results.mpi_library = mpi_library_version();
  results.nodes = all.reduce(share.rank == 0 ? 1U : 0U, std::plus());
  for (const Turn turn : study->turns()) take_turn(all, *study, turn, split);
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
