// Reads what format_json() writes, or wrote in any release. Keys that came later are optional.

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <nlohmann/json.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "bench/baseline.hpp"
#include "bench/settings.hpp"
#include "engine/engine_table.hpp"
#include "io/gzip.hpp"
#include "io/text/decoder.hpp"
#include "platform/descriptor.hpp"

namespace tilelife::detail {
namespace {

using Document = nlohmann::ordered_json;

std::string read_all_text(Scanner& bytes) {
  constexpr std::size_t kLongest = std::size_t{64} << 20;  // Some 100,000 rows.
  Scanner decoded(decode_text(bytes));
  std::string text;
  for (std::string_view part; !(part = decoded.ahead()).empty(); decoded.skip(part.size())) {
    text += part;
    if (text.size() > kLongest) fail(ErrorKind::bad_input, "it is too long to be a study");
  }
  return text;
}

std::string read_study_file(const std::filesystem::path& path) {
  const Descriptor file = Descriptor::open(path);
  if (!file.is_open()) fail_system(ErrorKind::bad_input, "read it");
  Scanner bytes([&](std::span<char> out) {
    std::ptrdiff_t count = 0;
    while ((count = file.read(out)) < 0) {
      if (errno != EINTR) fail_system(ErrorKind::bad_input, "read it");
    }
    return static_cast<std::size_t>(count);
  });
  if (!is_gzip(bytes)) return read_all_text(bytes);
  Scanner unpacked(unpack_gzip(bytes));
  return read_all_text(unpacked);
}

Document parse_study(const std::string& text) {
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  if (start == std::string::npos) fail(ErrorKind::bad_input, "it is empty");
  if (text[start] != '{' && text[start] != '/') {
    fail(ErrorKind::bad_input, "it starts with {}, unlike the output of bench --json",
         quote(text.substr(start, text.find('\n', start) - start)));
  }
  // The library copies nested values recursively.
  const auto limit_depth = [](int depth, Document::parse_event_t /*event*/, Document& /*value*/) {
    if (depth > 16) fail(ErrorKind::bad_input, "it is nested too deeply to be a study");
    return true;
  };
  try {
    return Document::parse(text, limit_depth, /*allow_exceptions=*/true, /*ignore_comments=*/true);
  } catch (const Document::exception& error) {
    const std::string_view reason = error.what();  // It opens with an identifier in brackets.
    fail(ErrorKind::bad_input, "its JSON is damaged: {}",
         escape(reason.substr(reason.find(' ') + 1, 200)));
  }
}

/// A JSON object, whose members are checked as they are read.
class Fields {
 public:
  Fields(const Document& object, std::string place) : object_(object), place_(std::move(place)) {}

  [[nodiscard]] bool has(const char* key) const {
    return object_.contains(key) && !object_[key].is_null();
  }

  [[nodiscard]] std::string text(const char* key) const {
    return checked(key, "text", has(key) && object_[key].is_string()).get<std::string>();
  }

  [[nodiscard]] bool flag(const char* key) const {
    return checked(key, "true or false", has(key) && object_[key].is_boolean()).get<bool>();
  }

  [[nodiscard]] const Document& list(const char* key) const {
    return checked(key, "a list", has(key) && object_[key].is_array());
  }

  /// The bounds are far beyond any measurement, and keep ratios and the chart's axes finite.
  [[nodiscard]] double positive(const char* key) const {
    const double value = number(key);
    return checked(key, "a positive number", value > 1e-30 && value < 1e30).get<double>();
  }

  template <class Count>
  [[nodiscard]] Count count(const char* key, double least, double most) const {
    const double value = number(key);
    const bool fits = value >= least && value <= most && value == std::floor(value);
    return checked(key, fmt::format("a whole number from {:g} to {:g}", least, most), fits)
        .template get<Count>();
  }

  [[nodiscard]] Size size(const char* width, const char* height, double least) const {
    constexpr auto kMost = static_cast<double>(kMaxCoordinate);
    return {count<std::uint64_t>(width, least, kMost), count<std::uint64_t>(height, least, kMost)};
  }

  [[nodiscard]] std::uint64_t digest(const char* key) const {
    const std::optional<std::uint64_t> value = parse_number<std::uint64_t>(text(key), 16);
    static_cast<void>(checked(key, "a hexadecimal digest", value.has_value()));
    return value.value_or(0);
  }

  /// -1 if it is missing or no number.
  [[nodiscard]] double number(const char* key) const {
    return has(key) && object_[key].is_number() ? object_[key].get<double>() : -1;
  }

 private:
  [[nodiscard]] const Document& checked(const char* key, std::string_view wanted,
                                        bool is_right) const {
    if (!object_.contains(key)) fail(ErrorKind::bad_input, "{} has no '{}'", place_, key);
    if (is_right) return object_[key];
    fail(ErrorKind::bad_input, "in {}, '{}' should be {}, but is {}", place_, key, wanted,
         quote(object_[key].dump()));
  }

