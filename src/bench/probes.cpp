#include "bench/probes.hpp"

#include <algorithm>
#include <cstring>
#include <thread>

#include "base/memory_cap.hpp"
#include "parallel/executor.hpp"
#include "platform/buffer.hpp"
#include "platform/machine.hpp"
#include "tilelife/machine.hpp"

namespace tilelife::detail {

double measure_ceiling(const Kernels& kernels) {
  double best = 0;
  for (double spent = 0; spent < 0.008;) {
    double updates = 0;
    const double seconds = seconds_for([&] { updates = kernels.saturate_logic_units(60'000); });
    spent += seconds;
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
