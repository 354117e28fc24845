#include "bench/results.hpp"

#include <algorithm>
#include <utility>

#include "base/fail.hpp"
#include "engine/engine_table.hpp"
#include "io/formats.hpp"
#include "io/gzip.hpp"
#include "platform/output_file.hpp"

namespace tilelife {
namespace detail {
namespace {

std::string describe_row(const BenchRow& row) {
  return fmt::format("{} ({}, threads: {}{})", to_string(row.engine), row.isa, row.threads,
                     row.ranks == 1 ? "" : fmt::format(", ranks: {}", row.ranks));
}

}  // namespace

bool on_same_curve(const MeasuredRow& a, const MeasuredRow& b) noexcept {
  return a.base_size == b.base_size && a.engine == b.engine && a.isa == b.isa &&
         a.tile_size == b.tile_size;
}

void compute_scaling(std::vector<MeasuredRow>& rows) noexcept {
  const MeasuredRow* base = nullptr;
  for (MeasuredRow& row : rows) {
    if (base == nullptr || !on_same_curve(*base, row)) base = &row;
    row.speedup = row.cell_updates_per_second / base->cell_updates_per_second;
    row.efficiency = row.speedup * total_threads(*base) / total_threads(row);
  }
}

std::vector<std::string> find_disagreements(const std::vector<MeasuredRow>& rows) {
  std::vector<std::string> messages;
  for (const MeasuredRow& row : rows) {
    const MeasuredRow& first = *std::ranges::find_if(rows, [&](const MeasuredRow& other) {
      return other.size == row.size && other.generations == row.generations;
    });
    if (row.digest == first.digest && row.final_digest == first.final_digest) continue;
    messages.push_back(fmt::format("wrong result: on {}, {} and {} ended with different cells",
                                   describe(row.size), describe_row(first), describe_row(row)));
  }
  return messages;
}

std::vector<std::string> find_doubts(const BenchResults& results) {
  constexpr double kBusy = 0.15;
  constexpr double kNoisy = 0.25;
  constexpr std::uint64_t kFullPass = 64;

  std::vector<std::string> doubts;
  if (results.other_load > kBusy) {
    doubts.push_back(fmt::format("the machine is busy: other work was using {:.0f}% of it",
                                 100 * results.other_load));
  }
  if (const unsigned most = results.settings.thread_totals().back(); most > results.processors) {
    doubts.push_back(fmt::format("oversubscribed: {} threads, but only {} processors are available",
                                 most, results.processors));
  }
  if (results.mpi_forbids_threads) {
    doubts.emplace_back("each rank had one thread, because MPI lacks MPI_THREAD_FUNNELED");
  }
  if (results.bandwidth_is_cached) {
    doubts.emplace_back("under this memory cap, the bandwidth may be that of a cache");
  }
  const auto noisy = std::ranges::count_if(results.rows, [](const BenchRow& row) {
    return row.max_seconds - row.min_seconds > kNoisy * row.seconds;
  });
  if (noisy != 0) {
    doubts.push_back(fmt::format("the timings are noisy: in {} of {} rows they spread over {:.0f}%",
                                 noisy, results.rows.size(), 100 * kNoisy));
  }
  if (results.settings.generations == 0 &&
      std::ranges::any_of(results.rows, [](const BenchRow& row) {
        return engine_info(row.engine).has_packed_core && row.generations < kFullPass;
      })) {
    doubts.emplace_back(
        "a slow engine left too few generations for packed to reach its speed; measure it alone");
  }
  return doubts;
}

std::string describe(Size size) { return fmt::format("{}x{}", size.width, size.height); }

std::string describe_pinning(const BenchResults& results) {
  return results.settings.engine_options.pinned() ? "one processor each" : "none";
}

std::string describe_machine(const BenchResults& results) {
  return fmt::format("{}, {} available; tilelife {}, {}; pinning: {}", results.processor,
                     results.processors, results.version, results.compiler,
                     describe_pinning(results));
}

std::string describe_workload(const BenchResults& results) {
  const BenchSettings& settings = results.settings;
  const unsigned depth = settings.engine_options.pass_depth();
  return fmt::format("{} scaling, {}, {} edges, {}{}; median of {}",
                     settings.weak ? "Weak" : "Strong", to_string(settings.rule),
                     to_string(settings.boundary),
                     settings.engine_options.in_place() ? "in place" : "two buffers",
                     depth == 0 ? "" : fmt::format(", passes of {}", depth), settings.repeats);
}

}  // namespace detail

BenchReport detail::BenchResults::report() const {
  BenchReport report;
  report.results_ = std::make_shared<const BenchResults>(*this);
  return report;
}

std::size_t BenchReport::row_count() const noexcept { return results_->rows.size(); }

const BenchRow& BenchReport::row(std::size_t index) const {
  if (index >= row_count()) {
    detail::fail(ErrorKind::bad_input, "there is no row {} among {}", index, row_count());
  }
  return results_->rows[index];
}

bool BenchReport::ok() const { return find_disagreements(results_->rows).empty(); }

std::vector<std::string> BenchReport::warnings() const {
  std::vector<std::string> all = find_disagreements(results_->rows);
  for (std::string& doubt : find_doubts(*results_)) all.push_back(std::move(doubt));
  return all;
}

std::string BenchReport::text(BenchFormat format) const {
  switch (format) {
    case BenchFormat::table: return format_table(*results_);
    case BenchFormat::csv: return format_csv(*results_);
    case BenchFormat::json: return format_json(*results_, *this);
    case BenchFormat::svg: return format_svg(*results_);
  }
  detail::fail(ErrorKind::bad_input, "unknown report format number {}", static_cast<int>(format));
}

void BenchReport::save(const std::filesystem::path& path, BenchFormat format) const {
  const std::string contents = text(format);
  detail::OutputFile file(path);
  const detail::Sink to_file = [&](std::string_view bytes) { file.write(bytes); };
  if (detail::has_gzip_extension(path)) {
    detail::pack_gzip(to_file, [&](const detail::Sink& packed) { packed(contents); });
  } else {
    to_file(contents);
  }
  file.commit();
}

}  // namespace tilelife