  const Document& object_;
  std::string place_;
};

MeasuredRow read_row(const Fields& fields, const Fields& study) {
  constexpr double kMostThreads = 65'535;  // So that those of all ranks fit too.
  MeasuredRow row;
  const std::string name = fields.text("engine");
  if (fields.has("isa")) row.isa = fields.text("isa");
  // Only tilelife's engines have an instruction set. A later release may have more of them.
  const auto info = std::ranges::find(all_engines(), name, &EngineInfo::name);
  const bool is_engine = fields.has("isa") && info != all_engines().end();
  row.engine = is_engine ? info->engine : Engine::automatic;
  if (!is_engine) row.kernel = name;

  row.rule = Rule((fields.has("rule") ? fields : study).text("rule"));
  if (is_engine && info->has_packed_core) {
    const Fields& holder = fields.has("pass_depth") ? fields : study;
    row.pass_depth = holder.count<unsigned>("pass_depth", 0, 0xFFFF'FFFF);
  }
  row.tile_size = fields.size("tile_width", "tile_height", 0);
  row.threads = fields.count<unsigned>("threads", 1, kMostThreads);
  if (fields.has("ranks")) row.ranks = fields.count<unsigned>("ranks", 1, kMostThreads);
  row.base_size = row.size = fields.size("width", "height", 1);
  if (study.text("scaling") == "weak") {
    row.base_size.height = ceil_div<std::uint64_t>(row.size.height, total_threads(row));
  }

  row.seconds = fields.positive("seconds");
  row.min_seconds = fields.positive("min_seconds");
  row.max_seconds = fields.positive("max_seconds");
  row.cell_updates_per_second = fields.positive("cell_updates_per_second");
  if (fields.has("threads_used"))
    row.threads_used = fields.count<unsigned>("threads_used", 0, kMostThreads);
  if (fields.has("speedup") && row.obeys_threads()) {
    row.speedup = fields.positive("speedup");
    row.efficiency = fields.positive("efficiency");
  }
  row.ceiling = fields.positive("ceiling");
  row.bandwidth = fields.positive("bandwidth");
  if (fields.has("bandwidth_share")) row.bandwidth_share = fields.positive("bandwidth_share");
  if (fields.has("comparable_digest")) row.comparable_digest = fields.digest("comparable_digest");
  return row;
}

void add_caveats(const Fields& old, const BenchResults& study, Baseline& baseline) {
  const BenchSettings& settings = study.settings;
  std::vector<std::string>& caveats = baseline.caveats;
  const Boundary boundary = parse_boundary(old.text("boundary"));
  if (boundary != settings.boundary()) {
    caveats.push_back(fmt::format("the baseline has {} edges", to_string(boundary)));
  }
  const std::string cells = old.has("cells") ? old.text("cells") : describe_soup(kBenchDensity, 0);
  if (cells != study.cells) caveats.push_back("the baseline started from " + escape(cells));
  baseline.has_same_start = caveats.empty();
  if (const bool in_place = old.flag("in_place"); in_place != settings.engine_options.in_place()) {
    caveats.push_back(
        fmt::format("the baseline ran {}", in_place ? "in place" : "with two buffers"));
  }
  if (const std::string pinning = old.text("pinning"); pinning != describe_pinning(study)) {
    caveats.push_back("the baseline's pinning was " + quote(pinning));
  }
  if (old.has("device") && old.text("device") != study.device) {
    caveats.push_back("the baseline's device was " + quote(old.text("device")));
  }
  const auto step = old.has("step") ? old.count<std::uint64_t>("step", 0, 0x1p62) : 0;
  if (step != settings.step) {
    caveats.push_back(step == 0 ? "the baseline timed single long calls"
                                : fmt::format("the baseline timed steps of {}", step));
  }
  for (const Document& warning : old.list("warnings")) {
    const std::string text = warning.is_string() ? warning.get<std::string>() : warning.dump();
    // What it said of a baseline of its own does not concern this study.
    if (text.find("the baseline") != std::string::npos) continue;
    caveats.push_back("in the baseline, " + escape_name(text));
  }
}

Baseline interpret_study(const Document& document, const BenchResults& study) {
  const Fields old(document, "the study");
  Baseline baseline;
  std::size_t number = 0;
  for (const Document& row : old.list("rows")) {
    const Fields fields(row, fmt::format("row {}", ++number));
    if (!fields.has("fault")) baseline.rows.push_back(read_row(fields, old));
  }
  baseline.processors = old.count<unsigned>("processors", 1, 0xFFFF'FFFF);
  baseline.other_load = std::clamp(old.number("other_load"), 0.0, 1.0);
  const auto label = [&](const char* key) {
    return old.has(key) ? escape_name(old.text(key)) : "unknown";
  };
  baseline.description = fmt::format("{}, {} available; tilelife {}", label("processor"),
                                     baseline.processors, label("version"));
  for (const char* key : {"host", "date"}) {
    if (old.has(key)) baseline.description += "; " + label(key);
  }
  add_caveats(old, study, baseline);
  return baseline;
}

std::string describe_work(const MeasuredRow& row) {
  return fmt::format("{} under {} on {} (threads: {}{})", quote(row.name(), escape_name),
                     row.rule.name(), describe(row.size), row.threads,
                     row.ranks == 1 ? "" : fmt::format(", ranks: {}", row.ranks));
}

void require_shared_row(const Baseline& baseline, const std::vector<MeasuredRow>& rows) {
  const auto is_shared = [&](const MeasuredRow& row) {
    return find_counterpart(baseline, rows, row) != nullptr;
  };
  if (std::ranges::any_of(rows, is_shared)) return;
  if (baseline.rows.empty()) fail(ErrorKind::bad_input, "it shares no rows, having no timed ones");
  fail(ErrorKind::bad_input,
       "it shares no rows with this study. Its first is {}, and this study's is {}",
       describe_work(baseline.rows.front()), describe_work(rows.front()));
}

}  // namespace

Baseline parse_baseline(const std::string& text, const BenchResults& study) {
  return interpret_study(parse_study(text), study);
}

Baseline read_baseline(const std::filesystem::path& path, const BenchResults& study) {
  const std::string name = escape_name(path.string());
  try {
    Baseline baseline = parse_baseline(read_study_file(path), study);
    require_shared_row(baseline, study.rows);
    baseline.description = fmt::format("{}: {}", name, baseline.description);
    return baseline;
  } catch (const Error& error) {
    fail(ErrorKind::bad_input, "the baseline {}: {}", name, error.what());
  }
}

}  // namespace tilelife::detail
