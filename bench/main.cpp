#include <algorithm>
#include <cstdlib>
#include <random>

#include "suite.hpp"

namespace tilelife::suite {

std::vector<Size> draw_sizes(std::size_t count, std::uint64_t least, std::uint64_t most) {
  const char* const seed = std::getenv("TILELIFE_BENCH_SEED");  // NOLINT(concurrency-mt-unsafe)
  std::mt19937_64 random(least + (seed != nullptr ? std::stoull(seed) : 1));
  std::vector<Size> sizes(count);
  for (Size& size : sizes)
    size = {least + random() % (most - least + 1), least + random() % (most - least + 1)};
  return sizes;
}

void add(const std::string& name, const std::function<void(benchmark::State&)>& body) {
  benchmark::RegisterBenchmark(name.c_str(), body)
      ->UseRealTime()
      ->Unit(benchmark::kMicrosecond)
      ->ComputeStatistics(
          "max", [](const std::vector<double>& values) { return std::ranges::max(values); });
}

void time_cells(benchmark::State& state, double cells, const std::function<void()>& action) {
  action();
  while (state.KeepRunning()) action();
  state.counters["cells"] = {cells, benchmark::Counter::kIsIterationInvariantRate};
}

}  // namespace tilelife::suite

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  benchmark::AddCustomContext("processor", tilelife::processor_name());
  benchmark::AddCustomContext("compiler", tilelife::compiler());
  tilelife::suite::add_kernel_benchmarks();
  tilelife::suite::add_engine_benchmarks();
  tilelife::suite::add_time_loop_benchmarks();
  tilelife::suite::add_operation_benchmarks();
  tilelife::suite::add_scaling_benchmarks();
  tilelife::suite::add_prediction_benchmarks();
  tilelife::suite::add_rule_benchmarks();
  tilelife::suite::add_diagram_benchmarks();
  tilelife::suite::add_array_benchmarks();
  tilelife::suite::add_perturbation_benchmarks();
  tilelife::suite::add_period_benchmarks();
  tilelife::suite::add_skipping_benchmarks();
  tilelife::suite::add_file_benchmarks();
  benchmark::RunSpecifiedBenchmarks();
  tilelife::suite::print_worst_operations();
  benchmark::Shutdown();
}
