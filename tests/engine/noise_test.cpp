// The random numbers, and what the probabilities mean. The soak compares engines under noise.

#include "engine/reference/noise.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <random>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "support/boards.hpp"
#include "support/errors.hpp"
#include "support/perturbations.hpp"

namespace tilelife::test {
namespace {

using detail::reference::random_number;

// From the definition in the manual, by a separate program.
TEST(Noise, TheNumbersNeverChange) {
  EXPECT_EQ(random_number(0, 0, 0, 0), 0x037AA004044F417U);
  EXPECT_EQ(random_number(0, 0, 33, 0), 0xA57894D124520F0U);
  EXPECT_EQ(random_number(7, 1000, 100, 200), 0xF65BA71C83959DDU);
  EXPECT_EQ(random_number(~std::uint64_t{0}, kMaxGeneration - 1, 1U << 31, 1U << 31),
            0x0CA50A53E9E2D32U);
}

/// The cells whose number is below `probability`.
Pattern flipped_cells(Size size, double probability, std::uint64_t seed, std::uint64_t generation,
                      const Options& options = {}) {
  const Pattern empty = Pattern().set_topology({Boundary::dead, size.width, size.height});
  return perturbed_future(Pattern(empty).set_generation(generation),
                          Perturbation().set_flip_probability(probability).set_noise_seed(seed), 1,
                          options);
}

TEST(Noise, EveryInstructionSetComparesAllTheDigitsThatADoubleHas) {
  for (std::uint64_t x = 0; x < 70; x += 3) {
    const std::uint64_t top_digits = random_number(5, 9, x, 1) >> 7;
    for (const std::string& isa : available_isas()) {
      for (const std::uint64_t above : {0, 1}) {
        const double probability = std::ldexp(static_cast<double>(top_digits + above), -53);
        const Universe flipped(flipped_cells({70, 2}, probability, 5, 9, Options().set_isa(isa)));
        EXPECT_EQ(flipped.get({static_cast<std::int64_t>(x), 1}), above == 1) << isa << ' ' << x;
      }
    }
  }
}

testing::AssertionResult is_binomial(std::uint64_t hits, double trials, double probability) {
  const double sigmas = (static_cast<double>(hits) - trials * probability) /
                        std::sqrt(trials * probability * (1 - probability));
  if (std::abs(sigmas) < 4.5) return testing::AssertionSuccess();
  return testing::AssertionFailure() << hits << " is " << sigmas << " standard deviations off";
}

TEST(Noise, NeighboursGenerationsSeedsAndSoupsAreUncorrelated) {
  constexpr Size kBoard{1024, 1024};
  constexpr double kCells = 1 << 20;
  for (const double p : {0.5, 0.3, 0.01}) {
    const Pattern cells = flipped_cells(kBoard, p, 0, 0);
    EXPECT_TRUE(is_binomial(cells.population().low(), kCells, p));
    const auto in_both = [&](const Pattern& other, Point shift = {}) {
      Universe both(cells);
      both.combine(Operation::bit_and, other, shift);
      return both.population().low();
    };
    for (const std::uint64_t nearby : {1, 2, 3, 1 << 16}) {
      EXPECT_TRUE(is_binomial(in_both(flipped_cells(kBoard, p, nearby, 0)), kCells, p * p));
      EXPECT_TRUE(is_binomial(in_both(flipped_cells(kBoard, p, 0, nearby)), kCells, p * p));
    }
    EXPECT_TRUE(is_binomial(in_both(Pattern::soup(1024, 1024, p, 0)), kCells, p * p));
    for (const Point by : std::vector<Point>{
             {1, 0}, {0, 1}, {1, 1}, {2, 0}, {0, 2}, {8, 0}, {13, 0}, {16, 0}, {32, 0}, {32, 1}}) {
      const auto pairs = static_cast<double>((1024 - by.x) * (1024 - by.y));
      EXPECT_TRUE(is_binomial(in_both(cells, by), pairs, p * p)) << p << ' ' << by;
    }
  }
}

TEST(Noise, TheProbabilitiesCombineInOrder) {
  constexpr double kBirth = 0.6;
  constexpr double kSurvival = 0.8;
  constexpr double kUpdate = 0.7;
  constexpr double kFlip = 0.1;
  const Pattern start = soup_on({Boundary::torus, 600, 600}, 3);
  const Perturbation noise = Perturbation()
                                 .set_birth_probability(kBirth)
                                 .set_survival_probability(kSurvival)
                                 .set_update_probability(kUpdate)
                                 .set_flip_probability(kFlip);
  const std::vector<std::uint8_t> old = matrix_of(start);
  const std::vector<std::uint8_t> by_rule = matrix_of(reference_future(start, 1));
  const std::vector<std::uint8_t> found = matrix_of(perturbed_future(start, noise, 1, {}));
  std::array<double, 4> cells{};
  std::array<std::uint64_t, 4> alive{};
  for (std::size_t i = 0; i < old.size(); ++i) {
    ++cells[old[i] + 2 * by_rule[i]];
    alive[old[i] + 2 * by_rule[i]] += found[i];
  }
  const std::array before_flip{0.0, 1 - kUpdate, kUpdate * kBirth,
                               kUpdate * kSurvival + 1 - kUpdate};
  for (std::size_t kind = 0; kind < 4; ++kind) {
    const double p = before_flip[kind] * (1 - kFlip) + (1 - before_flip[kind]) * kFlip;
    EXPECT_TRUE(is_binomial(alive[kind], cells[kind], p)) << kind;
  }
}

TEST(Noise, WideBoardsAgreeWithTheReferenceHoweverTheRunIsCut) {
  std::mt19937_64 random(1);
  for (const std::string& isa : available_isas()) {
    const Pattern start = soup_on({Boundary::torus, 4200 + random() % 64, 37}, 1);
    const Perturbation noise = any_noise(random);
    const Options options = Options().set_isa(isa);
    EXPECT_TRUE(
        same_cells(perturbed_future(start, noise, 2),
                   perturbed_future(perturbed_future(start, noise, 1, options), noise, 1, options)))
        << isa;
  }
}

TEST(Noise, AutoNeverSkipsACell) {
  Universe life(Pattern(glider({9, 9})).set_topology({Boundary::torus, 2048, 2048}));
  life.step(40);
  life.set_perturbation(Perturbation().set_flip_probability(1e-4));
  life.step();
  EXPECT_TRUE(is_binomial(life.population().low() - 5, 2048.0 * 2048, 1e-4));
  EXPECT_EQ(life.engine(), Engine::packed);
}

TEST(FixedCells, HoldFromTheFirstGenerationAndMayChange) {
  Universe life(Pattern(draw({"OOO"}, {1, 2})).set_topology({Boundary::dead, 5, 5}));
  life.set_perturbation(Perturbation()
                            .set_keep_dead(Pattern(draw({"O"}, {2, 2})))
                            .set_keep_alive(Pattern(draw({"O"}))));
  EXPECT_EQ(life.live_cells(), draw({"O", "", ".O.O"}));
  life.set({2, 2}, true);
  life.set({0, 0}, false);
  EXPECT_EQ(life.live_cells(), draw({"O", "", ".O.O"}));
  life.step();
  EXPECT_EQ(life.live_cells(), draw({"O"}));
  life.set_perturbation({});
  life.step();
  EXPECT_EQ(life.population(), 0);
}

// Such boards advance several generations a pass. The reference would take too long on them.
TEST(FixedCells, HoldAgainstASmallEdit) {
  Pattern start = Pattern().set_topology({Boundary::torus, 200, 100});
  start.set_perturbation(Perturbation()
                             .set_keep_dead(Pattern(draw({"O"}, {71, 50})))
                             .set_keep_alive(Pattern(draw({"O"}, {73, 50}))));
  const Pattern line(draw({"OOOO"}));
  for (const Engine engine : {Engine::automatic, Engine::reference, Engine::bytes}) {
    Universe life(start, Options().set_engine(engine));
    life.place({70, 50}, line);
    EXPECT_EQ(life.live_cells(), draw({"O.OO"}, {70, 50}));
    life.combine(Operation::bit_xor, line, Point{70, 50});
    EXPECT_EQ(life.live_cells(), draw({"...O"}, {70, 50}));
  }
}

TEST(FixedCells, ALargeBoardAgreesWithTheBytesEngine) {
  std::mt19937_64 random(3);
  for (const auto& [size, threads] : std::vector<std::pair<Size, unsigned>>{
           {{1030, 1025}, 1}, {{4100, 4101}, 1}, {{20'001, 905}, 3}, {{150'000, 128}, 2}}) {
    const Boundary boundary = threads == 2 ? Boundary::dead : Boundary::torus;
    const Pattern start =
        soup_on({boundary, size.width, size.height}, 1, threads == 3 ? Rule("B36/S23") : Rule());
    const Perturbation fixed =
        Perturbation().set_keep_alive(Pattern::soup(size.width, size.height, 0.125, random()));
    const Options options = Options().set_threads(threads);
    EXPECT_EQ(perturbed_future(start, fixed, 11, options).digest(),
              perturbed_future(start, fixed, 11, Options().set_engine(Engine::bytes)).digest())
        << size.width;
  }
}

TEST(Perturbation, WhatCannotBeHonouredIsRefused) {
  for (const double bad : {-0.1, 1.0001, std::numeric_limits<double>::quiet_NaN()}) {
    EXPECT_TRUE(fails_with(ErrorKind::bad_input, "flip probability must be from 0 to 1",
                           [&] { Perturbation().set_flip_probability(bad); }));
  }
  const Pattern board = soup_on({Boundary::torus, 8, 6}, 1);
  const auto refuses = [&](ErrorKind kind, std::string_view cause, const Perturbation& perturbation,
                           const Options& options = {}) {
    Universe life(board, options);
    EXPECT_TRUE(fails_with(kind, cause, [&] { life.set_perturbation(perturbation); }));
    life.step();
    EXPECT_TRUE(same_cells(reference_future(board, 1), life.snapshot()));
  };
  const Perturbation noise = Perturbation().set_update_probability(0.5);
  refuses(ErrorKind::unsupported, "skips cells", noise, Options().set_engine(Engine::sparse));
  refuses(ErrorKind::bad_input, "mask is 6x8, but the board is 8x6",
          Perturbation().set_keep_dead(Pattern::soup(6, 8, 0)));
  refuses(ErrorKind::bad_input, "not within the 8x6 board",
          Perturbation().set_keep_alive(Pattern(glider({6, 0}))));
  refuses(ErrorKind::bad_input, "the cell (2, 1) is in both",
          Perturbation().set_keep_dead(Pattern(glider())).set_keep_alive(Pattern(glider({1, 1}))));
  EXPECT_TRUE(fails_with(ErrorKind::unsupported, "needs a bounded board",
                         [&] { Universe(Pattern()).set_perturbation(noise); }));
  Universe life(board);
  life.set_perturbation(noise);
  EXPECT_TRUE(fails_with(ErrorKind::unsupported, "under noise",
                         [&] { (void)step_until_periodic(life, 10); }));
}

}  // namespace
}  // namespace tilelife::test
