// Thread counts, large boards, reads outside the board, and kernels that take pointers.
// tests/cli has kernels that use OpenMP.

#include <gtest/gtest.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <set>
#include <thread>
#include <vector>

#include "support/boards.hpp"
#include "support/errors.hpp"

namespace tilelife::test {
namespace {

void life_on_bytes(const std::uint8_t* in, std::uint8_t* out, std::size_t width, std::size_t height,
                   std::uint64_t generations) {
  step({in, width, height}, {out, width, height}, generations, {}, Boundary::dead,
       Options().set_threads(1));
}

void life_on_bits(const std::uint64_t* in, std::uint64_t* out, std::size_t width,
                  std::size_t height, std::uint64_t generations) {
  const std::size_t words = (width + 63) / 64;
  const auto word_of = [&](std::size_t i) { return i / width * words + i % width / 64; };
  std::vector<std::uint8_t> cells(width * height);
  for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = in[word_of(i)] >> i % width % 64 & 1U;
  life_on_bytes(cells.data(), cells.data(), width, height, generations);
  std::fill_n(out, words * height, 0);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    out[word_of(i)] |= std::uint64_t{cells[i]} << i % width % 64;
  }
}

VerifyOptions brief() { return VerifyOptions().set_max_size(130, 6).set_max_generations(2); }

bool reports(const Verdict& verdict, std::string_view words) {
  return verdict.report().find(words) != std::string::npos;
}

TEST(VerifyPointers, TakesTheCSignatureInBothLayouts) {
  EXPECT_TRUE(verify(life_on_bytes, brief()));
  EXPECT_TRUE(verify(life_on_bits, brief()));
  EXPECT_EQ(verify(life_on_bits, brief().set_boundary(Boundary::torus)).mistake(),
            Mistake::dead_edges);
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "empty", [] { (void)verify(BitKernel()); }));
}

TEST(VerifyPointers, CountsInWordsForAKernelOnBits) {
  const auto after =
      [](void (*spoil)(const std::uint64_t* in, std::uint64_t* out, std::uint64_t mark)) {
        const auto kernel = [&](const std::uint64_t* in, std::uint64_t* out, std::size_t width,
                                std::size_t height, std::uint64_t generations) {
          const std::uint64_t mark = out[1];
          life_on_bits(in, out, width, height, generations);
          spoil(in, out, mark);
        };
        return verify(kernel, VerifyOptions().add_size(130, 2));
      };
  EXPECT_TRUE(
      reports(after([](auto, auto out, auto) { out[6] = 0; }), "out[6]; the words are [0] to [5]"));
  const Verdict skipped = after([](auto, auto out, auto mark) { out[1] = mark; });
  EXPECT_EQ(skipped.fault(), Fault::unwritten_cell);
  EXPECT_EQ(skipped.cell(), (Point{64, 0}));
  EXPECT_EQ(after([](auto in, auto out, auto) { out[0] ^= in[-1] & 1U; }).fault(),
            Fault::stray_read);
}

TEST(VerifyBounds, NamesAStrayReadWhetherOrNotItMakesACellWrongAtFirst) {
  using Sees = bool (*)(std::uint8_t byte);
  for (const bool isolated : {false, true}) {
    for (const Sees sees : {+[](std::uint8_t byte) { return byte == 1; },
                            +[](std::uint8_t byte) { return byte != 0; }}) {
      for (const bool above : {true, false}) {
        const auto kernel = [&](const std::uint8_t* in, std::uint8_t* out, std::size_t width,
                                std::size_t height, std::uint64_t generations) {
          life_on_bytes(in, out, width, height, generations);
          if (sees(*(above ? in - width : in + width * height))) *out ^= 1U;
        };
        const Verdict verdict = verify(kernel, brief().set_isolated(isolated));
        EXPECT_EQ(verdict.fault(), Fault::stray_read) << verdict;
        EXPECT_TRUE(reports(verdict, "Stray read: the kernel read outside the board"));
      }
    }
  }
}

TEST(VerifyBounds, AKernelThatAlternatesIsNotSaidToReadOutside) {
  bool wrong = false;
  const auto kernel = [&](const std::uint8_t* in, std::uint8_t* out, std::size_t width,
                          std::size_t height, std::uint64_t generations) {
    life_on_bytes(in, out, width, height, generations);
    if ((wrong = !wrong)) *out ^= 1U;
  };
  EXPECT_EQ(verify(kernel, brief()).fault(), Fault::nondeterministic);
}

TEST(VerifyThreads, ReachOneTbbAndKernelThreads) {
  for (const bool isolated : {false, true}) {
    const auto kernel = [](ConstCellView in, CellView out) {
      const int slots = tbb::this_task_arena::max_concurrency();
      step(in, out, slots == 7 && kernel_threads() == 7 ? 2 : 1, {}, Boundary::dead,
           Options().set_threads(1));
    };
    auto options = brief().set_isolated(isolated);
    EXPECT_EQ(verify(kernel, options).threads(), 7U);
    EXPECT_TRUE(reports(verify(kernel, options.add_size(5, 4).set_threads({8, 2, 8})),
                        "on 2 and 8 threads"));
  }
  EXPECT_EQ(kernel_threads(), available_threads());
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "4096", [] { brief().set_threads({5000}); }));
}

/// The areas of the boards with over 2^18 cells. The kernel takes `delay` for each cell update.
std::set<std::size_t> large_areas(const VerifyOptions& options, std::string_view words = "OK",
                                  std::chrono::nanoseconds delay = {}) {
  std::set<std::size_t> areas;
  const auto kernel = [&](const std::uint8_t* in, std::uint8_t* out, std::size_t width,
                          std::size_t height, std::uint64_t generations) {
    if (width * height > 1 << 18) areas.insert(width * height);
    std::this_thread::sleep_for(delay * width * height * generations);
    life_on_bytes(in, out, width, height, generations);
  };
  const Verdict verdict = verify(kernel, VerifyOptions(options).set_max_generations(1));
  EXPECT_TRUE(verdict.ok() && reports(verdict, words)) << verdict;
  EXPECT_EQ(verdict.coverage().value_or(Coverage{}).boards_left_out != 0,
            reports(verdict, "too slow"));
  return areas;
}

TEST(VerifyLargeBoards, HaveMillionsOfCellsWithinTheSizeLimits) {
  const std::set<std::size_t> areas = large_areas(VerifyOptions().set_max_size(64, 1 << 20), "64x");
  ASSERT_FALSE(areas.empty());
  EXPECT_GT(*areas.rbegin(), 1U << 22);
  EXPECT_TRUE(large_areas(VerifyOptions().set_max_size(40, 40)).empty());
}

TEST(VerifyLargeBoards, AreLeftOutForASlowKernelWhichTheReportSays) {
  const auto options = VerifyOptions().set_timeout(std::chrono::milliseconds(50));
  EXPECT_TRUE(
      large_areas(options, "too slow for the 5 largest", std::chrono::nanoseconds(100)).empty());
}

}  // namespace
}  // namespace tilelife::test
