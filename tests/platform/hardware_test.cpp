// The machine as a build without hwloc finds it.

#include "platform/hardware.hpp"

#include <gtest/gtest.h>

#include <string>

#include "support/temp_dir.hpp"

namespace tilelife::test {
namespace {

TEST(Hardware, SysfsTellsWhichThreadsShareACoreAndANode) {
  const TempDir root;
  for (const char* other : {"cpufreq", "cpu8"}) std::filesystem::create_directory(root / other);
  for (int number = 0; number < 8; ++number) {  // The sockets take turns, and siblings come last.
    const std::string cpu = "cpu" + std::to_string(number);
    std::filesystem::create_directories(root.path() / cpu / "topology");
    std::filesystem::create_directories(root.path() / cpu / (number % 2 == 0 ? "node0" : "node1"));
    root.write(cpu + "/topology/physical_package_id", std::to_string(number % 2));
    root.write(cpu + "/topology/thread_siblings_list",
               std::to_string(number % 4) + "," + std::to_string(number % 4 + 4));
  }
  const auto machine = detail::Hardware::from_sysfs(root.path());
  using Numbers = std::vector<unsigned>;
  EXPECT_EQ((Numbers{machine.sockets(), machine.nodes(), machine.cores()}), (Numbers{2, 2, 4}));
  std::vector<Numbers> found;
  for (const auto [number, core, node] : machine.processors())
    found.push_back({number, core, node});
  const std::vector<Numbers> expected{{0, 0, 0}, {4, 0, 0}, {2, 1, 0}, {6, 1, 0},
                                      {1, 2, 1}, {5, 2, 1}, {3, 3, 1}, {7, 3, 1}};
  EXPECT_EQ(found, expected);
}

}  // namespace
}  // namespace tilelife::test
