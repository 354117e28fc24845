// Each allocation in a step fails in turn. The cells must be a whole generation, and able to go on.

#include <gtest/gtest.h>

#include <map>
#include <new>

#include "support/allocation_counter.hpp"
#include "support/boards.hpp"

namespace tilelife::test {
namespace {

/// Returns how many of the failures reached the caller.
int fail_each_allocation(const Pattern& start, std::uint64_t generations, Options options) {
  options.set_threads(1);
  SCOPED_TRACE(describe(start, generations, options));
  std::map<std::uint64_t, Pattern> futures;
  const auto is_right = [&](const Universe& life) {
    const auto [entry, is_new] = futures.try_emplace(life.generation());
    if (is_new) entry->second = reference_future(start, life.generation());
    return same_cells(entry->second, life.snapshot());
  };
  int reported = 0;
  for (std::size_t number = 1;; ++number) {
    Universe life(start, options);
    const Pattern shared = life.snapshot();  // Which packed must then copy.
    const std::size_t failing = allocations() + number;
    fail_allocation(failing);
    try {
      life.step(generations);
    } catch (const std::bad_alloc&) {
      ++reported;
    } catch (const Error& error) {
      EXPECT_EQ(error.kind(), ErrorKind::out_of_memory) << error.what();
      ++reported;
    }
    fail_allocation(0);
    if (allocations() < failing) return reported;
    EXPECT_TRUE(is_right(life)) << "after allocation " << number << " failed";
    life.step(generations - life.generation());
    EXPECT_TRUE(is_right(life)) << "going on after allocation " << number << " failed";
    if (testing::Test::HasFailure()) return reported;
  }
}

TEST(OutOfMemory, OnABoard) {
  int reported = 0;
  for (const char* grid : {":T600,20", ":P60,50", ":K100*,50"}) {
    const Pattern start = soup_on(Topology(grid), 1);
    for (const Engine engine : {Engine::reference, Engine::bytes, Engine::packed, Engine::sparse}) {
      const Options options = Options().set_engine(engine);
      reported += fail_each_allocation(start, 19, options);
      if (engine == Engine::bytes || engine == Engine::packed) {
        reported += fail_each_allocation(start, 19, Options(options).set_in_place(true));
      }
    }
  }
  EXPECT_GT(reported, 0);
}

TEST(OutOfMemory, OnThePlane) {
  const Pattern acorn(draw({".O.....", "...O...", "OO..OOO"}));
  EXPECT_GT(fail_each_allocation(acorn, 3, Options().set_engine(Engine::reference)), 0);
  for (const Engine engine : {Engine::sparse, Engine::hashlife, Engine::automatic}) {
    const Options options = Options().set_engine(engine);
    EXPECT_GT(fail_each_allocation(acorn, 403, options), 0);
    EXPECT_GT(fail_each_allocation(acorn, 403, Options(options).set_max_memory(40'000)), 0);
  }
}

}  // namespace
}  // namespace tilelife::test
