#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tilelife/bench.hpp"
#include "verify/runners/user_kernel.hpp"

namespace tilelife::detail {

inline constexpr std::chrono::duration<double> kDefaultBenchTimeout{10};

struct BenchSettings {
  std::vector<Size> sizes;
  std::vector<Rule> rules;
  std::vector<Engine> engines;
  std::vector<std::string> isas;
  std::vector<unsigned> threads;
  std::vector<unsigned> ranks;  ///< Ascending. Empty unless the study runs under MPI.
  std::vector<Size> tile_sizes;
  std::vector<unsigned> pass_depths;
  std::vector<verifier::UserKernel> kernels;
  bool weak = false;
  std::optional<Boundary> chosen_boundary;
  std::uint64_t generations = 0;
  std::uint64_t step = 0;
  unsigned repeats = 0;
  bool isolated = false;
  std::chrono::duration<double> timeout = kDefaultBenchTimeout;
  std::optional<std::filesystem::path> baseline;
  Options engine_options;
  BenchOptions::Progress progress;

  /// With the defaults filled in, but for the generations, and the threads in ascending order.
  /// Under MPI, `rank_threads` are a rank's share of the processors, and the only default.
  [[nodiscard]] static BenchSettings resolve(const BenchOptions& options,
                                             unsigned rank_threads = 0);

  /// The threads of all ranks together, for every combination, in ascending order.
  [[nodiscard]] std::vector<unsigned> thread_totals() const;

  [[nodiscard]] Boundary boundary() const noexcept {
    return chosen_boundary.value_or(kernels.empty() ? Boundary::torus : Boundary::dead);
  }

  /// About `count` generations, in whole calls.
  [[nodiscard]] std::uint64_t in_whole_steps(std::uint64_t count) const noexcept {
    return step == 0 ? count : std::max(step, count / step * step);
  }
};

/// Covers `generations` with calls of `advance(step)`, or with one call if `step` is 0.
template <class Advance>
void in_steps(std::uint64_t generations, std::uint64_t step, const Advance& advance) {
  while (generations != 0) {
    const std::uint64_t now = step == 0 ? generations : std::min(step, generations);
    advance(now);
    generations -= now;
  }
}

}  // namespace tilelife::detail
