// Macrocell files, and the patterns too large to expand that only they can hold.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

#include "io/strings.hpp"
#include "support/boards.hpp"
#include "support/errors.hpp"
#include "support/process.hpp"
#include "support/temp_dir.hpp"

namespace tilelife::test {
namespace {

/// A square of side 2^level, tiled with an 8x8 leaf that has three live cells.
std::string tiled_square(int level) {
  std::string text = "[M2]\n$.**$.*$\n";
  for (int k = 4; k <= level; ++k) text += fmt::format("{0} {1} {1} {1} {1}\n", k, k - 3);
  return text;
}

TEST(Macrocell, PutsTheSouthEastQuarterAtZeroOne) {
  EXPECT_EQ(load_string("[M2]\n*$\n4 0 0 0 1\n").live_cells(), (std::vector<Point>{{0, 1}}));
  EXPECT_EQ(load_string("[M2]\n.*$\n").live_cells(), (std::vector<Point>{{-3, -3}}));
  EXPECT_EQ(load_string("[M2]\n1 0 1 0 0\n2 1 0 0 0\n").live_cells(),
            (std::vector<Point>{{-1, -1}}));
  EXPECT_EQ(load_string("[M2] (no nodes)\n#G 7\n").generation(), 7U);
}

TEST(Macrocell, KeepsEverythingAboutABoard) {
  for (const char* grid : {"", ":T201,37", ":P201,38"}) {
    const Pattern soup = Pattern::soup(201, 37, 0.4, 5)
                             .set_topology(Topology(grid))
                             .set_rule(Rule("B36/S23"))
                             .set_generation(kMaxGeneration);
    const Pattern back = load_string(save_string(soup, Format::mc));
    EXPECT_TRUE(same_cells(soup, back)) << grid;
    EXPECT_EQ(back.topology(), soup.topology());
    EXPECT_EQ(back.rule(), soup.rule());
    EXPECT_EQ(back.generation(), kMaxGeneration);
  }
}

TEST(Macrocell, MeasuresAgreeWithThoseOfTheListedCells) {
  std::mt19937_64 random(3);
  for (int round = 0; round < 60; ++round) {
    std::vector<Point> cells;
    cells.reserve(200);
    std::uniform_int_distribution<std::int64_t> coordinate(-(std::int64_t{4} << round), 200);
    for (int i = 0; i < 200; ++i) cells.push_back({coordinate(random), coordinate(random)});
    const Pattern listed(cells);
    const Pattern tree = load_string(save_string(listed, Format::mc));
    EXPECT_EQ(tree.population(), listed.population());
    EXPECT_EQ(tree.bounds(), listed.bounds());
    EXPECT_EQ(tree.digest(), listed.digest());
  }
}

TEST(Macrocell, DensitiesAreTheSharesOfLiveCells) {
  const Pattern soup = Pattern::soup(300, 200, 0.3, 1).set_topology(Topology());
  const Pattern tree = load_string(save_string(soup, Format::mc));
  constexpr Point kOrigin{-7, 5};
  constexpr std::int64_t kSide = 9;
  for (int scale = 0; scale < 9; ++scale) {
    std::vector<float> expected(kSide * kSide);
    for (const Point cell : soup.live_cells()) {
      const std::int64_t x = (cell.x - kOrigin.x) >> scale;
      const std::int64_t y = (cell.y - kOrigin.y) >> scale;
      if (x >= kSide || y < 0 || y >= kSide) continue;
      expected[static_cast<std::size_t>(y * kSide + x)] += 1 / static_cast<float>(1 << 2 * scale);
    }
    for (const Pattern& pattern : {soup, tree}) {
      std::vector<float> actual(expected.size(), -1);
      pattern.densities(kOrigin, scale, CellView(actual.data(), kSide, kSide));
      EXPECT_EQ(actual, expected) << scale;
    }
  }
}

TEST(Macrocell, AnAstronomicalPatternIsNeverExpanded) {
  const Pattern huge = load_string(tiled_square(60));
  EXPECT_EQ(huge.population(), Count(0, std::uint64_t{3} << (2 * 57 - 64)));
  const std::int64_t half = std::int64_t{1} << 59;
  const std::uint64_t side = (std::uint64_t{1} << 60) - 6;
  EXPECT_EQ(huge.bounds(), (Box{1 - half, 2 - half, side, side}));

  std::array<std::uint8_t, 4> corner{};
  huge.read({half - 7, half - 6}, CellView(corner.data(), 2, 2));
  EXPECT_EQ(corner, (std::array<std::uint8_t, 4>{1, 1, 1, 0}));

  float share = 0;
  huge.densities({-half, 1 - half}, 60, CellView(&share, 1, 1));
  EXPECT_EQ(share, 3.0F / 64);

  EXPECT_EQ(load_string(save_string(huge, Format::mc)).digest(), huge.digest());
  for (const Format format : {Format::rle, Format::pbm, Format::life106}) {
    EXPECT_TRUE(fails_with(ErrorKind::limit, "macrocell", [&] { save_string(huge, format); }));
  }
}

TEST(Macrocell, RefusesBrokenTrees) {
  const auto refused = [](ErrorKind kind, std::string_view cause, const std::string& text) {
    return fails_with(kind, cause, [&] { load_string(text); });
  };
  EXPECT_TRUE(refused(ErrorKind::bad_input, "not defined before", "[M2]\n*$\n4 0 0 0 2\n"));
  EXPECT_TRUE(refused(ErrorKind::bad_input, "has level 3", "[M2]\n*$\n5 0 0 0 1\n"));
  EXPECT_TRUE(refused(ErrorKind::bad_input, "larger than 8x8", "[M2]\n........*$\n"));
  EXPECT_TRUE(refused(ErrorKind::bad_input, "four node numbers", "[M2]\n*$\n4 0 0 1\n"));
  EXPECT_TRUE(refused(ErrorKind::unsupported, "state 2", "[M2]\n1 0 2 0 0\n"));
  EXPECT_TRUE(refused(ErrorKind::limit, "coordinate limit", tiled_square(64)));
  EXPECT_TRUE(refused(ErrorKind::limit, "coordinate limit", tiled_square(100'000)));
}

TEST(Macrocell, BgollyReadsWhatWeWrite) {
  TILELIFE_NEED_PROGRAM("bgolly");
  const TempDir dir;
  const Pattern soup = Pattern::soup(201, 37, 0.4, 5).set_topology(Topology());
  for (const Pattern& pattern : {soup, Pattern(kGlider), Pattern()}) {
    save(pattern, dir / "in.mc");
    const ProcessResult result = run_process(
        {"bgolly", "-a", "HashLife", "-m", "64", "-i", "64", "-o", dir / "out.mc", dir / "in.mc"});
    ASSERT_EQ(result.status, 0) << result.err;
    EXPECT_TRUE(same_cells(reference_future(pattern, 64), load(dir / "out.mc")));
  }
}

}  // namespace
}  // namespace tilelife::test
