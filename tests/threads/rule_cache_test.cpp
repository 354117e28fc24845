// Threads that compile rules, find each other's code and push it out of the cache.

#include "kernel/compiled/rule_cache.hpp"

#include <gtest/gtest.h>

#include <thread>
#include <vector>

#include "support/boards.hpp"

namespace tilelife::test {
namespace {

TEST(Threads, ShareTheCacheOfCompiledRules) {
  constexpr unsigned kRules = detail::RuleCache::kCapacity + 8;
  std::vector<std::jthread> threads;
  for (const unsigned stride : {1, 1, 5, 7}) {
    threads.emplace_back([stride] {
      for (unsigned i = 0; i < kRules; ++i) {
        const Pattern start =
            soup_on(Topology(":T40,20"), i, rule_from_bits(i * stride % kRules * 3001));
        const Options options = without_shortcuts().set_engine(Engine::packed).set_threads(1);
        EXPECT_TRUE(same_cells(reference_future(start, 3), future(start, 3, options)));
      }
    });
  }
}

}  // namespace
}  // namespace tilelife::test
