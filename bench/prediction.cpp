// Predicts a long run on more cores than there are. The real plan's tasks are run and timed one at
// a time, and are then laid out on imaginary cores in the order that the scheduler allows.
//
// It leaves out what cores do to each other: shared caches and bandwidth, and a lower clock.

#include <fmt/format.h>
#include <oneapi/tbb/global_control.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <limits>
#include <vector>

#include "cells/pattern_state.hpp"
#include "engine/packed/packed_core.hpp"
#include "suite.hpp"

namespace tilelife::suite {
namespace {

constexpr double kNever = std::numeric_limits<double>::infinity();

template <class Work>
double seconds_for(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// What it takes to start and join two threads that both have work.
double fork_seconds() {
  static constexpr std::chrono::microseconds kWork(10);
  detail::Executor executor(Options().set_threads(2));
  const auto spin = [](std::size_t /*task*/, std::size_t /*round*/, unsigned /*slot*/) {
    const auto end = std::chrono::steady_clock::now() + kWork;
    while (std::chrono::steady_clock::now() < end) continue;
  };
  std::vector<double> overheads(1001);
  for (double& overhead : overheads) {
    overhead = seconds_for([&] { executor.run_rounds(2, 2, spin); }) -
               2 * seconds_for([&] { spin(0, 0, 0); });
  }
  std::ranges::sort(overheads);
  return overheads[overheads.size() / 2];
}

class RoundTimes {
 public:
  /// Keeps the best time of each task's each round.
  void time(std::size_t count, std::size_t rounds, detail::Executor::RoundTask task) {
    costs_.resize(rounds, std::vector(count, kNever));
    for (std::size_t round = 0; round < rounds; ++round) {
      for (std::size_t i = 0; i < count; ++i) {
        costs_[round][i] = std::min(costs_[round][i], seconds_for([&] { task(i, round, 0); }));
      }
    }
  }

  /// Starting threads is a tree, and a task that had to wait takes half a fork to start again.
  [[nodiscard]] double pass_seconds(unsigned cores, double fork) const {
    const std::size_t count = costs_[0].size();
    std::vector<double> free_at(cores);
    std::vector<std::vector<double>> ends = costs_;
    for (std::size_t round = 0; round < costs_.size(); ++round) {
      for (std::size_t i = 0; i < count; ++i) {
        double& now = free_at[i * cores / count];
        const std::size_t neighbour = (i + (round % 2 != 0 ? 1 : count - 1)) % count;
        if (round != 0 && ends[round - 1][neighbour] > now)
          now = ends[round - 1][neighbour] + fork / 2;
        now += costs_[round][i];
        ends[round][i] = now;
      }
    }
    return std::ranges::max(free_at) + fork * std::log2(std::min<std::size_t>(cores, count));
  }

  [[nodiscard]] bool is_empty() const noexcept { return costs_.empty(); }

 private:
  std::vector<std::vector<double>> costs_;
};

void predict(benchmark::State& state, Size size, unsigned cores) {
  const double fork = fork_seconds();
  const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, cores);
  const Topology board(Boundary::torus, size.width, size.height);
  detail::Context context({}, board, Options().set_threads(cores));
  detail::PackedCore core(context, {.area = detail::cells_of(board)});
  core.start(size,
             detail::PatternAccess::state(Pattern::soup(size.width, size.height, 0.37)).cells);

  RoundTimes replay;
  context.executor.replay = [&](auto... arguments) { replay.time(arguments...); };
  constexpr std::uint64_t kGenerations = 1024;
  std::uint64_t generations = 0;
  double alone = kNever;
  const detail::KernelRule& rule = context.rule_supplier.for_board(core.area(), 0, kGenerations);
  const auto run = [&] { generations = core.advance(rule, 0, kGenerations); };
  for (int warm_up = 0; warm_up < 2; ++warm_up) run();
  while (state.KeepRunning()) alone = std::min(alone, seconds_for(run));
  const auto updates = static_cast<double>(size.width * size.height * generations);
  state.counters["cells"] =
      updates / (replay.is_empty() ? alone : replay.pass_seconds(cores, fork));
  state.counters["depth"] = static_cast<double>(core.pass_depth());
  state.counters["threads_used"] = core.threads();
  state.counters["fork"] = fork;
}

}  // namespace

void add_prediction_benchmarks() {
  for (const Size size : {Size{512, 512}, Size{1024, 1024}, Size{2048, 2048}, Size{4096, 4096},
                          Size{6007, 2503}, Size{16384, 16384}}) {
    for (const unsigned cores : {1, 2, 16, 64}) {
      add(fmt::format("predicted/T{},{}/cores:{}", size.width, size.height, cores),
          [=](benchmark::State& state) { predict(state, size, cores); });
    }
  }
}

}  // namespace tilelife::suite
