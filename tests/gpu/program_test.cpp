// The gpu engine in the program.

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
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

/// Runs the program with this folder as the list of drivers, and as the first place for libraries.
ProcessResult run_with(const TempDir& folder, const std::string& command,
                       const std::string& preload = "") {
  return run_script("LD_PRELOAD=" + preload +
                        R"( OCL_ICD_VENDORS="$1" OCL_ICD_FILENAMES= LD_LIBRARY_PATH="$1" "$0" )" +
                        command,
                    folder / "");
}

// PoCL stands in for NVIDIA's driver. It is preloaded, because it finds its files by its own path.
TEST_F(Gpu, ADriverThatNoListNamesIsFoundWithOrWithoutTheOpenClLibrary) {
  const std::string maps = run_process({"cat", "/proc/" + std::to_string(getpid()) + "/maps"}).out;
  const std::size_t name = maps.find("/libpocl.so");
  TILELIFE_NEED(name != std::string::npos, "PoCL");
  const std::size_t start = maps.rfind(' ', name) + 1;
  const std::string pocl = maps.substr(start, maps.find('\n', name) - start);

  const TempDir container;
  std::filesystem::create_symlink(pocl, container / "libnvidia-opencl.so.1");
  const std::string soup = "run --size 300x200 --random 0.4 --json --engine gpu";
  const std::string expected = json_field(run_soup({"--engine", "reference"}), "digest");
  EXPECT_EQ(json_field(run_with(container, soup, pocl), "digest"), expected);
  container.write("libOpenCL.so.1", "");
  EXPECT_EQ(json_field(run_with(container, soup, pocl), "digest"), expected);
}

TEST(WithoutADriver, TheProgramListsNoDeviceAndSaysWhyItCannotRun) {
  const TempDir no_drivers;
  no_drivers.write("libnvidia-opencl.so.1", "");
  const auto run = [&](const std::string& command) { return run_with(no_drivers, command); };
  EXPECT_EQ(json_field(run("info --json"), "devices"), "[]");
  EXPECT_TRUE(failed_with(run("run --size 9 --random 0.5 --engine gpu"), 2, "has no device"));
}

}  // namespace
}  // namespace tilelife::test
