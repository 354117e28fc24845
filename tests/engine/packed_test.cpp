// The packed engine with every shape of fold, and with tiles that take their neighbours' rows.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

#include "support/boards.hpp"
#include "support/perturbations.hpp"

namespace tilelife::test {
namespace {

/// `bytes` has no fold and no wedges, and is itself held to the reference. It is much quicker.
const Options kOnBytes = Options().set_engine(Engine::bytes).set_threads(1);

class Packed : public testing::Test {
 protected:
  std::uint64_t between(std::uint64_t least, std::uint64_t most) {
    return least + random_() % (most - least + 1);
  }

  /// The tile's width chooses the fold.
  Options any_fold() {
    const std::vector<std::string> isas = available_isas();
    return (between(0, 1) == 0 ? Options() : without_shortcuts())
        .set_engine(Engine::packed)
        .set_isa(isas[between(0, isas.size() - 1)])
        .set_threads(static_cast<unsigned>(between(1, 5)))
        .set_tile_size(between(0, 2) == 0 ? 0 : between(1, 1U << between(1, 9)), 0);
  }

  std::mt19937_64 random_{1};
};

TEST_F(Packed, TilesAgreeAtEveryDepthInTwoBuffersAndInOne) {
  for (int round = 0; round < 200; ++round) {
    const Size size{between(1, round % 4 == 0 ? 3000 : 600),
                    between(20, round % 4 == 0 ? 200 : 900)};
    const Topology board(round % 2 == 0 ? Boundary::torus : Boundary::dead, size.width,
                         size.height);
    const Rule rule = round % 7 == 0 ? Rule("B0137/S25") : round % 11 == 0 ? random_map(2) : Rule();
    const Pattern start = soup_on(board, round, rule);
    const Perturbation perturbation =
        round % 5 == 0 ? any_perturbation(random_, size) : Perturbation();
    const std::uint64_t depth = between(1, 1U << between(1, 5));
    const std::uint64_t generations = between(1, 3 * depth + 1);
    Options options = any_fold().set_pass_depth(static_cast<unsigned>(depth));
    options.set_tile_size(options.tile_width(), between(10, size.height))
        .set_in_place(round % 3 != 0);
    ASSERT_TRUE(same_cells(perturbed_future(start, perturbation, generations, kOnBytes),
                           perturbed_future(start, perturbation, generations, options)))
        << describe(start, generations, options);
  }
}

TEST_F(Packed, DefaultPlansAgreeOnBoardsBeyondTheCache) {
  for (const char* const grid : {":T2999,3001", ":P40000,301", ":T31,90001", ":P700001,3"}) {
    const Pattern start = soup_on(Topology(grid), 1);
    const std::uint64_t expected = future(start, 71, kOnBytes).digest();
    for (const unsigned threads : {1, 3}) {
      for (const bool in_place : {false, true}) {
        Universe life(
            start,
            Options().set_engine(Engine::packed).set_threads(threads).set_in_place(in_place));
        life.step(70);
        life.step();
        EXPECT_EQ(life.digest(), expected) << grid << ' ' << threads << ' ' << in_place;
      }
    }
  }
}

TEST_F(Packed, AnyWindowOfAnyFoldCanBeWrittenAndRead) {
  for (int round = 0; round < 300; ++round) {
    const Size size{between(1, 700), between(1, 90)};
    const Pattern start = soup_on({Boundary::torus, size.width, size.height}, round);
    const Options options = any_fold();
    Universe expected(start, kOnBytes);
    Universe actual(start, options);
    for (int edit = 0; edit < 4; ++edit) {
      const Size window{between(1, size.width), between(1, size.height)};
      const Point at{static_cast<std::int64_t>(between(0, size.width - window.width)),
                     static_cast<std::int64_t>(between(0, size.height - window.height))};
      const Pattern soup = Pattern::soup(window.width, window.height, 0.4, random_());
      const std::vector<std::uint8_t> cells = matrix_of(soup);
      const auto edited = [&](Universe& life) {
        std::vector<std::uint8_t> seen(cells.size(), 7);
        life.read(at, CellView(seen.data(), window.width, window.height));
        if (edit % 2 == 0) life.write(at, ConstCellView(cells.data(), window.width, window.height));
        if (edit % 2 != 0) life.combine(static_cast<Operation>(round % 4), soup, at);
        const auto measures = std::tuple(life.population(), life.bounds(), life.digest());
        life.step();
        return std::tuple(seen, measures, life.population());
      };
      ASSERT_TRUE(edited(actual) == edited(expected)) << describe(start, 0, options) << edit;
    }
  }
}

TEST_F(Packed, TwistedEdgesAgreeWithTheReferenceInEveryFold) {
  for (const char* const grid :
       {":K300*,48", ":K601*+1,7", ":K70*,33", ":K4200*,3", ":K124,32*", ":K60,130*+1", ":C130,21",
        ":T324+200,16", ":T3-1,5", ":T60,140-13", ":S97", ":S1"}) {
    const Pattern start = soup_on(Topology(grid), 2, random_map(2));
    const Pattern expected = reference_future(start, 9);
    for (int round = 0; round < 8; ++round) {
      Options options = any_fold().set_in_place(round % 2 == 0);
      options.set_tile_size(options.tile_width(), round % 4 < 2 ? 0 : 11);
      EXPECT_TRUE(same_cells(expected, future(start, 9, options))) << describe(start, 9, options);
    }
  }
}

}  // namespace
}  // namespace tilelife::test
