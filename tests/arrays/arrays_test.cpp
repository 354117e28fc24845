// Stepping the caller's own arrays.

#include <gtest/gtest.h>

#include <bitset>
#include <random>

#include "cells/view_access.hpp"
#include "cells/view_overlap.hpp"
#include "support/allocation_counter.hpp"
#include "support/boards.hpp"
#include "support/errors.hpp"

namespace tilelife::test {
namespace {

using Nested = std::vector<std::vector<int>>;

enum class Layout { rows, padded_and_unaligned, columns, reversed, every_other };

/// A board inside a larger block of bytes that are all kGuard.
class GuardedArray {
 public:
  GuardedArray(CellType type, Layout layout, Size size) {
    const std::ptrdiff_t item = detail::cell_size(type);
    const auto width = static_cast<std::ptrdiff_t>(size.width);
    const auto height = static_cast<std::ptrdiff_t>(size.height);
    bytes_.assign(2 * (width + 3) * height * item + 128, kGuard);
    const auto view = [&](std::ptrdiff_t start, std::ptrdiff_t across, std::ptrdiff_t down) {
      view_ = {bytes_.data() + 64 + start, type, size.width, size.height, across, down};
    };
    switch (layout) {
      case Layout::rows: view(0, item, width * item); break;
      case Layout::padded_and_unaligned: view(1, item, (width + 2) * item + 1); break;
      case Layout::columns: view(0, height * item, item); break;
      case Layout::reversed: view((width * height - 1) * item, -item, -width * item); break;
      case Layout::every_other: view(0, 2 * item, 2 * width * item); break;
    }
  }

  [[nodiscard]] CellView view() const { return view_; }
  [[nodiscard]] const std::vector<std::uint8_t>& bytes() const { return bytes_; }

  /// With `canonical`, live cells are 1. Otherwise they have values that a careless test misses.
  void fill(const Pattern& pattern, bool canonical) const {
    const std::vector<std::uint8_t> cells = matrix_of(pattern);
    detail::with_cell_type(view_.type(), [&]<class T>(T zero) {
      std::array<T, 2> odd{2, std::numeric_limits<T>::max() / 2 + 1};
      if constexpr (std::is_floating_point_v<T>) {
        odd = {-0.25, std::numeric_limits<T>::quiet_NaN()};
        if (!canonical) zero = -zero;
      }
      for (std::size_t i = 0; i < cells.size(); ++i) {
        const Point cell{static_cast<std::int64_t>(i % view_.width()),
                         static_cast<std::int64_t>(i / view_.width())};
        const T alive = canonical ? T{1} : odd[i % 2];
        detail::store_element(detail::address_of(view_, cell), cells[i] != 0 ? alive : zero);
      }
    });
  }

