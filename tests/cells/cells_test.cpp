// Patterns, soups and the digest.

#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <set>

#include "base/integers.hpp"
#include "support/boards.hpp"
#include "support/errors.hpp"

namespace tilelife::test {
namespace {

using detail::Uint128;

// The soup and the digest as docs/architecture.md defines them, one cell at a time.

std::uint64_t draw(std::uint64_t key, std::uint64_t index) {
  std::uint64_t z = key + (index + 1) * 0x9E3779B97F4A7C15;
  z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
  z = (z ^ z >> 27) * 0x94D049BB133111EB;
  return z ^ z >> 31;
}

bool defined_soup_cell(std::uint64_t seed, double density, std::int64_t x, std::int64_t y) {
  const std::uint64_t key = draw(draw(draw(seed, 0), y), x / 64);
  std::uint64_t number = 0;
  for (int i = 0; i < 64; ++i) number = number << 1 | (draw(key, i) >> x % 64 & 1);
  return number < static_cast<Uint128>(std::ldexp(density, 64));
}

std::uint64_t defined_digest(const std::vector<Point>& cells) {
  constexpr Uint128 kPrime = (Uint128{1} << 64) - 59;
  const auto power = [](Uint128 base, std::int64_t exponent) {
    Uint128 result = 1;
    for (Uint128 rest = kPrime - 1 + exponent; rest != 0; rest >>= 1, base = base * base % kPrime) {
      if ((rest & 1) != 0) result = result * base % kPrime;
    }
    return result;
  };
  Uint128 sum = 0;
  for (const auto [x, y] : cells) {
    sum = (sum + power(0x243F6A8885A308D4, x) * power(0xB7E151628AED2A6A, y)) % kPrime;
  }
  return static_cast<std::uint64_t>(sum);
}

TEST(Soup, FollowsItsDefinition) {
  for (const double density : {0.0, 1e-3, 0.25, 0.37, 0.999, 1.0}) {
    for (const auto [width, height] : {Point{130, 9}, Point{16500, 1}}) {
      std::vector<Point> expected;
      for (std::int64_t y = 0; y < height; ++y) {
        for (std::int64_t x = 0; x < width; ++x) {
          if (defined_soup_cell(42, density, x, y)) expected.push_back({x, y});
        }
      }
      EXPECT_EQ(Pattern::soup(width, height, density, 42).live_cells(), expected) << density;
    }
  }
}

TEST(Soup, HasItsDensity) {
  // A million cells have a standard deviation of under 500.
  EXPECT_NEAR(static_cast<double>(Pattern::soup(1000, 1000, 0.37, 7).population().low()), 370e3,
              2e3);
  for (const double density : {-0.1, 1.1, std::nan("")}) {
    EXPECT_TRUE(
        fails_with(ErrorKind::bad_input, "density", [&] { (void)Pattern::soup(1, 1, density); }));
  }
}

// Users publish these. The values come from the definitions, worked in Python's integers.
TEST(SoupAndDigest, NeverChange) {
  EXPECT_EQ(Pattern().digest(), 0U);
  EXPECT_EQ(Pattern(glider()).digest(), 0x2131bb3951cba264U);
  EXPECT_EQ(Pattern(glider({-kMaxCoordinate, kMaxCoordinate - 2})).digest(), 0x8a5e419dc6e668d8U);
  EXPECT_EQ(Pattern::soup(64, 64, 0.5, 0).digest(), 0x3fd61a309fa1c194U);
  EXPECT_EQ(Pattern::soup(100, 37, 0.37, 1).digest(), 0x553834d671648246U);
  EXPECT_EQ(Pattern::soup(100, 37, 0.37, 1).population(), 1390U);
  EXPECT_EQ(Pattern::soup(200, 10, 0.01, ~std::uint64_t{0}).digest(), 0x47e936184be156fbU);
}

TEST(Pattern, MeasuresScatteredCellsAnywhereOnThePlane) {
  std::mt19937_64 random(1);
  for (const std::int64_t reach : {std::int64_t{3}, std::int64_t{400}, kMaxCoordinate}) {
    std::uniform_int_distribution<std::int64_t> anywhere(-reach, reach);
    std::vector<Point> given{{-reach, -reach}, {reach, reach}, {-reach, reach}};
    for (int i = 0; i < 40; ++i) given.push_back({anywhere(random), anywhere(random) % 3});
    std::set<std::pair<std::int64_t, std::int64_t>> unique;
    for (const auto [x, y] : given) unique.insert({y, x});
    std::vector<Point> expected;
    expected.reserve(unique.size());
    for (const auto& [y, x] : unique) expected.push_back({x, y});

    const Pattern pattern(given);
    const std::uint64_t side = 2 * static_cast<std::uint64_t>(reach) + 1;
    EXPECT_EQ(pattern.live_cells(), expected);
    EXPECT_EQ(pattern.population(), expected.size());
    EXPECT_EQ(pattern.bounds(), (Box{-reach, -reach, side, side}));
    EXPECT_EQ(pattern.digest(), defined_digest(expected));
  }
  EXPECT_EQ(Pattern().bounds(), std::nullopt);
  EXPECT_TRUE(fails_with(ErrorKind::limit, "2^62", [] { Pattern(glider({kMaxCoordinate, 0})); }));
}

TEST(Pattern, ReadsARectangleThatHangsOverTheCells) {
  std::array<float, 8> window{};
  window.fill(9);
  Pattern(glider({-65, -1})).read({-64, 0}, CellView(window.data(), 4, 2));
  EXPECT_EQ(window, (std::array<float, 8>{0, 1, 0, 0, 1, 1, 0, 0}));
}

TEST(Pattern, IsCentredAsInGolly) {
  // (8/2 - 3/2, 7/2 - 3/2), which is not ((8 - 3)/2, (7 - 3)/2).
  const Pattern centred = Pattern(glider({-900, 50})).centre_on({Boundary::torus, 8, 7});
  EXPECT_EQ(centred.live_cells(), glider({3, 2}));
  EXPECT_EQ(centred.digest(), defined_digest(glider({3, 2})));

  // A matrix keeps its dead margins.
  const std::array cells{1, 0, 0, 0};
  Pattern matrix(ConstCellView(cells.data(), 4, 1));
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "4x1 pattern does not fit", [&] {
    matrix.centre_on({Boundary::dead, 3, 3});
  }));
  EXPECT_EQ(matrix.centre_on({Boundary::dead, 10, 1}).live_cells(), (std::vector<Point>{{3, 0}}));
}

TEST(Pattern, NoCellIsLostToASmallerBoard) {
  Pattern pattern(glider({1, 0}));
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "not within the 3x3 board", [&] {
    pattern.set_topology({Boundary::dead, 3, 3});
  }));
  EXPECT_EQ(pattern.topology(), Topology());
  EXPECT_EQ(pattern.set_topology({Boundary::dead, 4, 3}).live_cells(), glider({1, 0}));
}

}  // namespace
}  // namespace tilelife::test
