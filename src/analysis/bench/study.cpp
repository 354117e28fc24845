// Runs the combinations of a scaling study.

#include <algorithm>
#include <bit>
#include <map>

#include "analysis/bench/probes.hpp"
#include "analysis/bench/results.hpp"
#include "core/bitmap.hpp"
#include "core/fail.hpp"
#include "tilelife/machine.hpp"
#include "tilelife/universe.hpp"

namespace tilelife {
namespace detail {
namespace {

constexpr double kDensity = 0.37;

/// One copy of the row's board.
Uint128 board_bytes(const BenchRow& row) {
  if (row.engine != Engine::packed) return Uint128{row.size.width} * row.size.height;
  return Bitmap::bytes_needed(static_cast<std::int64_t>(row.size.width),
                              static_cast<std::int64_t>(row.size.height));
}

class Study {
 public:
  explicit Study(const BenchOptions& options)
      : settings_(BenchSettings::resolve(options)), cap_(settings_.engine_options.max_memory()) {}

  BenchResults run() {
    for (const Size size : settings_.sizes) add_rows(size);
    BenchResults results{
        .settings = settings_,
        .version = version(),
        .compiler = compiler(),
        .processor = processor_name(),
        .processors = available_threads(),
        .other_load = measure_other_load(),
        .bandwidth_is_cached = cap_.bytes() < bandwidth_probe_bytes(settings_.threads.back())};
    std::uint64_t generations = 0;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      if (settings_.progress) settings_.progress(i, rows_.size());
      MeasuredRow& row = rows_[i];
      if (i == 0 || row.base_size != rows_[i - 1].base_size) {
        generations = choose_generations(row.base_size);
      }
      row.generations = generations;
      measure(row);
    }
    for (MeasuredRow& row : rows_) {
      row.ceiling = ceilings_[row.isa];
      row.ceiling_share = row.cell_updates_per_second / (row.ceiling * row.threads);
    }
    compute_scaling(rows_);
    results.rows = std::move(rows_);
    return results;
  }

 private:
  void add_rows(Size size) {
    for (const Engine engine : settings_.engines) {
      for (const std::string& isa : settings_.isas) {
        for (const Size tile_size : settings_.tile_sizes) {
          for (const unsigned threads : settings_.threads) {
            add_row(size, engine, isa, tile_size, threads);
          }
        }
      }
    }
  }

  /// Refuses now what would otherwise fail in the middle of the study.
  void add_row(Size size, Engine engine, const std::string& isa, Size tile_size, unsigned threads) {
    MeasuredRow row;
    row.base_size = size;
    row.size = {size.width, board_of(size).height()};
    if (settings_.weak && __builtin_mul_overflow(size.height, threads, &row.size.height)) {
      fail(ErrorKind::limit, "{} for each of {} threads is too tall", describe(size), threads);
    }
    board_of(row.size);
    row.engine = engine;
    row.isa = isa;
    row.threads = threads;
    const Universe smallest(soup_of({1, 1}), options_for(row));
    row.engine = smallest.engine();
    row.isa = smallest.isa();
    if (row.engine != Engine::reference) row.tile_size = tile_size;
    cap_.require(
        board_bytes(row) * (settings_.engine_options.in_place() ? 1 : 2),
        fmt::format("a {} board on the {} engine", describe(row.size), to_string(row.engine)));

    // The reference, for one, is the same whatever the instruction set and the tiles.
    const auto repeats_row = [&](const MeasuredRow& other) {
      return on_same_curve(other, row) && other.threads == threads;
    };
    if (std::ranges::none_of(rows_, repeats_row)) rows_.push_back(row);
  }

  Topology board_of(Size size) const { return {settings_.boundary, size.width, size.height}; }

  [[nodiscard]] Pattern soup_of(Size size) const {
    return Pattern::soup(size.width, size.height, kDensity, 0)
        .set_rule(settings_.rule)
        .set_topology(board_of(size));
  }

  [[nodiscard]] Options options_for(const BenchRow& row) const {
    return Options(settings_.engine_options)
        .set_engine(row.engine)
        .set_isa(row.isa)
        .set_threads(row.threads)
        .set_tile_size(row.tile_size.width, row.tile_size.height);
  }

  /// The row's cell updates a second on one thread, roughly, from a small board.
  [[nodiscard]] double estimate_rate(const MeasuredRow& row) const {
    const Size size{std::min<std::uint64_t>(row.size.width, 4096),
                    std::min<std::uint64_t>(row.size.height, 512)};
    Universe universe(soup_of(size), options_for(row).set_threads(1));
    for (std::uint64_t generations = 1;; generations *= 4) {
      const double seconds = seconds_for([&] { universe.step(generations); });
      if (seconds > 0.003) return cells_in(size) * static_cast<double>(generations) / seconds;
    }
  }

  /// One count serves all the rows of a size, so that their digests can be compared.
  [[nodiscard]] std::uint64_t choose_generations(Size size) const {
    if (settings_.generations != 0) return settings_.generations;
    std::vector<double> rates;
    for (const MeasuredRow& row : rows_) {
      if (row.base_size == size && row.threads == settings_.threads.front()) {
        rates.push_back(estimate_rate(row) / cells_in(size));
      }
    }
    const auto [slowest, fastest] = std::ranges::minmax(rates);
    // A large board is shared among many threads, which shortens its timings.
    const double most_threads = settings_.weak ? 1 : settings_.threads.back();
    const double seconds =
        0.1 * std::max(1.0, std::min(most_threads / 8, cells_in(size) / (1 << 24)));
    // Enough for a deep pass, unless that would keep a slow engine for seconds.
    const double wanted = std::min(std::max(seconds * fastest, 128.0), 3 * slowest);
    return std::bit_floor(static_cast<std::uint64_t>(std::max(wanted, 1.0)));
  }

  void measure(MeasuredRow& row) {
    if (!bandwidths_.contains(row.threads)) {
      bandwidths_[row.threads] = measure_bandwidth(row.threads, cap_);
    }
    // Again for every row, since a busy moment would make it too low.
    ceilings_[row.isa] = std::max(ceilings_[row.isa], measure_ceiling(kernels_for(row.isa)));
    row.bandwidth = bandwidths_[row.threads];

    Universe universe(soup_of(row.size), options_for(row));
    double passes = 0;  // Progress is reported once for each trip over the board.
    universe.step(row.generations, nullptr, [&](std::uint64_t /*generation*/) { ++passes; });
    row.digest = universe.digest();
    std::vector<double> timings(settings_.repeats);
    for (double& seconds : timings) seconds = seconds_for([&] { universe.step(row.generations); });
    row.final_digest = universe.digest();
    row.threads_used = universe.threads();

    std::ranges::sort(timings);
    row.seconds = (timings[(timings.size() - 1) / 2] + timings[timings.size() / 2]) / 2;
    row.min_seconds = timings.front();
    row.max_seconds = timings.back();
    row.cell_updates_per_second =
        cells_in(row.size) * static_cast<double>(row.generations) / row.seconds;
    row.bandwidth_share =
        2 * passes * static_cast<double>(board_bytes(row)) / row.seconds / row.bandwidth;
  }

  BenchSettings settings_;
  MemoryCap cap_;
  std::vector<MeasuredRow> rows_;
  std::map<unsigned, double> bandwidths_;
  std::map<std::string, double> ceilings_;
};

}  // namespace
}  // namespace detail

BenchReport bench(const BenchOptions& options) {
  return BenchReport(std::make_shared<const detail::BenchResults>(detail::Study(options).run()));
}

}  // namespace tilelife
