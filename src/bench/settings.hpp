#pragma once

#include "tilelife/bench.hpp"

namespace tilelife::detail {

struct BenchSettings {
  std::vector<Size> sizes;
  std::vector<Engine> engines;
  std::vector<std::string> isas;
  std::vector<unsigned> threads;
  std::vector<unsigned> ranks;  ///< Ascending. Empty unless the study runs under MPI.
  std::vector<Size> tile_sizes;
  bool weak = false;
  Rule rule;
  Boundary boundary = Boundary::torus;
  std::uint64_t generations = 0;
  unsigned repeats = 0;
  Options engine_options;
  BenchOptions::Progress progress;

  /// With the defaults filled in, but for the generations, and the threads in ascending order.
  /// Under MPI, `rank_threads` are a rank's share of the processors, and the only default.
  [[nodiscard]] static BenchSettings resolve(const BenchOptions& options,
                                             unsigned rank_threads = 0);

  /// The threads of all ranks together, for every combination, in ascending order.
  [[nodiscard]] std::vector<unsigned> thread_totals() const;
};

}  // namespace tilelife::detail
