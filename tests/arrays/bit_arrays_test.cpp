#include <gtest/gtest.h>

#include <array>

#include "support/allocation_counter.hpp"
#include "support/boards.hpp"
#include "support/errors.hpp"

namespace tilelife::test {
namespace {

/// Packed by hand, with every bit that is not a cell set.
struct PackedRows {
  PackedRows(const Pattern& board, CellType order)
      : width(board.topology().width()),
        height(board.topology().height()),
        type(order),
        bytes(pitch * height, 0xFF) {
    const std::vector<std::uint8_t> cells = matrix_of(board);
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const std::size_t x = i % width;
      const int bit = 1 << (type == CellType::bit_big ? 7 - x % 8 : x % 8);
      if (cells[i] == 0) bytes[i / width * pitch + x / 8] ^= static_cast<std::uint8_t>(bit);
    }
  }

  CellView view() {
    return {bytes.data(), type, width, height, 1, static_cast<std::ptrdiff_t>(pitch)};
  }

  std::size_t width;
  std::size_t height;
  CellType type;
  std::size_t pitch = width / 8 + 2;
  std::vector<std::uint8_t> bytes;
};

constexpr std::array kOrders{CellType::bit_little, CellType::bit_big};

TEST(BitArrays, AreSteppedReadAndWrittenInBothOrdersAndKeepTheirPadding) {
  for (const char* const grid : {":T5,3", ":P64,20", ":T131,40", ":P9001,19"}) {
    const Pattern start = soup_on(Topology(grid), 1, random_map(2));
    const Boundary edges = start.topology().boundary();
    const Pattern end = reference_future(start, 5);
    for (const CellType order : kOrders) {
      SCOPED_TRACE(grid);
      const std::vector<std::uint8_t> expected = PackedRows(end, order).bytes;
      const auto result_of = [&](const auto& action) {
        PackedRows rows(start, order);
        action(rows.view());
        return rows.bytes;
      };
      EXPECT_EQ(result_of([&](CellView cells) { step_in_place(cells, 5, start.rule(), edges); }),
                expected);
      EXPECT_EQ(result_of([&](CellView cells) { end.read({}, cells); }), expected);
      for (const Engine engine : {Engine::automatic, Engine::bytes}) {
        const Options options = Options().set_engine(engine).set_threads(3).set_tile_size(512, 7);
        EXPECT_EQ(result_of([&](CellView cells) {
                    step_in_place(cells, 5, start.rule(), edges, options);
                  }),
                  expected);
        EXPECT_EQ(result_of([&](CellView cells) {
                    step(PackedRows(start, CellType::bit_big).view(), cells, 5, start.rule(), edges,
                         Options().set_engine(engine));
                  }),
                  expected);
        EXPECT_EQ(result_of([&](CellView cells) {
                    Universe life(start, Options().set_engine(engine));
                    for (int i = 0; i < 3; ++i) life.step();
                    life.write({}, cells);
                    life.step(5);
                    life.read({}, cells);
                  }),
                  expected);
      }
      EXPECT_EQ(Pattern(PackedRows(end, order).view()).digest(), end.digest());
    }
  }
}

TEST(BitArrays, ABlockWritesOnlyItsOwnBits) {
  constexpr std::size_t kWidth = 1300;
  constexpr std::size_t kHeight = 30;
  const Pattern start = soup_on({Boundary::dead, kWidth, kHeight}, 3);
  // Two generations spoil only the ghost cells of a board with dead edges.
  std::vector<std::uint8_t> cells = matrix_of(start);
  const CellView own(&cells[3 * kWidth + 3], kWidth - 6, kHeight - 6, 1, kWidth);
  reference_future(start, 2).read({3, 3}, own);
  Stepper stepper({}, Boundary::dead, Options().set_threads(3).set_tile_size(512, 0));
  for (const CellType order : kOrders) {
    const PackedRows expected(Pattern(ConstCellView(cells.data(), kWidth, kHeight)), order);
    PackedRows in(start, order);
    PackedRows out(start, order);
    for (const Region region : {Region::interior, Region::rim})
      stepper.step(in.view(), out.view(), 2, Ghosts(3), region);
    EXPECT_EQ(out.bytes, expected.bytes);
    stepper.step(in.view(), in.view(), 2, Ghosts(3));
    EXPECT_EQ(in.bytes, expected.bytes);
  }
}

TEST(BitArrays, RowsOfWordsHaveTheLeftmostCellInBitZero) {
  std::array<std::uint64_t, 6> words{0, 0, std::uint64_t{1} << 63, 0b11, 0, 0};
  step_in_place(CellView::bits(words.data(), 100, 3));
  EXPECT_EQ(words, (std::array<std::uint64_t, 6>{0, 1, 0, 1, 0, 1}));
}

TEST(BitArrays, BadStridesAndOverlapsAreRefused) {
  std::vector<std::uint8_t> bytes(5000, 0x55);
  const auto refused = [&](const char* message, CellView in, CellView out) {
    return fails_with(ErrorKind::bad_input, message, [&] { step(in, out); });
  };
  const CellView cramped(bytes.data(), CellType::bit_big, 100, 3, 1, 12);
  const CellView spread(bytes.data(), CellType::bit_little, 100, 3, 8, 200);
  EXPECT_TRUE(
      refused("takes 13 bytes, but the bit array's rows are 12 bytes apart", cramped, cramped));
  EXPECT_TRUE(refused("x stride is 8", spread, spread));
  EXPECT_TRUE(
      refused("overlap", CellView::bits(bytes.data(), 100, 3), CellView::bits(&bytes[38], 100, 3)));
  EXPECT_TRUE(fails_with(ErrorKind::unsupported, "pass Options",
                         [&] { step_in_place(CellView::bits(bytes.data(), 16385, 2)); }));
  EXPECT_EQ(bytes, std::vector<std::uint8_t>(5000, 0x55));
  step(CellView::bits(bytes.data(), 100, 3), CellView::bits(&bytes[39], 100, 3));
}

TEST(CellViews, GiveAndTakeSingleCellsOfEveryType) {
  std::array<double, 4> reals{-0.0, 2.5, 0, 0};
  const CellView view(reals.data(), 2, 2);
  EXPECT_FALSE(view(0, 0));
  view(0, 1) = view(1, 0);
  view(1, 0) = false;
  EXPECT_EQ(reals, (std::array<double, 4>{0, 0, 1, 0}));

  std::array<std::uint8_t, 2> bytes{0x80, 0x41};
  EXPECT_TRUE(ConstCellView(bytes.data(), 2, 1)(0, 0));
  CellView::bits(bytes.data(), 7, 2, CellType::bit_big)(1, 1) = false;
  CellView::bits(bytes.data(), 7, 2)(2, 0) = true;
  EXPECT_EQ(bytes, (std::array<std::uint8_t, 2>{0x84, 0x01}));
  CellView(bytes.data(), 2, 1)(0, 0) = true;
  EXPECT_EQ(bytes[0], 1);
}

TEST(NoAllocation, ArraysWiderThanAStripAgreeAtTheSeams) {
  for (const char* const grid : {":T16384,5", ":T16385,1", ":T32770,6", ":P32768,7"}) {
    const Pattern start = soup_on(Topology(grid), 4, random_map(5));
    const std::vector<std::uint8_t> bytes = matrix_of(start);
    std::vector<float> cells(bytes.begin(), bytes.end());
    for (float& cell : cells) cell *= 7;
    const Topology board = start.topology();
    const std::size_t before = allocations();
    step_in_place(CellView(cells.data(), board.width(), board.height()), 3, start.rule(),
                  board.boundary());
    EXPECT_EQ(allocations(), before);
    const std::vector<std::uint8_t> expected = matrix_of(reference_future(start, 3));
    EXPECT_EQ(cells, std::vector<float>(expected.begin(), expected.end())) << grid;
  }
}

}  // namespace
}  // namespace tilelife::test
