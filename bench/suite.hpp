#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <string>
#include <vector>

#include "tilelife/tilelife.hpp"

namespace tilelife::suite {

void add_kernel_benchmarks();
void add_engine_benchmarks();
void add_time_loop_benchmarks();
void add_operation_benchmarks();
void add_scaling_benchmarks();
void add_prediction_benchmarks();
void add_rule_benchmarks();
void add_diagram_benchmarks();
void add_combination_benchmarks();
void add_array_benchmarks();
void add_perturbation_benchmarks();
void add_period_benchmarks();
void add_skipping_benchmarks();
void add_file_benchmarks();

/// The ten largest ratios under each heading are printed after the run.
void note_gap(const std::string& heading, const std::string& name, double ratio);

/// Sizes whose sides lie between these two, drawn from TILELIFE_BENCH_SEED, so that nothing is
/// tuned to a list.
std::vector<Size> draw_sizes(std::size_t count, std::uint64_t least, std::uint64_t most);

/// Registers a benchmark that is timed by the clock on the wall, since it may use threads.
/// With repetitions, the `max` of each figure is reported beside the median.
void add(const std::string& name, const std::function<void(benchmark::State&)>& body);

/// Times `action`, which deals with `cells` cells, and reports the rate as `cells`.
void time_cells(benchmark::State& state, double cells, const std::function<void()>& action);

}  // namespace tilelife::suite
