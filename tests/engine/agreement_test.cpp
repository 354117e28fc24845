// Every fast engine, however it is configured, gives the reference's cells.

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "support/boards.hpp"

namespace tilelife::test {
namespace {

constexpr std::array kBoundaries{Boundary::dead, Boundary::torus};

/// Each engine x instruction set x thread count, with two buffers and in place.
std::vector<Options> every_configuration(const Options& base) {
  std::vector<Options> all;
  for (const Engine engine : {Engine::bytes, Engine::packed}) {
    for (const std::string& isa : available_isas()) {
      for (const unsigned threads : {1, 2, 3, 8}) {
        for (const bool in_place : {false, true}) {
          all.push_back(
              Options(base).set_engine(engine).set_isa(isa).set_threads(threads).set_in_place(
                  in_place));
        }
      }
    }
  }
  return all;
}

void expect_agreement(const Pattern& start, std::uint64_t generations,
                      const std::vector<Options>& configurations) {
  const Pattern expected = reference_future(start, generations);
  for (const Options& options : configurations) {
    ASSERT_TRUE(same_cells(expected, future(start, generations, options)))
        << describe(start, generations, options);
  }
}

void expect_agreement(std::uint64_t width, std::uint64_t height, std::uint64_t generations,
                      const std::vector<Options>& configurations, const Rule& rule = {}) {
  for (const Boundary boundary : kBoundaries) {
    expect_agreement(soup_on({boundary, width, height}, width + height, rule), generations,
                     configurations);
  }
}

TEST(Agreement, EveryBoardOfUpToSixCells) {
  // Here a cell is its own neighbour, or the same neighbour several times.
  std::vector<Options> configurations = every_configuration({});
  std::erase_if(configurations, [](const Options& options) { return options.threads() != 1; });
  for (std::size_t width = 1; width <= 6; ++width) {
    for (std::size_t height = 1; width * height <= 6; ++height) {
      for (unsigned bits = 0; bits < 1U << width * height; ++bits) {
        std::array<bool, 6> cells{};
        for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = (bits >> i & 1U) != 0;
        Pattern start(ConstCellView(cells.data(), width, height));
        for (const Boundary boundary : kBoundaries) {
          start.set_topology({boundary, width, height});
          expect_agreement(start.set_rule({}), 1, configurations);
          expect_agreement(start.set_rule(Rule("B0246/S1358")), 2, configurations);
        }
      }
    }
  }
}

TEST(Agreement, SingleRowsAndColumns) {
  const Rule lively("B136/S025");  // Life dies out at once on a line.
  const auto configurations = every_configuration(without_shortcuts().set_tile_size(512, 50));
  for (const std::uint64_t length : {7, 64, 65, 513, 4100}) {
    expect_agreement(length, 1, 9, configurations, lively);
    expect_agreement(1, length, 9, configurations, lively);
  }
}

TEST(Agreement, WidthsAroundEveryWordVectorAndStripBoundary) {
  const auto configurations = every_configuration(Options().set_tile_size(0, 5));
  for (const std::uint64_t width : {8, 16, 32, 64, 128, 256, 512, 1008, 1024, 1520, 2032, 2048,
                                    3056, 4080, 4096, 8160, 8176, 8192}) {
    for (const std::uint64_t near : {width - 1, width, width + 1}) {
      expect_agreement(near, 13, 5, configurations);
    }
  }
}

TEST(Agreement, RunsShortEnoughToGoStraightFromBitmapToBitmap) {
  std::vector<Options> configurations = every_configuration(Options().set_tile_size(0, 5));
  std::erase_if(configurations, [](const Options& options) {
    return options.in_place() || options.engine() != Engine::packed;
  });
  for (const std::uint64_t width : {513, 575, 576, 577, 1023, 1024, 1025, 4095, 4096, 4097, 4200}) {
    for (const std::uint64_t height : {4, 5, 8, 23}) {
      expect_agreement(width, height, 2, configurations);
      expect_agreement(width, height, 1, configurations, Rule("B0137/S2458"));
    }
  }
}

TEST(Agreement, RingsOfEveryFoldThatAPassGoesRoundSeveralTimes) {
  const std::vector configurations{Options().set_pass_depth(128),
                                   Options().set_pass_depth(128).set_in_place(true)};
  for (const std::uint64_t width : {600, 1024, 2048, 4096}) {
    for (const std::uint64_t height : {1, 2, 7, 8, 15, 16, 31, 32, 64, 130}) {
      expect_agreement(width, height, 37, configurations, Rule("B368/S1245"));
    }
  }
  expect_agreement(1024, 1400, 20, configurations);
}

TEST(Agreement, HeightsAroundEveryLaneFoldAndBandBoundary) {
  std::vector<Options> configurations = every_configuration(Options().set_tile_size(0, 16));
  std::ranges::copy(every_configuration({}), std::back_inserter(configurations));
  for (const std::uint64_t height : {2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 65}) {
    for (const std::uint64_t width : {70, 1024}) expect_agreement(width, height, 6, configurations);
  }
}

TEST(Agreement, BoardsTallEnoughToRewindTheScratchAndToNeedSeveralNarrowTiles) {
  std::vector<Options> configurations;
  for (const bool in_place : {false, true}) {
    for (const unsigned threads : {1, 3}) {
      configurations.push_back(Options().set_in_place(in_place).set_threads(threads));
    }
  }
  expect_agreement(4500, 1100, 7, configurations);
  expect_agreement(500, 15000, 3, configurations);
}

TEST(Agreement, TheDeepestPassesOnTheNarrowestStrips) {
  const auto deepest =
      without_shortcuts().set_pass_depth(1000).set_tile_size(512, 20).set_threads(8);
  expect_agreement(1300, 45, 256, {deepest, Options(deepest).set_in_place(true)});
}

TEST(Agreement, AsManyThreadsAsALargeMachineHas) {
  const auto many = Options().set_threads(64);
  const std::vector configurations{many, Options(many).set_in_place(true),
                                   Options(many).set_engine(Engine::bytes)};
  expect_agreement(2048, 2048, 9, configurations);
  expect_agreement(400'000, 7, 5, configurations);
  expect_agreement(40, 60'000, 5, configurations);
}

TEST(Agreement, RulesThatDoNotCountOnEveryKernel) {
  const auto configurations = every_configuration(Options().set_tile_size(0, 5));
  for (const Rule& rule : {Rule("B13/S012V"), Rule("B245/S3H"), Rule("B2ci3-q/S1e23-a4iz"),
                           random_map(2, 6), random_map(3, 22), random_map(4)}) {
    expect_agreement(70, 21, 5, configurations, rule);
    expect_agreement(1100, 11, 2, configurations, rule);
    expect_agreement(600, 12, 5, configurations, rule);
  }
}

/// Every way to twist a board of this size, and the sphere as wide.
std::vector<Topology> twisted_grids(int width, int height) {
  std::vector<Topology> grids;
  for (const char* const suffix : {"T{}+1,{}", "T{}-37,{}", "T{},{}+70", "T{},{}-1", "K{}*,{}",
                                   "K{},{}*", "K{}*+1,{}", "K{},{}*+1", "C{},{}", "S{}"}) {
    grids.emplace_back(fmt::format(fmt::runtime(suffix), width, height));
  }
  return grids;
}

TEST(Agreement, TwistedBoardsAroundEveryDepthOfTheBorder) {
  const std::vector configurations{Options().set_engine(Engine::packed),
                                   Options().set_engine(Engine::bytes)};
  const std::array sides{1, 2, 3, 5, 16, 33, 64, 65, 72, 130};
  std::uint64_t seed = 0;
  for (const int width : sides) {
    for (const int height : sides) {
      for (const Topology& grid : twisted_grids(width, height)) {
        ++seed;
        if (grid.width() * grid.height() > 2000 && seed % 3 != 0) continue;
        expect_agreement(soup_on(grid, seed, random_map(seed)), 18, configurations);
      }
    }
  }
}

TEST(Agreement, TwistedBoardsInEveryConfiguration) {
  const auto configurations = every_configuration(without_shortcuts().set_tile_size(512, 30));
  for (const char* const suffix : {"T600+99,70", "K70,600*+1", "C511,90", "S200"}) {
    expect_agreement(soup_on(Topology(suffix), 1), 17, configurations);
    expect_agreement(soup_on(Topology(suffix), 2, random_map(5)), 2, configurations);
  }
}

template <class T>
T between(T least, T most) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<T>(least, most + 1));
}

void check_random_configuration(std::uint64_t width, std::uint64_t height, unsigned most_steps) {
  const unsigned bits = between(0U, (1U << 18) - 1);
  const Rule rule = *rc::gen::element(Rule(), rule_from_bits(bits), random_map(bits));
  const Boundary boundary = *rc::gen::element(Boundary::dead, Boundary::dead, Boundary::torus,
                                              Boundary::torus, Boundary::klein, Boundary::cross);
  const Pattern start = soup_on({boundary, width, height}, between(0, 999), rule);
  const unsigned generations = between(1U, most_steps);
  const Pattern expected = reference_future(start, generations);
  for (int i = 0; i < 6; ++i) {
    Options options = between(0, 1) == 0 ? Options() : without_shortcuts();
    options.set_engine(i == 0 ? Engine::bytes : Engine::packed)
        .set_isa(*rc::gen::elementOf(available_isas()))
        .set_threads(*rc::gen::element(1U, 2U, 3U, 8U))
        .set_in_place(between(0, 1) == 1)
        .set_tile_size(*rc::gen::element(0U, 0U, 37U, 1024U, 2048U, 4096U),
                       between(0, 1) * between<std::uint64_t>(1, height))
        .set_pass_depth(between(0, 1) * between(1U, most_steps));
    RC_LOG() << describe(start, generations, options) << '\n';
    RC_ASSERT(bool{same_cells(expected, future(start, generations, options))});
  }
}

RC_GTEST_PROP(Agreement, NarrowBoardsUnderAnyRuleAndTiling, ()) {
  check_random_configuration(between(1, 520), between(1, 90), 40);
}

RC_GTEST_PROP(Agreement, WideBoardsUnderAnyRuleAndTiling, ()) {
  check_random_configuration(between(513, 9000), between(1, 50), 20);
}

}  // namespace
}  // namespace tilelife::test
