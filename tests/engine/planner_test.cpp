// How the packed engine folds and divides boards, including those too large to step in a test.

#include "engine/packed/stepping/planner.hpp"

#include <gtest/gtest.h>

#include <random>

#include "engine/packed/packed_core.hpp"
#include "tilelife/machine.hpp"

namespace tilelife::test {
namespace {

detail::Tiling long_run_on(std::int64_t width, std::int64_t height, const Options& options) {
  const detail::Context context({}, Boundary::torus, options);
  const detail::Planner planner(context,
                                {.area = {0, 0, width, height}, .in_place = options.in_place()});
  return planner.choose_tiling(planner.choose_fold(), kMaxGeneration);
}

TEST(Planner, TinyBoardsStayOffTheScheduler) {
  for (const std::int64_t side : {1, 64, 256}) {
    EXPECT_EQ(long_run_on(side, side, Options().set_threads(64)).tiles, 1) << side;
  }
}

TEST(Planner, NarrowAndMidSizedBoardsGiveEachOf64ThreadsATile) {
  for (const auto [width, height] :
       {Point{100, 1'000'000}, Point{4096, 4096}, Point{5000, 3001}, Point{65536, 65536}}) {
    for (const bool in_place : {false, true}) {
      const Options options = Options().set_threads(64).set_in_place(in_place);
      EXPECT_EQ(long_run_on(width, height, options).tiles, 64) << width << 'x' << height;
    }
  }
}

TEST(Planner, ALargeBoardTakesAtMostATenthOfABitMoreThanItsCopies) {
  std::mt19937 random(1);
  for (int round = 0; round < 400; ++round) {
    const auto width = static_cast<std::int64_t>(2000 + random() % 100'000);
    const auto height = static_cast<std::int64_t>(1'000'000'000 / width + random() % 100'000);
    const bool in_place = round % 2 == 0;
    const std::vector<std::string> isas = available_isas();
    detail::Context context(
        {}, Boundary::dead,
        Options().set_threads(1 + round % 3).set_isa(isas[round % isas.size()]));
    const detail::PackedCore core(context, {.area = {0, 0, width, height}, .in_place = in_place});
    const double bits =
        8 * static_cast<double>(core.bytes_needed()) / detail::cells_in(core.area());
    ASSERT_LE(bits, in_place ? 1.1 : 2.1) << width << 'x' << height << ' ' << context.kernels.isa;
  }
}

}  // namespace
}  // namespace tilelife::test
