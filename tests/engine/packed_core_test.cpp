#include "engine/packed/packed_core.hpp"

#include <gtest/gtest.h>

#include <map>
#include <mutex>

#include "support/boards.hpp"

namespace tilelife::test {
namespace {

using detail::Rect;

/// Counts, for each generation, how often each cell of `area` is reported as finished.
std::map<std::uint64_t, std::vector<int>> reports_of(const Rect& area, std::uint64_t first,
                                                     std::uint64_t generations,
                                                     const Options& options) {
  const auto width = static_cast<std::uint64_t>(area.width());
  const auto height = static_cast<std::uint64_t>(area.height());
  detail::Context context(Rule(), Topology(Boundary::dead, width, height), options);
  detail::PackedCore core(context, area, options.in_place());
  core.prepare(100, 0);
  core.load(nullptr, first);
  core.prepare(generations, 0);

  std::mutex mutex;
  std::map<std::uint64_t, std::vector<int>> reports;
  const auto count = [&](const Rect& part, std::uint64_t generation) {
    const std::scoped_lock lock(mutex);
    std::vector<int>& cells = reports.try_emplace(generation, width * height).first->second;
    ASSERT_TRUE(area.contains(part));
    for (std::int64_t y = part.top; y < part.bottom; ++y) {
      for (std::int64_t x = part.left; x < part.right; ++x) {
        ++cells[(y - area.top) * area.width() + x - area.left];
      }
    }
  };
  const detail::RowsObserver observer(count);
  core.run(generations, &observer);
  return reports;
}

TEST(PackedCore, EachPassReportsEveryCellOnceWithItsAbsolutePositionAndGeneration) {
  constexpr std::uint64_t kFirst = 5'000'000'000;
  const Options tiled = without_shortcuts().set_threads(3).set_tile_size(512, 9).set_pass_depth(2);
  // The narrow and the sliced kernel, with two bitmaps and with one, and then the direct kernel.
  for (const std::int64_t width : {100, 1500}) {
    const Rect area{-4096, 7000, -4096 + width, 7040};
    const std::vector<int> once(static_cast<std::size_t>(width * 40), 1);
    for (const bool in_place : {false, true}) {
      EXPECT_EQ(reports_of(area, kFirst, 4, Options(tiled).set_in_place(in_place)),
                (std::map{std::pair{kFirst + 2, once}, {kFirst + 4, once}}));
    }
    EXPECT_EQ(reports_of(area, kFirst, 1, Options()), (std::map{std::pair{kFirst + 1, once}}));
  }
}

}  // namespace
}  // namespace tilelife::test
