// What it costs to watch a run: for its period, or for its progress. And surveys of soups.

#include <fmt/format.h>

#include <atomic>
#include <chrono>
#include <sstream>

#include "suite.hpp"

namespace tilelife::suite {
namespace {

Pattern torus_soup(std::uint64_t side, std::uint64_t seed) {
  return Pattern::soup(side, side, 0.5, seed).set_topology({Boundary::torus, side, side});
}

double seconds_for(const std::function<void()>& action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Times the two in turn, so that both meet the same noise, and reports the ratio of their times.
void compare_times(benchmark::State& state, const std::function<void()>& watched,
                   const std::function<void()>& plain) {
  double watched_seconds = 0;
  double plain_seconds = 0;
  while (state.KeepRunning()) {
    watched_seconds += seconds_for(watched);
    plain_seconds += seconds_for(plain);
  }
  state.counters["times_plain"] = watched_seconds / plain_seconds;
}

void time_search(benchmark::State& state, const Pattern& soup, const Options& options) {
  std::uint64_t closes_at = 0;
  const auto search = [&] {
    Universe life(soup, options);
    const Cycle cycle = step_until_periodic(life, kMaxGeneration).value();
    closes_at = cycle.from + cycle.period;
    state.counters["from"] = static_cast<double>(cycle.from);
    state.counters["period"] = static_cast<double>(cycle.period);
  };
  compare_times(state, search, [&] { Universe(soup, options).step(closes_at); });
}

/// The callback is the program's: one store, which another thread reads five times a second.
void time_progress(benchmark::State& state, std::uint64_t side, const Options& options) {
  Universe life(torus_soup(side, 0), options);
  const std::uint64_t generations = (std::uint64_t{1} << 31) / (side * side);
  std::atomic<std::uint64_t> reached = 0;
  const auto note = [&](std::uint64_t now) { reached.store(now, std::memory_order_relaxed); };
  compare_times(
      state, [&] { life.step(generations, nullptr, note); }, [&] { life.step(generations); });
}

void time_survey(benchmark::State& state, unsigned threads) {
  constexpr std::uint64_t kSoups = 2000;
  while (state.KeepRunning()) {
    settle_soups([](std::uint64_t seed) { return torus_soup(64, seed); }, 1, kSoups, 1'000'000,
                 /*with_census=*/false,
                 [](const SoupEnd& end) { benchmark::DoNotOptimize(end.seed); },
                 Options().set_threads(threads));
  }
  state.counters["soups"] = {kSoups, benchmark::Counter::kIsIterationInvariantRate};
}

void time_census(benchmark::State& state, unsigned threads) {
  constexpr std::uint64_t kSoups = 20'000;
  const auto make = [](std::uint64_t seed) {
    return Pattern::soup(16, 16, 0.5, seed).set_topology({});
  };
  while (state.KeepRunning()) {
    settle_soups(
        make, 1, kSoups, 1'000'000, /*with_census=*/true,
        [](const SoupEnd& end) { benchmark::DoNotOptimize(end.census.size()); },
        Options().set_threads(threads));
  }
  state.counters["soups"] = {kSoups, benchmark::Counter::kIsIterationInvariantRate};
}

void add_vain_search(const std::string& name, const Pattern& start, std::uint64_t generations) {
  add("never_periodic/" + name, [=](benchmark::State& state) {
    const Options options = Options().set_threads(1);
    const auto search = [&] {
      Universe life(start, options);
      if (step_until_periodic(life, generations)) state.SkipWithError("it repeats");
    };
    compare_times(state, search, [&] { Universe(start, options).step(generations); });
  });
}

}  // namespace

void add_period_benchmarks() {
  const Options packed = Options().set_engine(Engine::packed).set_threads(1);
  for (const Options& options : {packed, Options()}) {
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
      add(fmt::format("until_periodic/{}/1024x1024/seed_{}", to_string(options.engine()), seed),
          [=](benchmark::State& state) { time_search(state, torus_soup(1024, seed), options); });
    }
    // The dearest kind: a long period after a long start. A glider ends up circling the torus.
    const Pattern pentomino =
        Pattern({{1, 0}, {2, 0}, {0, 1}, {1, 1}, {1, 2}}).centre_on({Boundary::torus, 1024, 1024});
    add(fmt::format("until_periodic/{}/1024x1024/r_pentomino", to_string(options.engine())),
        [=](benchmark::State& state) { time_search(state, pentomino, options); });
  }
  for (const std::uint64_t side : {64, 1024, 4096}) {
    add(fmt::format("progress/{0}x{0}", side),
        [=](benchmark::State& state) { time_progress(state, side, packed); });
  }
  for (const unsigned threads : {1, 2}) {
    add(fmt::format("soups/64x64/threads_{}", threads),
        [=](benchmark::State& state) { time_survey(state, threads); });
    add(fmt::format("soups/16x16_census/threads_{}", threads),
        [=](benchmark::State& state) { time_census(state, threads); });
  }
  std::istringstream gun(
      "x = 36, y = 9\n24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$"
      "10bo5bo7bo$11bo3bo$12b2o!");
  add_vain_search("gun", load(gun), 1'000'000);
  add_vain_search("soup_512x512", Pattern::soup(512, 512, 0.5).set_topology({}), 1'000'000);
  add_vain_search("explosion",
                  Pattern::soup(64, 64, 0.5).set_topology({}).set_rule(Rule("B34/S34")), 3000);
}

}  // namespace tilelife::suite
