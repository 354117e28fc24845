#include "time_series.hpp"

#include <algorithm>

#include "console.hpp"
#include "input.hpp"
#include "output.hpp"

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

std::string stats_row(const Universe& universe) {
  const std::optional<Box> box = universe.bounds();
  return fmt::format(
      "{},{},{},{:016x}", universe.generation(), to_string(universe.population()),
      box ? fmt::format("{},{},{},{}", box->x, box->y, box->width, box->height) : ",,0,0",
      universe.digest());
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

TimeSeries::TimeSeries(const Arguments& arguments)
    : every_(arguments.get("--every", parse_generation_step).value_or(1)),
      snapshot_options_(common_file_options(arguments)) {
  if (const std::optional<std::string> path = arguments.text("--stats")) {
    require_own_stats_file(*path, arguments);
    stats_.emplace(*path, "generation,population,x,y,width,height,digest");
  }
  if (const std::optional<std::string> path = arguments.text("--snapshots")) {
    if (!arguments.has("--every")) refuse("--snapshots needs --every");
    snapshots_ = with_generation_field(*path);
    check_destination(snapshot_path(0));
  }
  if (arguments.has("--every") && !wanted()) refuse("--every needs --stats or --snapshots");
}

Event TimeSeries::begin(std::uint64_t first, std::uint64_t last, const Universe& universe) {
  digits_ = std::max(digits_, std::to_string(last).size());
  const std::uint64_t now = universe.generation();
  if (stats_ && now != first) stats_->keep_rows_before(now);
  if ((now - first) % every_ == 0) record(universe);
  return {.every = {.generations = every_},
          .origin = first,
          .action = [this](const Universe& reached) { record(reached); }};
}

void TimeSeries::record(const Universe& universe) {
  if (recorded_ == universe.generation()) return;
  if (stats_) stats_->add_row(stats_row(universe));
  if (snapshots_) {
    save(universe.snapshot(), snapshot_path(universe.generation()), snapshot_options_);
    snapshot_options_.set_warning_handler({});  // The others would say the same.
  }
  recorded_ = universe.generation();
}

std::string TimeSeries::snapshot_path(std::uint64_t generation) const {
  std::string path = snapshots_.value();
  for (std::size_t at = 0; (at = path.find(kGenerationField, at)) != std::string::npos;) {
    path.replace(at, kGenerationField.size(), fmt::format("{:0{}}", generation, digits_));
  }
  return path;
}

}  // namespace tilelife::cli
