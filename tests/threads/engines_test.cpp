// Every parallel loop, on work that is large enough to be shared, for ThreadSanitizer to watch.

#include <gtest/gtest.h>

#include <thread>

#include "support/bgolly.hpp"
#include "support/boards.hpp"
#include "support/rules.hpp"

namespace tilelife::test {
namespace {

constexpr unsigned kThreads = 4;

Options threaded(Engine engine) { return Options().set_engine(engine).set_threads(kThreads); }

/// A run that fell back to one thread would show nothing.
void expect_shared_run(const Pattern& start, const Pattern& expected, std::uint64_t generations,
                       const Options& options) {
  SCOPED_TRACE(describe(start, generations, options));
  Universe life(start, options);
  unsigned most_threads = 0;
  life.step(generations, nullptr, [&](std::uint64_t /*generation*/) {
    most_threads = std::max(most_threads, life.threads());
  });
  EXPECT_GT(most_threads, 1U);
  EXPECT_TRUE(same_cells(expected, life.snapshot()));
}

TEST(Threads, Diagrams) {
  for (const unsigned radius : {1, 3}) {
    for (const bool has_chance : {false, true}) {
      const Rule rule(
          [&](const Rule::Cell& cell) -> Rule::Next {
            const unsigned next = (cell.state() + cell.count(1)) % 3;
            return has_chance ? Rule::Next{{next, 0.7}} : Rule::Next(next);
          },
          3, Neighbourhood::moore, radius);
      const Pattern start = random_states({150, 200}, rule, 1).set_topology(Topology(":T150,200"));
      const Pattern expected =
          future(start, 4, Options().set_engine(Engine::packed).set_threads(1));
      expect_shared_run(start, expected, 4, threaded(Engine::packed).set_tile_size(0, 30));
      expect_shared_run(start, expected, 4, threaded(Engine::bytes));
      if (!has_chance) expect_shared_run(start, expected, 4, threaded(Engine::sparse));
    }
  }
}

TEST(Threads, DenseBoards) {
  for (const char* grid : {":T1100,150", ":P100,1500", ":C1030,100"}) {
    const Pattern start = soup_on(Topology(grid), 1);
    for (const std::uint64_t generations : {1, 12}) {
      const Pattern expected = reference_future(start, generations);
      for (const Engine engine : {Engine::bytes, Engine::packed}) {
        for (const bool in_place : {false, true}) {
          expect_shared_run(start, expected, generations,
                            without_shortcuts(threaded(engine))
                                .set_in_place(in_place)
                                .set_tile_size(512, 20)
                                .set_pass_depth(4));
        }
      }
    }
  }
}

TEST(Threads, DeepPassesAndTwistedEdges) {
  for (const char* grid : {":T1024,256", ":K1100*,200", ":S1030"}) {
    const Pattern start = soup_on(Topology(grid), 1);
    expect_shared_run(start,
                      future(start, 100, Options().set_engine(Engine::packed).set_threads(1)), 100,
                      threaded(Engine::packed).set_tile_size(0, 64).set_pass_depth(50));
  }
}

TEST(Threads, CallersArrays) {
  constexpr std::size_t kWidth = 1101;
  constexpr std::size_t kHeight = 150;
  const Pattern start = soup_on({Boundary::torus, kWidth, kHeight}, 2);
  const std::vector<std::uint8_t> first = matrix_of(start);
  for (const std::uint64_t generations : {1, 12}) {
    const std::vector<std::uint8_t> expected = matrix_of(reference_future(start, generations));
    for (const Engine engine : {Engine::bytes, Engine::packed}) {
      Stepper stepper({}, Boundary::torus,
                      without_shortcuts(threaded(engine)).set_tile_size(512, 20));
      std::vector<std::uint8_t> cells(first.size());
      const CellView view(cells.data(), kWidth, kHeight);
      stepper.step(ConstCellView(first.data(), kWidth, kHeight), view, generations);
      EXPECT_EQ(cells, expected);
      std::ranges::copy(first, cells.begin());
      stepper.step_in_place(view, generations);
      EXPECT_EQ(cells, expected);
    }
  }
}

TEST(Threads, MeasuresAndSnapshotsFromSeveralCallers) {
  const Pattern soup = Pattern::soup(4099, 4500, 2e-5, 5);
  const Universe life(soup, threaded(Engine::packed));
  const Count population = soup.population();
  const std::uint64_t digest = soup.digest();
  std::vector<std::jthread> callers(3);
  for (std::jthread& caller : callers) {
    caller = std::jthread([&] {
      EXPECT_EQ(life.population(), population);
      EXPECT_EQ(life.digest(), digest);
      Universe copy(life.snapshot(), threaded(Engine::packed).set_in_place(true));
      copy.set({0, 0}, copy.get({0, 0}));
      EXPECT_EQ(copy.digest(), digest);
    });
  }
}

TEST(Threads, SparseTilesThatWakeTheirNeighbours) {
  // Threads start at 192 tiles. In a thin soup, many of them fall asleep and are woken again.
  for (const char* grid : {":T900,900", ":K900*,900"}) {
    const Pattern start = Pattern::soup(900, 900, 0.06, 3).set_topology(Topology(grid));
    expect_shared_run(start, reference_future(start, 8), 8,
                      threaded(Engine::sparse).set_pass_depth(1));
  }
}

TEST(Threads, ThePlane) {
  TILELIFE_NEED_PROGRAM("bgolly");
  // Long enough for hashlife to pass 8 MiB, from where several threads rebuild its tables.
  const Pattern start = Pattern::soup(720, 720, 0.37, 4).set_topology({});
  const Pattern expected = bgolly_future(start, 2048);
  for (const Engine engine : {Engine::sparse, Engine::hashlife, Engine::automatic}) {
    expect_shared_run(start, expected, 2048, threaded(engine));
  }
}

TEST(Threads, HashLifeInTightMemory) {
  TILELIFE_NEED_PROGRAM("bgolly");
  const Pattern start = Pattern::soup(100, 100, 0.37, 2).set_topology({});
  expect_shared_run(start, bgolly_future(start, 2000), 2000,
                    without_shortcuts(threaded(Engine::hashlife)).set_max_memory(400'000));
}

TEST(Threads, Soups) {
  const auto survey = [](const Options& options) {
    std::vector<std::pair<std::optional<Cycle>, Count>> ends;
    settle_soups(
        [](std::uint64_t seed) {
          return soup_on({Boundary::torus, 10, 10}, seed);
        },
        1, 60, 300, false,
        [&](const SoupEnd& end) { ends.emplace_back(end.cycle, end.population); }, options);
    return ends;
  };
  EXPECT_EQ(survey(threaded(Engine::automatic)),
            survey(Options().set_engine(Engine::reference).set_threads(1)));
}

}  // namespace
}  // namespace tilelife::test
