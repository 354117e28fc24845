// How near auto comes to the best engine, over loops of short calls and over long runs.

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <limits>
#include <vector>

#include "suite.hpp"

namespace tilelife::suite {
namespace {

struct Lap {
  double seconds = 0;
  std::uint64_t calls = 0;
};

/// Makes a universe and steps it, until either limit is reached.
Lap loop_of_steps(const Pattern& start, Engine engine, std::uint64_t length, const Lap& limit) {
  const auto began = std::chrono::steady_clock::now();
  Universe life(start, Options().set_engine(engine).set_threads(1));
  Lap lap;
  while (lap.calls < limit.calls && lap.seconds < limit.seconds) {
    // In batches, because a call can take less time than reading the clock.
    const std::uint64_t end = std::min(limit.calls, lap.calls + 1 + lap.calls / 64);
    for (; lap.calls < end; ++lap.calls) life.step(length);
    lap.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  }
  return lap;
}

/// Gives auto half a second, and then each engine the same calls.
void add_short_calls(const std::string& name, const std::function<Pattern()>& make) {
  for (const std::uint64_t length : {1, 30, 1000}) {
    add(fmt::format("auto_loop/{}/step_{}", name, length), [=](benchmark::State& state) {
      const Pattern start = make();
      const Engine other = start.topology().is_bounded() ? Engine::packed : Engine::hashlife;
      while (state.KeepRunning()) {
        const Lap own = loop_of_steps(start, Engine::automatic, length,
                                      {0.5, std::numeric_limits<std::uint64_t>::max()});
        double best = 2 * own.seconds;
        for (const Engine engine : {Engine::sparse, other}) {
          best = std::min(best, loop_of_steps(start, engine, length, {best, own.calls}).seconds);
        }
        state.counters["times_best"] = own.seconds / best;
        state.counters["calls"] = static_cast<double>(own.calls);
      }
    });
  }
}

Pattern boiling_torus(std::uint64_t side, const Rule& rule) {
  return Pattern::soup(side, side, 0.37).set_rule(rule).set_topology({Boundary::torus, side, side});
}

/// Stored as a whole board, as from a caller's array, so that auto starts on packed.
Pattern stored_whole(const Pattern& board, std::uint64_t generations = 0) {
  Universe life(board, Options().set_engine(Engine::packed));
  life.step(generations);
  return life.snapshot();
}

}  // namespace

void add_skipping_benchmarks() {
  const Pattern acorn({{1, 0}, {3, 1}, {0, 2}, {1, 2}, {4, 2}, {5, 2}, {6, 2}});
  add_short_calls("acorn_8192x8192", [=] {
    return stored_whole(Pattern(acorn).centre_on({Boundary::dead, 8192, 8192}));
  });
  add_short_calls("acorn_plane", [=] { return Pattern(acorn); });
  add_short_calls("soup_1024x1024", [] { return boiling_torus(1024, Rule()); });
  add_short_calls("ash_2048x2048", [] { return stored_whole(boiling_torus(2048, Rule()), 6000); });
  add_short_calls("chaos_256x256", [] { return boiling_torus(256, Rule("B34/S34")); });
}

}  // namespace tilelife::suite
