#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <cstdlib>

#include "support/boards.hpp"

namespace tilelife::test {

class Gpu : public testing::Test {
 protected:
  void SetUp() override {
    if (!available_devices().empty()) return;
    // NOLINTNEXTLINE(concurrency-mt-unsafe)
    ASSERT_EQ(std::getenv("TILELIFE_REQUIRE_TOOLS"), nullptr) << "there is no OpenCL device";
    GTEST_SKIP() << "there is no OpenCL device";
  }

  static Options usual() { return Options().set_engine(Engine::gpu); }

  /// Twelve work-items, so that a small board has many tiles.
  static Options tiled(std::uint64_t columns = 2) {
    return usual().set_tile_size(128 * columns, 16 * (12 / columns));
  }

  static void expect_agreement(const Pattern& start, std::uint64_t generations,
                               const Options& options) {
    EXPECT_TRUE(
        same_cells(reference_future(start, generations), future(start, generations, options)))
        << describe(start, generations, options);
  }
};

}  // namespace tilelife::test
