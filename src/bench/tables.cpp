// A study as text: a table for people, and CSV and JSON for programs.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "bench/results.hpp"

namespace tilelife::detail {
namespace {

using Json = nlohmann::ordered_json;
using Cells = std::vector<std::string>;

std::string hex(std::uint64_t digest) { return fmt::format("{:016x}", digest); }

std::string percent(double share) { return fmt::format("{:.0f}%", 100 * share); }

/// The columns of the CSV and the keys of the JSON's rows.
Json fields_of(const BenchRow& row, const BenchSettings& settings) {
  Json fields = {{"engine", to_string(row.engine)},
                 {"isa", row.isa},
                 {"width", row.size.width},
                 {"height", row.size.height},
                 {"tile_width", row.tile_size.width},
                 {"tile_height", row.tile_size.height},
                 {"threads", row.threads},
                 {"threads_used", row.threads_used},
                 {"generations", row.generations},
                 {"seconds", row.seconds},
                 {"min_seconds", row.min_seconds},
                 {"max_seconds", row.max_seconds},
                 {"cell_updates_per_second", row.cell_updates_per_second},
                 {"speedup", row.speedup},
                 {"efficiency", row.efficiency},
                 {"ceiling", row.ceiling},
                 {"ceiling_share", row.ceiling_share},
                 {"bandwidth", row.bandwidth},
                 {"bandwidth_share", row.bandwidth_share},
                 {"digest", hex(row.digest)}};
  if (!settings.ranks.empty()) {
    fields["ranks"] = row.ranks;
    fields["halo_depth"] = row.halo_depth;
    fields["halo_wait_share"] = row.halo_wait_share;
  }
  return fields;
}

/// What all the rows have in common.
Json conditions_of(const BenchResults& results) {
  const BenchSettings& settings = results.settings;
  return {{"scaling", settings.weak ? "weak" : "strong"},
          {"rule", to_string(settings.rule)},
          {"boundary", to_string(settings.boundary)},
          {"in_place", settings.engine_options.in_place()},
          {"pass_depth", settings.engine_options.pass_depth()},
          {"repeats", settings.repeats},
          {"pinning", describe_pinning(results)},
          {"processor", results.processor},
          {"processors", results.processors},
          {"compiler", results.compiler},
          {"version", results.version}};
}

std::string csv_field(const Json& value) {
  if (!value.is_string()) return value.dump();
  const auto& text = value.get_ref<const std::string&>();
  if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

/// The first `left_columns` are aligned to the left, and the rest to the right.
std::string align(const std::vector<Cells>& lines, std::size_t left_columns) {
  std::vector<std::size_t> widths(lines.front().size());
  for (const Cells& cells : lines) {
    for (std::size_t i = 0; i < cells.size(); ++i) widths[i] = std::max(widths[i], cells[i].size());
  }
  std::string text;
  for (Cells cells : lines) {
    for (std::size_t i = 0; i < cells.size(); ++i) {
      cells[i].insert(i < left_columns ? cells[i].size() : 0, widths[i] - cells[i].size(), ' ');
    }
    text += fmt::format("{}\n", fmt::join(cells, "  "));
  }
  return text;
}

/// `lines` are the titles and then the rows, and end with the digest.
void add_rank_columns(std::vector<Cells>& lines, const std::vector<MeasuredRow>& rows,
                      std::ptrdiff_t threads_column) {
  const auto add = [&](Cells& cells, const std::string& ranks, const Cells& halo) {
    cells.insert(cells.begin() + threads_column, ranks);
    cells.insert(cells.end() - 1, halo.begin(), halo.end());
  };
  add(lines[0], "ranks", {"halo", "waiting"});
  for (std::size_t i = 0; i < rows.size(); ++i) {
    add(lines[i + 1], fmt::to_string(rows[i].ranks),
        {fmt::to_string(rows[i].halo_depth), percent(rows[i].halo_wait_share)});
  }
}

}  // namespace

std::string format_table(const BenchResults& results) {
  constexpr std::size_t kTileColumn = 3;
  std::vector<Cells> lines{{"engine", "isa", "size", "tile", "threads", "generations", "Gcups",
                            "spread", "speed-up", "efficiency", "ceiling", "memory", "digest"}};
  for (const BenchRow& row : results.rows) {
    lines.push_back({to_string(row.engine), row.isa, describe(row.size),
                     row.tile_size == Size{} ? "auto" : describe(row.tile_size),
                     row.threads_used == row.threads
                         ? fmt::to_string(row.threads)
                         : fmt::format("{} of {}", row.threads_used, row.threads),
                     fmt::to_string(row.generations),
                     fmt::format("{:.{}f}", row.cell_updates_per_second / 1e9,
                                 row.cell_updates_per_second < 1e10 ? 2 : 1),
                     percent((row.max_seconds - row.min_seconds) / row.seconds),
                     fmt::format("{:.2f}", row.speedup), percent(row.efficiency),
                     percent(row.ceiling_share), percent(row.bandwidth_share), hex(row.digest)});
  }
  if (!results.settings.ranks.empty()) add_rank_columns(lines, results.rows, kTileColumn + 1);
  if (results.settings.tile_sizes == std::vector{Size{}}) {
    for (Cells& cells : lines) cells.erase(cells.begin() + kTileColumn);
  }

  Cells ceilings;
  Cells bandwidths;
  const auto add_once = [](Cells& list, const std::string& item) {
    if (std::ranges::find(list, item) == list.end()) list.push_back(item);
  };
  for (const BenchRow& row : results.rows) {
    add_once(ceilings, fmt::format("{:.0f} with {}", row.ceiling / 1e9, row.isa));
    add_once(bandwidths, fmt::format("{:.0f} on {}", row.bandwidth / 1e9, total_threads(row)));
  }
  return fmt::format(
      "{}\n{}\n\n{}\nGcups: 10^9 cell updates a second. Ceiling of one core in Gcups: {}.\n"
      "Memory bandwidth in GB/s, by threads: {}.\n",
      describe_machine(results), describe_workload(results), align(lines, 2),
      fmt::join(ceilings, ", "), fmt::join(bandwidths, ", "));
}

std::string format_csv(const BenchResults& results) {
  const Json conditions = conditions_of(results);
  std::string text;
  for (const BenchRow& row : results.rows) {
    Json fields = fields_of(row, results.settings);
    fields.update(conditions);
    Cells names;
    Cells values;
    for (const auto& field : fields.items()) {
      names.push_back(field.key());
      values.push_back(csv_field(field.value()));
    }
    if (text.empty()) text = fmt::format("{}\n", fmt::join(names, ","));
    text += fmt::format("{}\n", fmt::join(values, ","));
  }
  return text;
}

std::string format_json(const BenchResults& results, const BenchReport& report) {
  Json json = conditions_of(results);
  json["ok"] = report.ok();
  json["warnings"] = report.warnings();
  for (const BenchRow& row : results.rows) json["rows"].push_back(fields_of(row, results.settings));
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace tilelife::detail
