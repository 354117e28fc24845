#include "bench/results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/fail.hpp"
#include "io/formats.hpp"
#include "platform/gzip_writer.hpp"
#include "platform/output_file.hpp"

namespace tilelife {
namespace detail {

bool on_same_curve(const MeasuredRow& a, const MeasuredRow& b) noexcept {
  return a.base_size == b.base_size && a.engine == b.engine && a.kernel == b.kernel &&
         a.isa == b.isa && a.tile_size == b.tile_size && a.pass_depth == b.pass_depth &&
         a.rule == b.rule;
}

void compute_scaling(std::vector<MeasuredRow>& rows) noexcept {
  const MeasuredRow* base = nullptr;
  for (MeasuredRow& row : rows) {
    if (!row.is_timed() || !row.obeys_threads()) continue;
    if (base == nullptr || !on_same_curve(*base, row)) base = &row;
    const double speedup = row.cell_updates_per_second / base->cell_updates_per_second;
    const double ideal = static_cast<double>(total_threads(row)) / total_threads(*base);
    row.speedup = speedup;
    row.efficiency = speedup / ideal;
    if (ideal > 1) row.serial_fraction = (1 / speedup - 1 / ideal) / (1 - 1 / ideal);
  }
}

std::string describe(Size size) { return fmt::format("{}x{}", size.width, size.height); }

std::string describe_soup(double density, std::uint64_t seed) {
  return fmt::format("a soup of density {} with seed {}", density, seed);
}

std::string describe_pinning(const BenchResults& results) {
  return results.settings.engine_options.pinned() ? "one processor each" : "none";
}

std::string describe_machine(const BenchResults& results) {
  return fmt::format("{}, {} available; tilelife {}, {}; pinning: {}{}{}", results.processor,
                     results.processors, results.version, results.compiler,
                     describe_pinning(results),
                     results.device.empty() ? "" : "; device: ", results.device);
}

std::string describe_workload(const BenchResults& results) {
  const BenchSettings& settings = results.settings;
  std::string text =
      fmt::format("{} scaling, {}, {} edges, {}", settings.weak ? "Weak" : "Strong",
                  settings.rules.size() == 1 ? settings.rules[0].name()
                                             : fmt::format("{} rules", settings.rules.size()),
                  to_string(settings.boundary()),
                  settings.engine_options.in_place() ? "in place" : "two buffers");
  if (settings.pass_depths.size() == 1 && settings.pass_depths[0] != 0) {
    text += fmt::format(", passes of {}", settings.pass_depths[0]);
  }
  if (settings.step != 0) text += fmt::format(", steps of {}", settings.step);
  return fmt::format("{}, {}; median of {}", text, results.cells, settings.repeats);
}

BenchReport BenchResults::report() const {
  BenchReport report;
  report.results_ = std::make_shared<const BenchResults>(*this);
  return report;
}

const verifier::UserKernel* BenchResults::kernel_of(const MeasuredRow& row) const noexcept {
  const auto found = std::ranges::find(settings.kernels, row.kernel, &verifier::UserKernel::name);
  return found != settings.kernels.end() ? &*found : nullptr;
}

}  // namespace detail

std::size_t BenchReport::row_count() const noexcept { return results_->rows.size(); }

const BenchRow& BenchReport::row(std::size_t index) const {
  if (index >= row_count()) {
    detail::fail(ErrorKind::bad_input, "there is no row {} among {}", index, row_count());
  }
  return results_->rows[index];
}

bool BenchReport::ok() const { return find_failures(*results_).empty(); }

std::vector<std::string> BenchReport::warnings() const { return find_warnings(*results_); }

std::string BenchReport::text(BenchFormat format) const {
  switch (format) {
    case BenchFormat::table: return format_table(*results_);
    case BenchFormat::csv: return format_csv(*results_);
    case BenchFormat::json: return format_json(*results_);
    case BenchFormat::svg: return format_svg(*results_);
  }
  detail::fail(ErrorKind::bad_input, "unknown report format number {}", static_cast<int>(format));
}

void BenchReport::save(const std::filesystem::path& path, BenchFormat format) const {
  const std::string contents = text(format);
  detail::OutputFile file(path);
  if (detail::has_gzip_extension(path)) {
    detail::GzipWriter gzip([&](std::string_view bytes) { file.write(bytes); });
    gzip.write(contents);
    gzip.finish();
  } else {
    file.write(contents);
  }
  file.commit();
}

}  // namespace tilelife
