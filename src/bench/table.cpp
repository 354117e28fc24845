// A study as a table for people.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "bench/results.hpp"

namespace tilelife::detail {
namespace {

using Row = const MeasuredRow&;

struct Column {
  std::string title;
  std::function<std::string(Row)> text;
  bool is_shown = true;
  bool is_name = false;  ///< Aligned to the left.
};

/// A simple kernel's share of the ceiling is far below 1%, and still worth a digit.
std::string percent(double share) {
  const bool is_tiny = share > 1e-6 && share < 0.01;
  return is_tiny ? fmt::format("{:.1g}%", 100 * share) : fmt::format("{:.0f}%", 100 * share);
}

std::string threads_cell(Row row) {
  return row.obeys_threads() || !row.is_timed()
             ? fmt::to_string(row.threads)
             : fmt::format("{} of {}", row.threads_used, row.threads);
}

std::string rate_cell(Row row) {
  if (!row.is_timed()) return to_string(row.fault);
  const double gcups = row.cell_updates_per_second / 1e9;
  return gcups < 0.1 ? fmt::format("{:.2g}", gcups)
                     : fmt::format("{:.{}f}", gcups, gcups < 10 ? 2 : 1);
}

std::string baseline_cell(Row row) {
  if (!row.baseline_ratio) return "-";
  const char* const verdict = *row.baseline_ratio > 1 ? "faster" : "slower";
  return fmt::format("{:.2f} {:6}", *row.baseline_ratio,
                     !row.exceeds_noise   ? "?"
                     : *row.exceeds_noise ? verdict
                                          : "noise");
}

template <class Text>
std::string if_known(const std::optional<double>& value, Text text) {
  return value ? text(*value) : "-";
}

std::string ceiling_cell(Row row) {
  if (!row.has_shares()) return "-";
  return row.exceeds_ceiling() ? "above" : percent(row.ceiling_share);
}

/// For a column that a row with a fault lacks.
template <class Text>
auto if_timed(Text text) {
  return [text](Row row) -> std::string { return row.is_timed() ? text(row) : "-"; };
}

/// For a column that a user's kernel lacks.
template <class Text>
auto if_engine(Text text) {
  return [text](Row row) -> std::string { return row.is_users() ? "-" : text(row); };
}

std::vector<Column> columns_of(const BenchResults& results) {
  const BenchSettings& settings = results.settings;
  const bool has_ranks = !settings.ranks.empty();
  std::vector<Column> columns{
      {"engine", [](Row row) { return escape_name(row.name()); }, true, true},
      {"isa", if_engine([](Row row) { return row.isa; }), true, true},
      {"rule", [](Row row) { return row.rule.name(); }, settings.rules.size() > 1, true},
      {"size", [](Row row) { return describe(row.size); }},
      {"tile", if_engine([](Row row) {
         return row.tile_size == Size{} ? "auto" : describe(row.tile_size);
       }),
       settings.tile_sizes != std::vector{Size{}}},
      {"depth", if_engine([](Row row) {
         return row.pass_depth == 0 ? "auto" : fmt::to_string(row.pass_depth);
       }),
       settings.pass_depths.size() > 1},
      {"ranks", [](Row row) { return fmt::to_string(row.ranks); }, has_ranks},
      {"threads", threads_cell},
      {"generations", if_timed([](Row row) { return fmt::to_string(row.generations); })},
      {"runs", if_timed([](Row row) { return fmt::to_string(row.runs); }),
       std::ranges::any_of(results.rows, [](Row row) { return row.runs > 1; })},
      {"seconds", if_timed([](Row row) { return fmt::format("{:#.3g}", row.seconds); })},
      {"Gcups", rate_cell},
      {"spread", if_timed([](Row row) {
         return percent((row.max_seconds - row.min_seconds) / row.seconds);
       })},
      {"baseline", baseline_cell, results.baseline.has_value()},
      {"speed-up",
       [](Row row) {
         return if_known(row.speedup, [](double value) { return fmt::format("{:.2f}", value); });
       }},
      {"efficiency", [](Row row) { return if_known(row.efficiency, percent); }},
      {"serial", [](Row row) { return if_known(row.serial_fraction, percent); },
       settings.thread_totals().size() > 1},
      {"ceiling", ceiling_cell},
      {"memory",
       [](Row row) { return row.bandwidth_share > 0 ? percent(row.bandwidth_share) : "-"; }},
      {"halo", [](Row row) { return fmt::to_string(row.halo_depth); }, settings.splits_engines},
      {"waiting", [](Row row) { return percent(row.halo_wait_share); }, settings.splits_engines},
      {"digest", if_timed([](Row row) { return fmt::format("{:016x}", row.digest); })}};
  std::erase_if(columns, [](const Column& column) { return !column.is_shown; });
  return columns;
}

std::string aligned_rows(const BenchResults& results) {
  std::vector<std::string> lines(1 + results.rows.size());
  for (const Column& column : columns_of(results)) {
    std::vector<std::string> cells{column.title};
    for (Row row : results.rows) cells.push_back(column.text(row));
    const std::size_t width = std::ranges::max(cells, {}, &std::string::size).size();
    for (std::size_t i = 0; i < cells.size(); ++i) {
      cells[i].insert(column.is_name ? cells[i].size() : 0, width - cells[i].size(), ' ');
      lines[i] += (lines[i].empty() ? "" : "  ") + cells[i];
    }
  }
  return fmt::format("{}\n", fmt::join(lines, "\n"));
}

}  // namespace

std::string format_table(const BenchResults& results) {
  std::vector<std::string> ceilings;
  std::vector<std::string> bandwidths;
  const auto add_once = [](std::vector<std::string>& list, const std::string& item) {
    if (std::ranges::find(list, item) == list.end()) list.push_back(item);
  };
  for (Row row : results.rows) {
    if (row.is_users()) continue;
    add_once(ceilings, fmt::format("{:.0f} with {}", row.ceiling / 1e9, row.isa));
    add_once(bandwidths, fmt::format("{:.0f} on {}", row.bandwidth / 1e9, total_threads(row)));
  }
  return fmt::format(
      "{}\n{}\n{}\n{}\nGcups: 10^9 cell updates a second. Ceiling of one core in Gcups: {}.\n"
      "Memory bandwidth in GB/s, by threads: {}.\n{}\n",
      describe_machine(results), describe_workload(results),
      results.baseline ? fmt::format("Baseline {}\n", results.baseline->description) : "",
      aligned_rows(results), fmt::join(ceilings, ", "), fmt::join(bandwidths, ", "), kModelledNote);
}

}  // namespace tilelife::detail
