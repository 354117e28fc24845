// Boards on which a count of cells, or a coordinate, does not fit in 32 bits.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstdlib>

#include "support/boards.hpp"

namespace tilelife::test {
namespace {

constexpr std::int64_t kLongSide = (std::int64_t{1} << 31) + 1;
constexpr std::int64_t kSquareSide = 66'001;  // Its last 900 rows lie past cell 2^32.

/// Soup in the corners of a board. Until the patches meet, the distance between them changes
/// nothing, so the reference can step them on a small board with the same edges.
class Corners {
 public:
  /// `grid` is a topology with {} for the width and the height.
  Corners(const char* grid, std::int64_t width, std::int64_t height)
      : huge_(fmt::format(fmt::runtime(grid), width, height)),
        small_(fmt::format(fmt::runtime(grid), std::min(width, kSmall), std::min(height, kSmall))) {
    for (const Point cell : soup_on(small_, 1).live_cells()) {
      if (is_near_end(cell.x) && is_near_end(cell.y)) cells_.push_back(cell);
    }
  }

  void check(const Options& options) const {
    Universe reference(Pattern(cells_).set_topology(small_),
                       Options().set_engine(Engine::reference));
    const Pattern start = spread(cells_);
    SCOPED_TRACE(describe(start, 0, options));
    Universe life(start, options);
    for (const std::uint64_t generations : {1, 6}) {
      const Point corner{last_of(small_.width()), last_of(small_.height())};
      reference.set(corner, !reference.get(corner));
      life.set(spread(corner), !life.get(spread(corner)));
      reference.step(generations);
      life.step(generations);
    }
    const Pattern expected = spread(reference.live_cells());
    ASSERT_GT(expected.bounds().value_or(Box{}).width, huge_.width() / 2);
    ASSERT_GT(expected.bounds().value_or(Box{}).height, huge_.height() / 2);
    EXPECT_EQ(life.live_cells(), expected.live_cells());
    EXPECT_EQ(life.population(), expected.population());
    EXPECT_EQ(life.bounds(), expected.bounds());
    EXPECT_EQ(life.digest(), expected.digest());
  }

 private:
  static constexpr std::int64_t kSmall = 100;
  static constexpr std::int64_t kPatch = 40;

  static bool is_near_end(std::int64_t at) { return at < kPatch || at >= kSmall - kPatch; }
  static std::int64_t last_of(std::uint64_t side) { return static_cast<std::int64_t>(side) - 1; }

  [[nodiscard]] Point spread(Point cell) const {
    if (cell.x >= kSmall / 2) cell.x += last_of(huge_.width()) - last_of(small_.width());
    if (cell.y >= kSmall / 2) cell.y += last_of(huge_.height()) - last_of(small_.height());
    return cell;
  }

  [[nodiscard]] Pattern spread(std::vector<Point> cells) const {
    for (Point& cell : cells) cell = spread(cell);
    return Pattern(cells).set_topology(huge_);
  }

  Topology huge_;
  Topology small_;
  std::vector<Point> cells_;
};

TEST(HugeBoard, OnSparse) {
  for (const char* grid : {":P{},{}", ":T{},{}", ":K{},{}*", ":C{},{}"}) {
    for (const auto [width, height] :
         {Point{3, kLongSide}, Point{kLongSide, 3}, Point{kSquareSide, kSquareSide}}) {
      Corners(grid, width, height).check(Options().set_engine(Engine::sparse));
    }
  }
}

TEST(LongBoard, SteppingInPlaceNeedsLessMemoryThanTwoCopies) {
  constexpr std::int64_t kWidth = 250'001;
  constexpr std::int64_t kHeight = 200;
  for (const char* grid : {":P{},{}", ":T{},{}"}) {
    for (const unsigned threads : {1, 3}) {
      Options options = Options().set_engine(Engine::packed).set_in_place(true);
      Corners(grid, kWidth, kHeight)
          .check(options.set_threads(threads).set_max_memory(kWidth * kHeight / 8 * 2));
    }
  }
}

TEST(LongBoard, TwistedEdgesNeedNoMoreMemoryThanStraightOnes) {
  constexpr std::int64_t kWidth = 1'000'001;
  constexpr std::int64_t kStoredRows = 3 + 2;
  const Options options =
      Options().set_engine(Engine::packed).set_max_memory(kWidth * kStoredRows / 8 * 3);
  for (const char* grid : {":T{},{}", ":K{}*,{}", ":C{},{}"}) {
    Corners(grid, kWidth, 3).check(options);
  }
}

class HugeDenseBoard : public testing::Test {
 protected:
  void SetUp() override {
    if (std::getenv("TILELIFE_SLOW_TESTS") == nullptr) {  // NOLINT(concurrency-mt-unsafe)
      GTEST_SKIP() << "needs TILELIFE_SLOW_TESTS=1";
    }
    if (default_max_memory() < std::uint64_t{5} << 30) GTEST_SKIP() << "needs 5 GiB of memory";
  }

  static Options packed() { return Options().set_engine(Engine::packed); }
};

TEST_F(HugeDenseBoard, ASquareOnPacked) {
  Corners(":P{},{}", kSquareSide, kSquareSide).check(packed());
  Corners(":T{},{}", kSquareSide, kSquareSide).check(packed().set_in_place(true));
  Corners(":S{}", kSquareSide, kSquareSide).check(packed());
}

TEST_F(HugeDenseBoard, ASquareOnBytes) {
  Corners(":T{},{}", kSquareSide, kSquareSide)
      .check(Options().set_engine(Engine::bytes).set_in_place(true));
}

TEST_F(HugeDenseBoard, ThreeLongRowsOnPacked) {
  Corners(":P{},{}", kLongSide, 3).check(packed().set_in_place(true));
  Corners(":T{},{}", kLongSide, 3).check(packed().set_in_place(true));
  Corners(":T{},{}", kLongSide, 3).check(packed());
  Corners(":K{}*,{}", kLongSide, 3).check(packed());
}

TEST_F(HugeDenseBoard, MoreThan32BitsOfLiveCells) {
  const Pattern full = Pattern::soup(kSquareSide, kSquareSide, 1);
  Universe life(full, packed());
  EXPECT_EQ(life.population(), static_cast<std::uint64_t>(kSquareSide * kSquareSide));
  life.step();  // Only a corner has as few as three neighbours.
  constexpr std::int64_t kLast = kSquareSide - 1;
  EXPECT_EQ(life.live_cells(),
            (std::vector<Point>{{0, 0}, {kLast, 0}, {0, kLast}, {kLast, kLast}}));
}

}  // namespace
}  // namespace tilelife::test
