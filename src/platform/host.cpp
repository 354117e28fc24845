#include "platform/host.hpp"

#include <sys/utsname.h>

#include <array>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <set>
#include <string_view>
#include <thread>
#include <vector>

#include "base/text.hpp"

namespace tilelife::detail {
namespace {

/// The entries of `folder` that are named `stem` and a number.
std::vector<std::filesystem::path> numbered_entries(const char* folder, std::string_view stem) {
  std::vector<std::filesystem::path> paths;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    const std::string name = entry.path().filename();
    if (name.starts_with(stem) && parse_number<unsigned>(name.substr(stem.size()))) {
      paths.push_back(entry.path());
    }
  }
  return paths;
}

double seconds_on(clockid_t clock) noexcept {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

}  // namespace

std::string host_name() {
  utsname system{};
  return uname(&system) == 0 ? system.nodename : "unknown";
}

std::string utc_date_and_time() {
  const std::time_t now = std::time(nullptr);
  std::tm fields{};
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &fields))};
}

MachineTopology read_machine_topology() {
  std::set<std::string> sockets;
  std::set<std::string> cores;
  for (const auto& processor : numbered_entries("/sys/devices/system/cpu", "cpu")) {
    std::string word;
    if (std::ifstream(processor / "topology/physical_package_id") >> word) sockets.insert(word);
    if (std::ifstream(processor / "topology/thread_siblings_list") >> word) cores.insert(word);
  }
  return {.sockets = static_cast<unsigned>(sockets.size()),
          .numa_nodes =
              static_cast<unsigned>(numbered_entries("/sys/devices/system/node", "node").size()),
          .cores = static_cast<unsigned>(cores.size()),
          .hardware_threads = std::thread::hardware_concurrency()};
}

ProcessorTime read_processor_time() noexcept {
  const double own = seconds_on(CLOCK_THREAD_CPUTIME_ID);
  return {own, seconds_on(CLOCK_PROCESS_CPUTIME_ID) - own};
}

}  // namespace tilelife::detail
