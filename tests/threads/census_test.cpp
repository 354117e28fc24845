// Each thread of a survey on the plane has its own field and catalogue.

#include <gtest/gtest.h>

#include <tuple>
#include <vector>

#include "tilelife/periods.hpp"

namespace tilelife::test {
namespace {

TEST(Threads, TakeACensusOfSoupsOnThePlane) {
  const auto ends_on = [](const Options& options) {
    std::vector<std::tuple<Count, std::optional<std::uint64_t>, Census>> ends;
    settle_soups([](std::uint64_t seed) { return Pattern::soup(6, 6, 0.5, seed).set_topology({}); },
                 1, 40, 10'000, /*with_census=*/true,
                 [&](const SoupEnd& end) {
                   ends.emplace_back(end.population, end.settled_from, end.census);
                 },
                 options);
    return ends;
  };
  EXPECT_EQ(ends_on(Options().set_threads(4)),
            ends_on(Options().set_engine(Engine::sparse).set_threads(1)));
}

}  // namespace
}  // namespace tilelife::test
