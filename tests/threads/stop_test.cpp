// Stop requests from another thread, at random moments, on boards of many tiles.

#include <gtest/gtest.h>

#include <chrono>
#include <random>
#include <thread>

#include "support/boards.hpp"

namespace tilelife::test {
namespace {

/// Returns the generations done before the request, which comes after `delay`.
std::uint64_t step_for(Universe& life, std::uint64_t generations, std::chrono::nanoseconds delay) {
  std::atomic<bool> stop = false;
  const std::jthread stopper([&] {
    std::this_thread::sleep_for(delay);
    stop = true;
  });
  return life.step(generations, &stop);
}

/// The moments are spread over the time that a whole run takes, however fast this build is.
void stop_at_random(const std::vector<Pattern>& history, const Options& options) {
  const std::uint64_t last = history.size() - 1;
  SCOPED_TRACE(describe(history[0], last, options));
  std::mt19937_64 random(1);
  std::uint64_t patience = 100'000;  // In nanoseconds.
  int stops = 0;                     // Those that came between the first generation and the last.
  for (int runs = 0; runs < (stops == 0 ? 2000 : 100) && stops < 20; ++runs) {
    Universe life(history[0], options);
    for (std::uint64_t at = 0; at != last;) {
      const std::uint64_t done =
          step_for(life, last - at, std::chrono::nanoseconds(random() % patience));
      at += done;
      ASSERT_EQ(life.generation(), at);
      ASSERT_TRUE(same_cells(history[at], life.snapshot())) << "at generation " << at;
      stops += at != last && done != 0 ? 1 : 0;
      if (done == 0) patience += patience / 4;
      if (done == last) patience -= patience / 2;
    }
  }
  EXPECT_GT(stops, 0) << "no request stopped a run part of the way";
}

TEST(Stops, AtRandomMomentsLeaveAWholeGeneration) {
  for (const char* grid : {":T1100,90", ":K1100*,90", ":P100,900"}) {
    std::vector history{soup_on(Topology(grid), 1)};
    while (history.size() <= 24) history.push_back(reference_future(history.back(), 1));
    for (const Engine engine : {Engine::bytes, Engine::packed}) {
      for (const bool in_place : {false, true}) {
        Options options =
            without_shortcuts().set_engine(engine).set_in_place(in_place).set_threads(3);
        stop_at_random(history, options.set_tile_size(512, 6).set_pass_depth(3));
      }
    }
  }
}

}  // namespace
}  // namespace tilelife::test
