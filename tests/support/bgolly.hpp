#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <string>

#include "support/process.hpp"
#include "support/temp_dir.hpp"
#include "tilelife/io.hpp"

namespace tilelife::test {

/// For runs on the plane that would take the reference too long. The test must need bgolly.
inline Pattern bgolly_future(const Pattern& start, std::uint64_t generations) {
  const TempDir folder;
  save(start, folder / "in.mc");
  const std::string count = std::to_string(generations);
  const ProcessResult result = run_process({"bgolly", "-a", "HashLife", "-m", count, "-i", count,
                                            "-o", folder / "out.mc", folder / "in.mc"});
  EXPECT_EQ(result.status, 0) << result.err;
  return load(folder / "out.mc");
}

}  // namespace tilelife::test
