#include "cli/run/time_series.hpp"

#include <algorithm>

#include "cli/options/input.hpp"
#include "cli/options/output.hpp"
#include "cli/terminal/console.hpp"

namespace tilelife::cli {
namespace {

constexpr std::string_view kGenerationField = "{generation}";

/// Puts the field before the extension, unless the user has placed it: `a.rle.gz` is `a-{}.rle.gz`.
std::string with_generation_field(std::string path) {
  if (path.find(kGenerationField) != std::string::npos) return path;
  std::filesystem::path bare = path;
  if (bare.extension() == ".gz" || bare.extension() == ".GZ") bare.replace_extension();
  return path.insert(bare.replace_extension().native().size(),
                     fmt::format("-{}", kGenerationField));
}

std::string stats_row(std::uint64_t generation, const Measures& measures) {
  const auto& [population, box, digest] = measures;
  return fmt::format(
      "{},{},{},{:016x}", generation, to_string(population),
      box ? fmt::format("{},{},{},{}", box->x, box->y, box->width, box->height) : ",,0,0", digest);
}

void require_own_stats_file(const std::string& path, const Arguments& arguments) {
  if (path == "-") {
    if (!arguments.has("--json") && arguments.text("--output") != "-") return;
    refuse("--stats - and {} both want standard output",
           arguments.has("--json") ? "--json" : "-o -");
  }
  if (is_the_input(path, arguments)) refuse("--stats and the input name the same file");
  for (const std::string other : {"--output", "--checkpoint"}) {
    if (!arguments.has(other) || !is_same_file(path, *arguments.text(other))) continue;
    refuse("--stats and {} name the same file", other);
  }
}

}  // namespace

OptionGroup time_series_option_group() {
  return {"Time series",
          {{"--every", "N", "Record every Nth generation, and the last. Default: 1 for --stats"},
           {"--stats", "FILE", "Write the population, bounds and digest as CSV; - prints them"},
           {"--snapshots", "FILE", "Save the board as numbered files: a.rle is a-000100.rle"}}};
}

TimeSeries::TimeSeries(const Arguments& arguments, const Simulation& simulation)
    : simulation_(simulation),
      every_(arguments.get("--every", parse_positive_count).value_or(1)),
      has_stats_(arguments.has("--stats")),
      snapshot_options_(common_file_options(arguments)) {
  if (const std::optional<std::string> path = arguments.text("--snapshots")) {
    if (!arguments.has("--every")) refuse("--snapshots needs --every");
    snapshots_ = with_generation_field(*path);
  }
  if (arguments.has("--every") && !wanted()) refuse("--every needs --stats or --snapshots");
  simulation.on_first_rank([&] {
    if (snapshots_) check_destination(snapshot_path(0));
    if (!has_stats_) return;
    require_own_stats_file(*arguments.text("--stats"), arguments);
    stats_.emplace(*arguments.text("--stats"), "generation,population,x,y,width,height,digest");
  });
  is_printed_ = simulation.on_any_rank(stats_ && stats_->is_printed());
}

Event TimeSeries::begin(std::uint64_t first, std::uint64_t last) {
  digits_ = std::max(digits_, std::to_string(last).size());
  const std::uint64_t now = simulation_.generation();
  if (has_stats_ && now != first) simulation_.on_first_rank([&] { stats_->keep_rows_before(now); });
  if ((now - first) % every_ == 0) record();
  return {.every = {.generations = every_}, .origin = first, .action = [this] { record(); }};
}

void TimeSeries::record() {
  const std::uint64_t now = simulation_.generation();
  if (recorded_ == now) return;
  if (has_stats_) {
    const std::string row = stats_row(now, simulation_.measures());
    simulation_.on_first_rank([&] { stats_->add_row(row); });
  }
  if (snapshots_) {
    simulation_.save(snapshot_path(now), snapshot_options_);
    snapshot_options_.set_warning_handler({});  // The others would say the same.
  }
  recorded_ = now;
}

std::string TimeSeries::snapshot_path(std::uint64_t generation) const {
  std::string path = snapshots_.value();
  for (std::size_t at = 0; (at = path.find(kGenerationField, at)) != std::string::npos;) {
    path.replace(at, kGenerationField.size(), fmt::format("{:0{}}", generation, digits_));
  }
  return path;
}

}  // namespace tilelife::cli
