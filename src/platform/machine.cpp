#include "platform/machine.hpp"

#include <fmt/format.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <sstream>
#include <string>
#include <thread>

#include "platform/cgroup.hpp"
#include "platform/made_once.hpp"
#include "platform/openmp.hpp"
#include "tilelife/machine.hpp"

namespace tilelife {
namespace {

const detail::CgroupLimits& cgroup_limits() {
  return detail::made_once([] { return detail::read_cgroup_limits("/"); });
}

/// Indexed by level. sysfs comes first because, unlike sysconf, it also answers on Arm, and on AMD
/// gives the level 3 cache that one core can reach.
std::array<std::uint64_t, 4> read_cache_sizes() {
  std::array<std::uint64_t, 4> sizes{};
  for (int index = 0;; ++index) {
    const std::string folder = fmt::format("/sys/devices/system/cpu/cpu0/cache/index{}/", index);
    std::size_t level = 0;
    std::string type;
    std::uint64_t kibibytes = 0;
    if (!(std::ifstream(folder + "level") >> level)) break;
    std::ifstream(folder + "type") >> type;
    std::ifstream(folder + "size") >> kibibytes;
    if (level < sizes.size() && type != "Instruction") sizes[level] = kibibytes * 1024;
  }
#ifdef _SC_LEVEL1_DCACHE_SIZE
  constexpr std::array kNames{_SC_LEVEL1_DCACHE_SIZE, _SC_LEVEL2_CACHE_SIZE, _SC_LEVEL3_CACHE_SIZE};
  for (std::size_t level = 1; level < sizes.size(); ++level) {
    if (sizes[level] != 0) continue;
    sizes[level] = static_cast<std::uint64_t>(std::max(0L, sysconf(kNames[level - 1])));
  }
#endif
  return sizes;
}

}  // namespace

std::vector<unsigned> detail::thread_processors() {
  static_assert(kMostProcessors == CPU_SETSIZE);
  cpu_set_t mask;
  const bool known = sched_getaffinity(0, sizeof mask, &mask) == 0;
  const unsigned end = known ? CPU_SETSIZE : std::max(1U, std::thread::hardware_concurrency());
  std::vector<unsigned> processors;
  for (unsigned processor = 0; processor < end; ++processor) {
    if (!known || CPU_ISSET(processor, &mask)) processors.push_back(processor);
  }
  return processors;
}

std::vector<unsigned> detail::allowed_processors() {
  const std::vector<unsigned> mask = thread_processors();
  const std::vector<unsigned> places = processors_of_openmp_places(mask);
  return places.empty() ? mask : places;
}

std::optional<unsigned> detail::processor_quota() { return cgroup_limits().processors; }

std::optional<std::uint64_t> detail::address_space_limit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return std::nullopt;
  return limit.rlim_cur;
}

bool detail::outgrows_caches(Uint128 bytes) {
  return bytes > std::max<std::uint64_t>(cache_size(3), 8 << 20) / 4;
}

detail::Ticks detail::read_ticks() {
  const std::vector<unsigned> allowed = allowed_processors();
  Ticks ticks;
  std::ifstream stat("/proc/stat");
  for (std::string line; std::getline(stat, line) && line.starts_with("cpu");) {
    std::istringstream fields(line.substr(3));
    unsigned processor = 0;
    const bool is_total = line[3] == ' ';
    if (is_total || !(fields >> processor) || !std::ranges::binary_search(allowed, processor)) {
      continue;
    }
    // user, nice, system, idle, waiting for I/O, interrupts, soft interrupts, stolen
    std::uint64_t spent = 0;
    for (int state = 0; state < 8 && fields >> spent; ++state) {
      ticks.all += spent;
      if (state != 3 && state != 4) ticks.busy += spent;
    }
  }
  return ticks;
}

std::string version() { return TILELIFE_VERSION; }

std::string compiler() { return TILELIFE_COMPILER; }

std::string processor_name() {
  std::ifstream cpuinfo("/proc/cpuinfo");
  for (std::string line; std::getline(cpuinfo, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  utsname system{};
  return uname(&system) == 0 ? system.machine : "unknown";
}

unsigned available_threads() {
  const auto allowed = static_cast<unsigned>(detail::allowed_processors().size());
  return std::min(allowed, detail::processor_quota().value_or(allowed));
}

std::uint64_t cache_size(unsigned level) {
  const auto& sizes = detail::made_once([] { return read_cache_sizes(); });
  return level < sizes.size() ? sizes[level] : 0;
}

std::uint64_t default_max_memory() {
  const std::uint64_t physical = detail::made_once(
      [] { return static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)); });
  const std::uint64_t allowed = std::min({physical, cgroup_limits().memory_bytes.value_or(physical),
                                          detail::address_space_limit().value_or(physical)});
  return allowed / 5 * 4;
}

}  // namespace tilelife
