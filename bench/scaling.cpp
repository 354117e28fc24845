// Long runs on more threads, and on boards whose shape or edges make the tiles' work harder.

#include <fmt/format.h>
#include <oneapi/tbb/global_control.h>

#include <algorithm>

#include "suite.hpp"

namespace tilelife::suite {
namespace {

/// Threads beyond the processors show what a plan for that many wastes.
void add_long_run(const std::string& grid, unsigned threads, const std::string& kind = "scaling",
                  const std::string& isa = {}) {
  add(fmt::format("{}/{}/threads:{}", kind, grid, threads), [=](benchmark::State& state) {
    const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, threads);
    const Topology board(":" + grid);
    const std::uint64_t cells = board.width() * board.height();
    const std::uint64_t generations =
        cells >> 32 != 0
            ? 128
            : std::max<std::uint64_t>(cells >> 28 != 0 ? 384 : 1024, (1U << 31) / cells);
    Universe life(Pattern::soup(board.width(), board.height(), 0.37).set_topology(board),
                  Options().set_engine(Engine::packed).set_threads(threads).set_isa(isa));
    time_cells(state, static_cast<double>(cells * generations), [&] { life.step(generations); });
    state.counters["threads_used"] = life.threads();
  });
}

}  // namespace

void add_scaling_benchmarks() {
  const std::vector<std::string> isas = available_isas();
  for (const std::string& isa : isas) {
    if (isa != isas.front() && isa != "avx2") continue;
    for (bool torus = false; const auto [width, height] : draw_sizes(30, 500, 5000)) {
      add_long_run(fmt::format("{}{},{}", (torus = !torus) ? 'T' : 'P', width, height), 1,
                   "sizes/" + isa, isa);
    }
  }
  for (const char* const grid :
       {"T100,100", "T300,300", "T512,512", "T1000,1000", "T1024,1024", "T1920,1080", "T4096,4096",
        "P4096,4096", "T6007,2503", "T16384,16384", "T65536,65536", "T30,100000", "T1000000,3",
        "K1000*,1000", "K4096*,4096", "K4096,4096*", "C1000,1000", "C4096,4096", "S4096"}) {
    for (const unsigned threads : {1, 2}) add_long_run(grid, threads);
  }
  for (const char* const grid : {"T1024,1024", "T2048,2048", "T4096,4096"}) {
    for (const unsigned threads : {16, 64}) add_long_run(grid, threads);
  }
}

}  // namespace tilelife::suite