 private:
  static constexpr std::uint8_t kGuard = 0xA5;
  std::vector<std::uint8_t> bytes_;
  CellView view_;
};

/// Every way of stepping one kind of array leaves exactly the expected bytes.
void check_array(CellType type, Layout layout, const Pattern& start, const Pattern& expected) {
  const Topology board = start.topology();
  const Size size{board.width(), board.height()};
  const std::uint64_t generations = expected.generation();
  const GuardedArray wanted(type, layout, size);
  wanted.fill(expected, true);
  const GuardedArray in(type, layout, size);
  in.fill(start, false);
  const std::vector<std::uint8_t> untouched(in.bytes().begin(), in.bytes().end());

  const Options tiled = without_shortcuts().set_threads(3).set_tile_size(512, 4).set_pass_depth(2);
  for (const Options& options : {Options(), tiled, Options(tiled).set_engine(Engine::bytes),
                                 Options(tiled).set_isa("scalar")}) {
    SCOPED_TRACE(describe(start, generations, options));
    const GuardedArray out(type, layout, size);
    step(in.view(), out.view(), generations, start.rule(), board.boundary(), options);
    ASSERT_TRUE(out.bytes() == wanted.bytes()) << "into a second array";
    ASSERT_TRUE(in.bytes() == untouched);

    out.fill(start, false);
    step_in_place(out.view(), generations, start.rule(), board.boundary(), options);
    ASSERT_TRUE(out.bytes() == wanted.bytes()) << "in place, with threads";
  }
  step_in_place(in.view(), generations, start.rule(), board.boundary());
  ASSERT_TRUE(in.bytes() == wanted.bytes()) << "in place, with the spare bit";
}

TEST(Arrays, EveryTypeAndLayoutGivesTheReferencesCellsAndTouchesNothingElse) {
  const Rule lively("B136/S025");
  for (const Topology& board : {Topology(":T1,1"), Topology(":T2,2"), Topology(":P1,9"),
                                Topology(":T131,10"), Topology(":P700,9"), Topology(":T650,7")}) {
    const Pattern start = soup_on(board, 1, board.width() < 10 ? lively : Rule());
    for (const std::uint64_t generations : {1, 7}) {
      const Pattern expected = reference_future(start, generations);
      for (int type = 0; type <= static_cast<int>(CellType::float64); ++type) {
        for (int layout = 0; layout <= static_cast<int>(Layout::every_other); ++layout) {
          SCOPED_TRACE(testing::Message() << "type " << type << ", layout " << layout);
          check_array(static_cast<CellType>(type), static_cast<Layout>(layout), start, expected);
        }
      }
    }
  }
}

TEST(Arrays, TinyOnesOfEveryShapeGiveTheReferencesCellsAsTheRuleChanges) {
  const std::array rules{Rule(), Rule("B0136/S025"), Rule("B2-a/S12"), Rule("B2/S34H")};
  std::mt19937 random(1);
  for (const std::uint64_t width : {1, 2, 7, 16, 35, 48, 63, 64, 65}) {
    for (const std::uint64_t height : {1, 3, 16, 17, 36, 37, 48, 64, 65}) {
      const Boundary boundary = random() % 2 != 0 ? Boundary::torus : Boundary::dead;
      const Pattern start = soup_on({boundary, width, height}, 1, rules[random() % rules.size()]);
      const Pattern expected = reference_future(start, random() % 4);
      for (const std::string& isa : available_isas()) {
        // The input and the output need have neither type nor layout in common.
        const GuardedArray in(CellType(random() % 6), Layout(random() % 5), {width, height});
        const auto layout = Layout(random() % 5);
        const GuardedArray out(CellType(random() % 6), layout, {width, height});
        const GuardedArray wanted(out.view().type(), layout, {width, height});
        in.fill(start, false);
        wanted.fill(expected, true);
        const Options options = Options().set_isa(isa);
        step(in.view(), out.view(), expected.generation(), start.rule(), boundary, options);
        ASSERT_TRUE(out.bytes() == wanted.bytes())
            << describe(start, expected.generation(), options);
      }
    }
  }
}

TEST(Arrays, EveryInstructionSetConvertsBetweenAnyTwoTypes) {
  const Pattern start = soup_on({Boundary::dead, 200, 5}, 2);
  const Pattern expected = reference_future(start, 3);
  for (const std::string& isa : available_isas()) {
    for (int type = 0; type < 6; ++type) {
      const GuardedArray in(static_cast<CellType>(type), Layout::rows, {200, 5});
      const GuardedArray out(static_cast<CellType>(5 - type), Layout::rows, {200, 5});
      const GuardedArray wanted(out.view().type(), Layout::rows, {200, 5});
      in.fill(start, false);
      wanted.fill(expected, true);
      step(in.view(), out.view(), 3, {}, Boundary::dead, Options().set_isa(isa));
      EXPECT_TRUE(out.bytes() == wanted.bytes()) << isa << ", type " << type;
    }
  }
}

TEST(Arrays, ARuleWithoutSymmetryKeepsItsDirectionInEveryLayout) {
  const Pattern start = soup_on(Topology(":T131,10"), 1, random_map(1));
  for (const std::uint64_t generations : {1, 3}) {
    const Pattern expected = reference_future(start, generations);
    // One stepper, so that it has to turn its rule back and forth.
    Stepper stepper(start.rule(), Boundary::torus);
    const std::array layouts{Layout::rows, Layout::columns, Layout::reversed};
    for (const Layout from : layouts) {
      check_array(CellType::int8, from, start, expected);
      for (const Layout to : layouts) {
        const GuardedArray in(CellType::int8, from, {131, 10});
        const GuardedArray out(CellType::int8, to, {131, 10});
        in.fill(start, true);
        stepper.step(in.view(), out.view(), generations);
        EXPECT_EQ(matrix_of(Pattern(out.view())), matrix_of(expected));
      }
    }
  }
}

TEST(Arrays, AStepperServesArraysOfChangingSizeForAnyNumberOfGenerations) {
  Stepper stepper({}, Boundary::torus);
  for (const auto& [size, generations] : std::vector<std::pair<Size, int>>{
           {{600, 12}, 300}, {{30, 40}, 0}, {{30, 40}, 200}, {{600, 12}, 129}}) {
    const Pattern start = soup_on({Boundary::torus, size.width, size.height}, 3);
    const std::vector<std::uint8_t> in = matrix_of(start);
    std::vector<std::uint8_t> out(in.size(), 7);
    stepper.step({in.data(), size.width, size.height}, {out.data(), size.width, size.height},
                 generations);
    EXPECT_EQ(out, matrix_of(reference_future(start, generations))) << generations;
  }
}

TEST(Arrays, WindowsOfOneArrayThatShareNoElementAreStepped) {
  const Pattern start = soup_on({Boundary::dead, 70, 9}, 6);
  struct Case {
    std::ptrdiff_t x_stride, y_stride, second;
  };
  // The halves of each row, two channels, and alternate columns of a column-major array.
  for (const auto [across, down, second] : {Case{1, 140, 70}, Case{2, 140, 1}, Case{18, 1, 9}}) {
    for (const std::uint64_t generations : {1, 3}) {
      std::vector<std::uint8_t> both(std::size_t{140} * 9, 7);
      const CellView in(both.data(), 70, 9, across, down);
      const CellView out(both.data() + second, 70, 9, across, down);
      start.read({}, in);
      step(in, out, generations);
      EXPECT_TRUE(same_cells(start, Pattern(in)));
      EXPECT_TRUE(same_cells(reference_future(start, generations), Pattern(out)));
    }
  }
}

TEST(Arrays, ViewsOverlapExactlyWhenTheyShareAByte) {
  std::mt19937 random(1);
  const auto up_to = [&](std::ptrdiff_t most) {
    return static_cast<std::ptrdiff_t>(random() % (most + 1));
  };
  std::array<std::uint8_t, 1024> memory{};
  const auto draw_view = [&](std::bitset<1024>& bytes) {
    const auto type = static_cast<CellType>(up_to(2));
    const std::ptrdiff_t size = detail::cell_size(type);
    const std::ptrdiff_t width = 1 + up_to(4);
    const std::ptrdiff_t height = 1 + up_to(4);
    const std::ptrdiff_t across = size + up_to(6);
    const std::ptrdiff_t down = across * (width - 1) + size + up_to(20);
    const CellView view(&memory[490 + up_to(40)], type, width, height,
                        up_to(1) != 0 ? across : -across, up_to(1) != 0 ? down : -down);
    for (std::ptrdiff_t i = 0; i < width * height * size; ++i) {
      const Point cell{i / size % width, i / size / width};
      bytes.set(detail::address_of(view, cell) - memory.data() + i % size);
    }
    return up_to(1) != 0 ? view : detail::transposed(view);
  };
  for (int trial = 0; trial < 50'000; ++trial) {
    std::bitset<1024> first;
    std::bitset<1024> second;
    const CellView a = draw_view(first);
    const CellView b = draw_view(second);
    ASSERT_EQ(detail::views_overlap(a, b), (first & second).any()) << trial;
  }
}

TEST(NestedVectors, AGliderTakesItsFirstStep) {
  Nested board{{0, 1, 0}, {0, 0, 1}, {1, 1, 1}, {0, 0, 0}};
  step_in_place(board);
  EXPECT_EQ(board, (Nested{{0, 0, 0}, {1, 0, 1}, {0, 1, 1}, {0, 1, 0}}));
}

Nested nested_of(const Pattern& pattern) {
  Nested rows(pattern.topology().height(), std::vector<int>(pattern.topology().width()));
  for (const auto [x, y] : pattern.live_cells()) rows[y][x] = 1;
  return rows;
}

TEST(NestedVectors, EveryFormGivesTheReferencesCells) {
  const Rule rule("B36/S23");
  for (const Boundary boundary : {Boundary::dead, Boundary::torus}) {
    const Pattern start = soup_on({boundary, 700, 21}, 4, rule);
    const Nested expected = nested_of(reference_future(start, 11));
    Nested board = nested_of(start);
    for (int& cell : board[3]) cell *= -2;
    const Nested given = board;
    step_in_place(board, 11, rule, boundary);
    EXPECT_EQ(board, expected);
    for (const Engine engine : {Engine::automatic, Engine::reference, Engine::bytes}) {
      board = given;
      step_in_place(board, 11, rule, boundary,
                    without_shortcuts().set_engine(engine).set_threads(3).set_tile_size(512, 8));
      EXPECT_EQ(board, expected) << to_string(engine);
    }
  }
}

TEST(NestedVectors, AnEmptyBoardIsLeftAndARaggedOneRefusedUntouched) {
  for (const Nested& given : {Nested{}, Nested{{}, {}}}) {
    Nested board = given;
    step_in_place(board);
    step_in_place(board, 1, {}, Boundary::dead, {});
    EXPECT_EQ(board, given);
  }
  for (const Nested& given : {Nested{{5, 1}, {1, 1}, {1}}, Nested{{}, {}, {1}}}) {
    Nested board = given;
    EXPECT_TRUE(fails_with(ErrorKind::bad_input, "row 2 has 1", [&] { step_in_place(board); }));
    EXPECT_TRUE(fails_with(ErrorKind::bad_input, "row 2 has 1",
                           [&] { step_in_place(board, 1, {}, Boundary::dead, {}); }));
    EXPECT_EQ(board, given);
  }
}

TEST(Arrays, TheSingleThreadFormsAllocateNothingAndAStepperOnlyAtFirst) {
  Nested nested = nested_of(soup_on({Boundary::dead, 600, 20}, 5));
  std::vector<double> flat(std::size_t{600} * 20, 1.0);
  const CellView view(flat.data(), 600, 20);
  const std::size_t at_start = allocations();
  step_in_place(nested);
  step_in_place(view, 3, {}, Boundary::torus);
  EXPECT_EQ(allocations(), at_start);

  Stepper stepper;
  stepper.step_in_place(view, 5);
  const std::size_t after_first = allocations();
  EXPECT_GT(after_first, at_start);
  stepper.step_in_place(view, 5);
  EXPECT_EQ(allocations(), after_first);
}

TEST(Arrays, ARepeatedCallAllocatesNothingWithThreadsOrForManyGenerations) {
  std::vector<std::uint8_t> first(std::size_t{600} * 96, 1);
  std::vector<std::uint8_t> second = first;
  const CellView a(first.data(), 600, 96);
  const CellView b(second.data(), 600, 96);
  for (const std::uint64_t generations : {1, 300}) {
    Stepper stepper({}, Boundary::torus, without_shortcuts().set_threads(3).set_tile_size(512, 8));
    stepper.step(a, b, generations);
    const std::size_t after_first = allocations();
    stepper.step(b, a, generations);
    EXPECT_EQ(allocations(), after_first) << generations;
  }
}

TEST(Arrays, BadViewsAreRefusedUntouched) {
  std::vector<int> cells(16, 3);
  int* const data = cells.data();
  const auto refuses = [](CellView view, const char* cause) {
    EXPECT_TRUE(fails_with(ErrorKind::bad_input, cause, [&] { step_in_place(view); }));
    EXPECT_TRUE(fails_with(ErrorKind::bad_input, cause, [&] { Stepper().step_in_place(view); }));
  };
  refuses({static_cast<int*>(nullptr), 4, 4}, "null");
  refuses({data, 4, 4, 0, 16}, "overlap");
  refuses({data, 4, 4, 4, 0}, "overlap");
  refuses({data, 4, 4, 1, 4}, "strides are in bytes");
  refuses({data, 4, 4, 4, std::numeric_limits<std::ptrdiff_t>::max()}, "overflow");
  refuses({data, 4, 4, std::numeric_limits<std::ptrdiff_t>::min(), 16}, "overflow");
  refuses({data, ~std::size_t{0}, 1}, "overflow");
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "overlap",
                         [&] { step(CellView(data, 4, 3), CellView(data + 4, 4, 3)); }));
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "input is 4x2, but the output is 2x4",
                         [&] { step(CellView(data, 4, 2), CellView(data + 8, 2, 4)); }));
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "infinite",
                         [&] { step_in_place(CellView(data, 4, 4), 1, {}, Boundary::infinite); }));
  EXPECT_TRUE(fails_with(ErrorKind::limit, "2^62",
                         [&] { step_in_place(CellView(data, 4, 4), kMaxGeneration + 1); }));
  step_in_place(CellView());
  EXPECT_EQ(cells, std::vector<int>(16, 3));
}

}  // namespace
}  // namespace tilelife::test
