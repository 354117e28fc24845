#include <gtest/gtest.h>
#include <oneapi/tbb/global_control.h>

#include <cstdlib>

int main(int argc, char** argv) {
  // Property tests repeat exactly, unless RC_PARAMS asks for another seed.
  setenv("RC_PARAMS", "seed=1", /*overwrite=*/0);  // NOLINT(concurrency-mt-unsafe): no threads yet.

  // Without this, oneTBB runs no more threads than there are processors.
  const tbb::global_control oversubscribe(tbb::global_control::max_allowed_parallelism, 64);

  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
