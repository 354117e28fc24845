// The gpu engine in the program.

#include <gtest/gtest.h>

#include <string>

#include "cli/program.hpp"
#include "gpu/fixture.hpp"
#include "support/temp_dir.hpp"

namespace tilelife::test {
namespace {

ProcessResult run_soup(const Words& more) {
  Words words{"run", "--size", "300x200", "--random", "0.4", "--json"};
  words.insert(words.end(), more.begin(), more.end());
  return run_tilelife(words);
}

bool names_the_device(const ProcessResult& result) {
  return result.status == 0 && result.out.find(available_devices().front()) != std::string::npos;
}

TEST_F(Gpu, CheckpointsMoveBetweenEngines) {
  const TempDir folder;
  const std::string file = folder / "run.checkpoint";
  ASSERT_EQ(run_soup({"-g", "10", "--checkpoint", file, "--engine", "gpu"}).status, 0);
  ASSERT_EQ(run_soup({"-g", "20", "--checkpoint", file, "--engine", "packed"}).status, 0);
  const ProcessResult last = run_soup({"-g", "40", "--checkpoint", file, "--engine", "gpu"});
  EXPECT_EQ(json_field(last, "digest"),
            json_field(run_soup({"-g", "40", "--engine", "reference"}), "digest"));
  EXPECT_TRUE(names_the_device(last)) << last.out << last.err;
}

TEST_F(Gpu, InfoBenchAndVerifyNameTheDevice) {
  for (const Words& command :
       {Words{"info"}, Words{"info", "--json"},
        Words{"bench", "--engine", "packed,gpu", "--size", "200", "-g", "20", "--threads", "1",
              "--device", "0", "--repeats", "1", "--max-memory", "20M", "--json"},
        Words{"verify", "--engine", "gpu", "--device", "0", "--rule", "B3/S23", "--max-size",
              "12"}}) {
    const ProcessResult result = run_tilelife(command);
    EXPECT_TRUE(names_the_device(result)) << result.out << result.err;
  }
}

TEST_F(Gpu, TheProgramRefusesADeviceThatItWouldNotUse) {
  EXPECT_TRUE(failed_with(run_soup({"--device", "0"}), 2, "--engine gpu"));
  EXPECT_TRUE(failed_with(run_soup({"--engine", "gpu", "--device", "99"}), 2, "no device 99"));
}

TEST(WithoutADriver, TheProgramListsNoDeviceAndSaysWhyItCannotRun) {
  const TempDir no_drivers;
  const auto run = [&](const std::string& command) {
    return run_script(R"(OCL_ICD_VENDORS="$1" OCL_ICD_FILENAMES= "$0" )" + command,
                      no_drivers / "");
  };
  EXPECT_EQ(json_field(run("info --json"), "devices"), "[]");
  EXPECT_TRUE(failed_with(run("run --size 9 --random 0.5 --engine gpu"), 2, "has no device"));
}

}  // namespace
}  // namespace tilelife::test
