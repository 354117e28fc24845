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
#include "verify/settings.hpp"

namespace tilelife::detail {

/// Users compare the digests of the default soup between releases, so this never changes.
inline constexpr double kBenchDensity = 0.37;

struct BenchSettings {
  std::vector<Size> sizes;
  std::vector<Rule> rules;
  std::vector<Engine> engines;
  std::vector<std::string> isas;
  std::vector<unsigned> threads;
  std::vector<unsigned> ranks;  ///< Ascending. Empty unless some rows have ranks.
  std::vector<Size> tile_sizes;
  std::vector<unsigned> pass_depths;
  std::vector<verifier::UserKernel> kernels;
  bool splits_engines = false;  ///< The study itself runs under MPI.
  bool weak = false;
  std::optional<double> density;
  std::uint64_t seed = 0;
  std::optional<Pattern> board;

  std::optional<Boundary> chosen_boundary;
  std::uint64_t generations = 0;
  std::uint64_t step = 0;
  unsigned repeats = 0;
  bool isolated = false;
  std::chrono::duration<double> timeout = verifier::kDefaultTimeout;
  std::optional<std::filesystem::path> baseline;
  std::optional<double> fail_below;
  Options engine_options;
  BenchOptions::Progress progress;

  /// With the defaults filled in, but for the generations, and the threads in ascending order.
  /// Under MPI, `rank_threads` are a rank's share of the processors, and the only default.
  [[nodiscard]] static BenchSettings resolve(const BenchOptions& options,
                                             unsigned rank_threads = 0);

  /// The threads of all ranks together, for every combination, in ascending order.
  [[nodiscard]] std::vector<unsigned> thread_totals() const;

  [[nodiscard]] Boundary boundary() const noexcept {
    if (board && !chosen_boundary) return board->topology().boundary();
    return chosen_boundary.value_or(kernels.empty() ? Boundary::torus : Boundary::dead);
  }

  /// At Life's density, many rules with more states or a wider radius would soon fall still.
  [[nodiscard]] double density_under(const Rule& rule) const noexcept {
    return density.value_or(rule.is_table() ? kBenchDensity : 1 - 1.0 / rule.states());
  }

  /// About `count` generations, in whole calls.
  [[nodiscard]] std::uint64_t in_whole_steps(std::uint64_t count) const noexcept {
    return step == 0 ? count : std::max(step, count / step * step);
  }
};

}  // namespace tilelife::detail
