#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <random>

#include "suite.hpp"

namespace tilelife::suite {
namespace {

auto& gaps() {
  static std::map<std::string, std::map<std::string, double>> by_heading;
  return by_heading;
}

void print_worst_gaps() {
  for (const auto& [heading, ratios] : gaps()) {
    std::vector<std::pair<double, std::string>> worst;
    for (const auto& [name, ratio] : ratios) worst.emplace_back(ratio, name);
    std::ranges::sort(worst, std::greater());
    worst.resize(std::min<std::size_t>(worst.size(), 10));
    fmt::print(stderr, "\n{}:\n", heading);
    for (const auto& [ratio, name] : worst) fmt::print(stderr, "{:7.1f}  {}\n", ratio, name);
  }
}

}  // namespace

void note_gap(const std::string& heading, const std::string& name, double ratio) {
  gaps()[heading][name] = ratio;
}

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
  tilelife::suite::add_combination_benchmarks();
  tilelife::suite::add_array_benchmarks();
  tilelife::suite::add_perturbation_benchmarks();
  tilelife::suite::add_period_benchmarks();
  tilelife::suite::add_skipping_benchmarks();
  tilelife::suite::add_file_benchmarks();
  benchmark::RunSpecifiedBenchmarks();
  tilelife::suite::print_worst_gaps();
  benchmark::Shutdown();
}
