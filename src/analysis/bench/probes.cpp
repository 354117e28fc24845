#include "analysis/bench/probes.hpp"

#include <algorithm>
#include <cstring>
#include <fstream>
#include <sstream>
#include <thread>

#include "core/system.hpp"
#include "parallel/executor.hpp"
#include "tilelife/machine.hpp"

namespace tilelife::detail {
namespace {

struct Ticks {
  std::uint64_t busy = 0;
  std::uint64_t all = 0;
};

/// The time that the allowed processors have spent since boot.
Ticks read_ticks() {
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

}  // namespace

double measure_ceiling(const Kernels& kernels) {
  double best = 0;
  for (int run = 0; run < 40; ++run) {
    double updates = 0;
    const double seconds = seconds_for([&] { updates = kernels.saturate_logic_units(60'000); });
    best = std::max(best, updates / seconds);
  }
  return best;
}

std::uint64_t bandwidth_probe_bytes(unsigned threads) {
  return 2 * std::max(2 * cache_size(3), std::uint64_t{8 << 20} * std::max(8U, threads));
}

double measure_bandwidth(unsigned threads, const MemoryCap& cap) {
  const std::uint64_t bytes = std::min(bandwidth_probe_bytes(threads), cap.bytes());
  const std::size_t share = std::max<std::size_t>(1, bytes / 2 / threads);
  const Buffer from(share * threads);
  const Buffer to(share * threads);
  Executor executor(Options().set_threads(threads));
  executor.run_with_affinity(threads, [&](std::size_t i, unsigned /*slot*/) {
    std::memset(from.data() + i * share, 1, share);
  });
  double best = 0;
  for (int run = 0; run < 4; ++run) {
    const double seconds = seconds_for([&] {
      executor.run_with_affinity(threads, [&](std::size_t i, unsigned /*slot*/) {
        std::memcpy(to.data() + i * share, from.data() + i * share, share);
      });
    });
    best = std::max(best, 2 * static_cast<double>(share * threads) / seconds);
  }
  return best;
}

double measure_other_load() {
  const Ticks before = read_ticks();
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
  const Ticks after = read_ticks();
  if (after.all <= before.all) return 0;
  return static_cast<double>(after.busy - before.busy) /
         static_cast<double>(after.all - before.all);
}

}  // namespace tilelife::detail
