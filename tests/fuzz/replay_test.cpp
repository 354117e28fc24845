#include <gtest/gtest.h>

#include <filesystem>

#include "fuzz/targets.hpp"
#include "support/temp_dir.hpp"

namespace tilelife::test {
namespace {

TEST(Fuzz, EveryTargetWithstandsEveryKeptInput) {
  const std::filesystem::path data = TILELIFE_TEST_DATA;
  for (const FuzzTarget& target : fuzz_targets()) {
    int accepted = 0;
    for (const char* const folder : {"cases", "written", "fuzz"}) {
      for (const auto& file : std::filesystem::directory_iterator(data / folder)) {
        SCOPED_TRACE(std::string(target.name) + " on " + file.path().string());
        EXPECT_NO_THROW(accepted += target.run(read_file(file.path())) ? 1 : 0);
      }
    }
    EXPECT_GT(accepted, 0) << target.name << " has no valid input to start from";
  }
}

}  // namespace
}  // namespace tilelife::test
