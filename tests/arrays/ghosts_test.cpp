// TileGrid with ghost cells.

#include <gtest/gtest.h>

#include "base/rect.hpp"
#include "support/allocation_counter.hpp"
#include "support/boards.hpp"
#include "support/errors.hpp"

namespace tilelife::test {
namespace {

using detail::Rect;

/// One block of a board, with its frame, in an array of its own.
class FramedBlock {
 public:
  static constexpr std::uint8_t kJunk = 0xA5;

  FramedBlock(const Rect& own, std::int64_t depth, bool column_major)
      : frame_(own.grown(depth, depth)),
        across_(column_major ? frame_.height() : 1),
        down_(column_major ? 1 : frame_.width()),
        cells_(frame_.width() * frame_.height(), kJunk) {}

  [[nodiscard]] CellView view() { return window(frame_); }

  /// Copies what the frame has of `area`, and leaves the rest as it is.
  FramedBlock& copy(const Pattern& board, const Rect& area) {
    const Rect part = area.intersection(frame_);
    if (!part.empty()) board.read({part.left, part.top}, window(part));
    return *this;
  }

  friend bool operator==(const FramedBlock&, const FramedBlock&) = default;

 private:
  [[nodiscard]] CellView window(const Rect& area) {
    return {&cells_[(area.left - frame_.left) * across_ + (area.top - frame_.top) * down_],
            area.box().width, area.box().height, across_, down_};
  }

  Rect frame_;
  std::ptrdiff_t across_;
  std::ptrdiff_t down_;
  std::vector<std::uint8_t> cells_;
};

/// The block steps to its share of the whole board's future, and nothing else is written.
void check_block(Stepper& stepper, const Pattern& start, const Pattern& expected, const Rect& own,
                 std::int64_t depth, bool column_major) {
  const Rect board = detail::cells_of(start.topology());
  const std::uint64_t generations = expected.generation();
  const Ghosts ghosts = Ghosts(depth)
                            .set_wall(Side::left, own.left == 0)
                            .set_wall(Side::right, own.right == board.right)
                            .set_wall(Side::top, own.top == 0)
                            .set_wall(Side::bottom, own.bottom == board.bottom);
  const FramedBlock junk(own, depth, column_major);
  const FramedBlock wanted = FramedBlock(junk).copy(expected, own);

  // The ghost cells have not arrived yet, and those of a wall never do.
  FramedBlock in = FramedBlock(junk).copy(start, own);
  FramedBlock out = junk;
  stepper.step(in.view(), out.view(), generations, ghosts, Region::interior);
  const auto inset = [&](Side side) {
    return ghosts.is_wall(side) ? 0 : static_cast<std::int64_t>(generations);
  };
  const Rect interior{own.left + inset(Side::left), own.top + inset(Side::top),
                      own.right - inset(Side::right), own.bottom - inset(Side::bottom)};
  ASSERT_TRUE(out == FramedBlock(junk).copy(expected, interior)) << "the interior";
  in.copy(start, board);
  stepper.step(in.view(), out.view(), generations, ghosts, Region::rim);
  ASSERT_TRUE(out == wanted) << "the rim";

  out = junk;
  stepper.step(in.view(), out.view(), generations, ghosts);
  ASSERT_TRUE(out == wanted) << "at once";

  out = FramedBlock(in).copy(expected, own);
  stepper.step(in.view(), in.view(), generations, ghosts);
  ASSERT_TRUE(in == out) << "in place";
}

/// Cuts the board into 3 x 3 blocks, of which the outer ones are `depth` and 2 `depth` + 3 across.
void check_blocks(const Pattern& start, std::int64_t depth, std::uint64_t generations,
                  const std::vector<Options>& configurations) {
  const Pattern expected = reference_future(start, generations);
  const Rect board = detail::cells_of(start.topology());
  const std::array<std::int64_t, 4> xs{0, depth, board.right - 2 * depth - 3, board.right};
  const std::array<std::int64_t, 4> ys{0, depth, board.bottom - 2 * depth - 3, board.bottom};
  for (const Options& options : configurations) {
    Stepper stepper(start.rule(), Boundary::dead, options);
    for (std::size_t i = 0; i < 9; ++i) {
      SCOPED_TRACE(describe(start, generations, options) + ", block " + std::to_string(i));
      const Rect own{xs[i % 3], ys[i / 3], xs[i % 3 + 1], ys[i / 3 + 1]};
      check_block(stepper, start, expected, own, depth, /*column_major=*/false);
      check_block(stepper, start, expected, own, depth, /*column_major=*/true);
    }
    check_block(stepper, start, expected, board, depth, /*column_major=*/false);
  }
}

TEST(Ghosts, BlocksAddUpToTheWholeBoard) {
  const Options tiled = without_shortcuts().set_threads(3).set_tile_size(512, 8).set_pass_depth(2);
  // Under B0, a wall whose far side came to life would show at once.
  for (const Rule& rule : {Rule(), Rule("B013/S25"), random_map(1)}) {
    const Pattern start = soup_on({Boundary::dead, 660, 45}, 1, rule);
    for (const auto& [depth, generations] : {std::pair{1, 1}, {5, 0}, {5, 3}, {5, 5}, {9, 8}}) {
      check_blocks(start, depth, generations,
                   {Options(), tiled, Options().set_engine(Engine::bytes)});
    }
  }
}

TEST(Ghosts, AFrameMayBeDeeperThanAPass) {
  check_blocks(soup_on({Boundary::dead, 400, 396}, 2), 130, 130, {Options()});
}

TEST(Ghosts, ARepeatedStepAllocatesNothing) {
  FramedBlock in({0, 0, 700, 40}, 4, false);
  FramedBlock out = in;
  Stepper stepper;
  const auto step_in_two = [&] {
    for (const Region region : {Region::interior, Region::rim}) {
      stepper.step(in.view(), out.view(), 4, Ghosts(4), region);
    }
  };
  step_in_two();
  const std::size_t after_first = allocations();
  step_in_two();
  EXPECT_EQ(allocations(), after_first);
}

TEST(Ghosts, BadRequestsAreRefusedUntouched) {
  const FramedBlock junk({0, 0, 6, 3}, 2, false);
  FramedBlock in = junk;
  FramedBlock out = junk;
  const auto refuses = [&](const char* cause, Stepper stepper, CellView to,
                           std::uint64_t generations, std::size_t depth, Region region) {
    EXPECT_TRUE(fails_with(ErrorKind::bad_input, cause, [&] {
      stepper.step(in.view(), to, generations, Ghosts(depth), region);
    }));
  };
  refuses("a step of 3 needs as many", Stepper(), out.view(), 3, 2, Region::all);
  refuses("10x7 block cannot have 4", Stepper(), out.view(), 1, 4, Region::all);
  refuses("cannot have", Stepper(), out.view(), 1, ~std::size_t{0}, Region::all);
  refuses("in place", Stepper(), in.view(), 1, 2, Region::interior);
  refuses("in place", Stepper(), in.view(), 1, 2, Region::rim);
  refuses("torus", Stepper({}, Boundary::torus), out.view(), 1, 2, Region::all);
  EXPECT_TRUE(in == junk && out == junk);
}

}  // namespace
}  // namespace tilelife::test
