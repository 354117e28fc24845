#include "cli/run/time_series.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "cli/options/input.hpp"
#include "cli/options/output.hpp"
#include "cli/terminal/console.hpp"

namespace tilelife::cli {
namespace {

constexpr std::string_view kGenerationField = "{generation}";
constexpr std::array kFileOptions{"FILE",     "--keep-dead",  "--keep-alive",
                                  "--output", "--checkpoint", "--stats"};

/// Puts the field before the extension, unless the user has placed it: `a.rle.gz` is `a-{}.rle.gz`.
std::string with_generation_field(std::string path) {
  if (path.find(kGenerationField) != std::string::npos) return path;
  std::filesystem::path bare = path;
  if (bare.extension() == ".gz" || bare.extension() == ".GZ") bare.replace_extension();
  return path.insert(bare.replace_extension().native().size(),
                     fmt::format("-{}", kGenerationField));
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
           {"--columns", "LIST",
            "For --stats: generation,population,births,deaths,bounds,digest,state_counts"},
           {"--snapshots", "FILE", "Save the board as numbered files: a.rle is a-000100.rle"}}};
}

TimeSeries::TimeSeries(const Arguments& arguments, const Simulation& simulation)
    : arguments_(arguments),
      simulation_(simulation),
      every_(arguments.get("--every", parse_positive_count).value_or(1)),
      columns_(arguments.text("--columns")),
      has_stats_(arguments.has("--stats")),
      snapshot_options_(common_file_options(arguments)) {
  if (const std::optional<std::string> path = arguments.text("--snapshots")) {
    if (!arguments.has("--every")) refuse("--snapshots needs --every");
    snapshots_ = with_generation_field(*path);
    snapshot_options_.set_progress([] {
      if (stop_signal() != 0) throw Error(ErrorKind::write_failed, "a signal has stopped the run");
    });
  }
  if (arguments.has("--every") && !wanted()) refuse("--every needs --stats or --snapshots");
  if (arguments.has("--columns") && !has_stats_) refuse("--columns needs --stats");
  if (arguments.has("--checkpoint") && !columns_.starts_with_generation()) {
    refuse(
        "with --checkpoint, --columns must start with generation, so that the file can be "
        "continued");
  }
  simulation.on_first_rank([&] {
    if (snapshots_) check_destination(snapshot_path(0));
    if (!has_stats_) return;
    require_own_stats_file(*arguments.text("--stats"), arguments);
    stats_.emplace(*arguments.text("--stats"), CsvFile::Fields());
  });
  is_printed_ = simulation.on_any_rank(stats_ && stats_->is_printed());
}

// A run may have far too many snapshots to try them all. A file that one would replace has its
// generation in its name.
void TimeSeries::plan(std::uint64_t first, std::uint64_t last) {
  first_ = first;
  last_ = last;
  digits_ = std::max(kFewestDigits, std::to_string(last).size());
  if (!snapshots_) return;
  simulation_.on_first_rank([&] {
    for (const char* const option : kFileOptions) {
      if (!arguments_.has(option)) continue;
      const std::string given = *arguments_.text(option);
      std::error_code unknown;
      const std::string names =
          given + '/' +
          std::filesystem::weakly_canonical(given == "-" ? "/dev/stdin" : given, unknown).string();
      for (std::size_t at = 0; at + digits_ <= names.size(); ++at) {
        const auto number =
            detail::parse_number<std::uint64_t>(std::string_view(names).substr(at, digits_));
        if (!number || *number < first || *number > last) continue;
        if (*number == last || (*number - first) % every_ == 0) require_own_file(*number);
      }
    }
  });
}

void TimeSeries::require_own_file(std::uint64_t generation) const {
  const std::string path = snapshot_path(generation);
  const auto refuse_to_replace = [&](std::string_view what) {
    refuse("--snapshots would write generation {} to {}, which is {}; name other files", generation,
           escape_name(path), what);
  };
  if (is_the_input(path, arguments_)) refuse_to_replace("an input");
  for (const std::string other : {"--output", "--checkpoint", "--stats"}) {
    const bool holds_the_same = other == "--output" && generation == last_;
    if (holds_the_same || !arguments_.has(other)) continue;
    if (is_same_file(path, *arguments_.text(other))) refuse_to_replace("the file of " + other);
  }
}

Event TimeSeries::begin(std::uint64_t first, std::uint64_t last) {
  plan(first, last);
  const CsvFile::Fields header = columns_.header(simulation_.states());
  if (stats_ && !has_rows_) stats_->set_header(header);
  const std::uint64_t now = simulation_.generation();
  if (has_stats_ && now != first) {
    // The births and deaths of this generation cannot be counted again, so its row is kept.
    const bool keeps_present = has_changes() && (is_due() || now == last);
    bool has_present = false;
    simulation_.on_first_rank([&] {
      const std::optional<std::uint64_t> kept =
          stats_->keep_rows_before(keeps_present ? now + 1 : now);
      has_rows_ = kept.has_value();
      has_present = kept == now;
    });
    if (simulation_.on_any_rank(has_present)) last_row_ = now;
  }
  if (is_due()) record();
  return {.every = {.generations = every_}, .origin = first, .action = [this] { record(); }};
}

void TimeSeries::end(bool is_last) {
  if (is_last || is_due()) record();
  sync();
}

void TimeSeries::sync() {
  if (has_stats_) simulation_.on_first_rank([&] { stats_->sync(); });
}

void TimeSeries::record() {
  const std::uint64_t now = simulation_.generation();
  if (has_stats_ && std::exchange(last_row_, now) != now) {
    const CsvFile::Fields row = columns_.row(simulation_, !std::exchange(has_rows_, true));
    simulation_.on_first_rank([&] { stats_->add_row_soon(row); });
  }
  if (snapshots_ && std::exchange(last_snapshot_, now) != now) save_snapshot();
}

void TimeSeries::save_snapshot() {
  const std::uint64_t now = simulation_.generation();
  // plan() cannot see a symbolic link that has a snapshot's name.
  simulation_.on_first_rank([&] { require_own_file(now); });
  try {
    simulation_.save(snapshot_path(now), snapshot_options_);
  } catch (const Error&) {
    if (!simulation_.on_any_rank(stop_signal() != 0)) throw;
  }
  snapshot_options_.set_warning_handler({});  // The others would say the same.
}

std::string TimeSeries::snapshot_path(std::uint64_t generation) const {
  std::string path = snapshots_.value();
  for (std::size_t at = 0; (at = path.find(kGenerationField, at)) != std::string::npos;) {
    path.replace(at, kGenerationField.size(), fmt::format("{:0{}}", generation, digits_));
  }
  return path;
}

}  // namespace tilelife::cli
